package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// plan says how to run a schedule on a payload, as a command line would.
type plan struct {
	// payload and schedule are files. The second is "" for the payload's own schedule, or a named one.
	payload, schedule   string
	named, entry        string
	libraries, settings []string
	allowsUnsafe        bool
	// fails says that the test expects it to.
	fails bool
}

func (p plan) key() string { return fmt.Sprintf("%#v", p) }

var (
	directivePattern = pattern(`(?m)^\s*// *(RUN|DEFINE|REDEFINE):(.*)$`)
	importsPattern   = pattern(strings.ReplaceAll(library.ImportsAttr, ".", `\.`) + `\s*=\s*\[([^\]]*)\]`)
	entryPattern     = pattern(`named_sequence +@__transform_main\b|(?m)^\s*transform\.sequence +failures`)
	payloadPattern   = pattern(`(?m)^\s*"?(?:func|llvm|gpu)\.func\b`)
)

// plansOf reads the first command of each of a test's RUN lines. Nothing in them is ever executed.
func plansOf(source *payload.Source) (plans []plan) {
	if !strings.Contains(source.Text(), "RUN:") {
		return nil
	}
	folder := filepath.Dir(source.Name())
	var defined []string
	line := ""
	for _, directive := range directivePattern().FindAllStringSubmatch(source.Text(), -1) {
		text, continues := strings.CutSuffix(strings.TrimSpace(directive[2]), `\`)
		line += text + " "
		if continues {
			continue
		}
		name, value, _ := strings.Cut(line, "=")
		if directive[1] != "RUN" {
			defined = append([]string{strings.TrimSpace(name), value}, defined...)
		} else if p := parsePlan(strings.NewReplacer(defined...).Replace(line), source.Name(), folder); p.payload != "" {
			plans = append(plans, p)
		}
		line = ""
	}
	return plans
}

func parsePlan(line, own, folder string) (p plan) {
	line, _, _ = strings.Cut(line, "|")
	words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", "{", " ", "}", " ").Replace(line))
	path := func(word string) string {
		word = strings.NewReplacer("%s", own, "%S", folder, "%p", folder).Replace(word)
		if !filepath.IsAbs(word) {
			word = filepath.Join(folder, word)
		}
		return filepath.Clean(word)
	}
	for i := 0; i < len(words); i++ {
		word := strings.TrimPrefix(strings.TrimPrefix(words[i], "-"), "-")
		word = strings.TrimPrefix(strings.TrimPrefix(word, "transform-interpreter="), "transform-preload-library=")
		flag, value, hasValue := strings.Cut(word, "=")
		takesValue := slices.Contains([]string{"L", "library", "entry", "schedule", "set", "o", ">"}, flag)
		if takesValue && !hasValue && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch flag {
		case "L", "library", "transform-library-paths":
			for name := range strings.SplitSeq(value, ",") {
				p.libraries = append(p.libraries, path(name))
			}
		case "entry", "entry-point":
			p.entry = value
		case "set":
			p.settings = append(p.settings, value)
		case "schedule":
			if strings.ContainsAny(value, "%./") {
				p.schedule = path(value)
			} else {
				p.named = value
			}
		case "allow-unsafe", "opt", "mlir-opt":
			p.allowsUnsafe = p.allowsUnsafe || !hasValue
		case "not", "verify-diagnostics":
			p.fails = true
		default:
			if !hasValue && p.payload == "" && (word == "%s" || strings.HasSuffix(word, ".mlir") && !strings.Contains(word, "%t")) {
				p.payload = path(word)
			}
		}
	}
	return p
}

// importsOf lists the paths that a text seems to import, without parsing it.
func importsOf(source *payload.Source) (paths []string) {
	if !strings.Contains(source.Text(), library.ImportsAttr) {
		return nil
	}
	for _, list := range importsPattern().FindAllStringSubmatch(source.Text(), -1) {
		for i, name := range strings.Split(list[1], `"`) {
			if isQuoted := i%2 == 1; isQuoted && filepath.IsAbs(name) {
				paths = append(paths, name)
			} else if isQuoted {
				paths = append(paths, filepath.Join(filepath.Dir(source.Name()), name))
			}
		}
	}
	return paths
}

func hasEntry(source *payload.Source) bool {
	text := source.Text()
	return (strings.Contains(text, "@__transform_main") || strings.Contains(text, "transform.sequence")) && entryPattern().MatchString(text)
}

func hasPayload(source *payload.Source) bool {
	return strings.Contains(source.Text(), ".func") && payloadPattern().MatchString(source.Text())
}

// offeredPlans is the ways in which a file says that schedules are run.
func (s *snapshot) offeredPlans(source *payload.Source) (plans []plan) {
	if saved := s.disk.index()[source.Name()]; saved != nil && saved.source == source {
		plans = saved.plans()
	} else {
		plans = plansOf(source)
	}
	if plans == nil && hasEntry(source) && hasPayload(source) {
		return []plan{{payload: source.Name()}}
	}
	return plans
}

// mostHosts bounds how many runs are made for a library.
const mostHosts = 6

// plansFor chooses the runs that tell about a file: its own, or else those of the open files and tests that use it.
func (s *snapshot) plansFor(source *payload.Source) []plan {
	return s.hosts.get(source.Name(), func() []plan {
		name := source.Name()
		if own := s.offeredPlans(source); own != nil && (hasPayload(source) || own[0].schedule == name) {
			return own[:1]
		}
		if !strings.Contains(source.Text(), "transform.") {
			return nil
		}
		plans := s.users(source)
		if plans != nil || !hasEntry(source) {
			return plans
		}
		for _, other := range s.workspace()[:len(s.open)] {
			if _, isScratch := s.scratch.relative(other.Name()); hasPayload(other) && !isScratch {
				return []plan{{payload: other.Name(), schedule: name}}
			}
		}
		return nil
	})
}

// users lists plans that link a library: those of open files first, and then those that name most of its sequences.
func (s *snapshot) users(source *payload.Source) (plans []plan) {
	names := lint.PublicNames(source.Text())
	rank := map[string]int{}
	reaches := map[string]bool{}
	for _, other := range s.workspace() {
		isOpen := s.open[other.Name()] != nil
		for _, p := range s.offeredPlans(other) {
			roots := append([]string{cmp.Or(p.schedule, p.payload)}, p.libraries...)
			linksIt := func(root string) bool { return s.reaches(root, source.Name(), reaches) }
			usesStock := isOpen && strings.HasPrefix(source.Name(), stockPrefix)
			if _, seen := rank[p.key()]; seen || p.fails && !isOpen || !usesStock && !slices.ContainsFunc(roots, linksIt) {
				continue
			}
			score := 0
			for _, name := range names {
				if p.entry == name || p.named == name || strings.Contains(other.Text(), "@"+name) {
					score++
				}
			}
			if isOpen {
				score += len(names) + 1
			}
			rank[p.key()] = score
			plans = append(plans, p)
		}
	}
	slices.SortStableFunc(plans, func(a, b plan) int { return rank[b.key()] - rank[a.key()] })
	return plans[:min(len(plans), mostHosts)]
}

// reaches reports whether a file or folder is, holds or imports a file. known remembers the answers.
func (s *snapshot) reaches(path, target string, known map[string]bool) bool {
	if answer, isKnown := known[path]; isKnown || path == target || path == filepath.Dir(target) {
		return answer || !isKnown
	}
	known[path] = false
	var next []string
	if filepath.Ext(path) != ".mlir" {
		next = filesAt(path)
	} else if saved := s.disk.index()[path]; saved != nil && s.open[path] == nil {
		next = importsOf(saved.source)
	} else if source, err := s.readFile(path); err == nil {
		next = importsOf(source)
	}
	known[path] = slices.ContainsFunc(next, func(imported string) bool { return s.reaches(imported, target, known) })
	return known[path]
}

// librariesOf is what a file is linted with, beside its imports: the libraries of its runs, and those of its own folder.
func (s *snapshot) librariesOf(source *payload.Source) (paths []string) {
	if !s.isUsers(source.Name()) {
		return nil
	}
	if plans := s.plansFor(source); plans != nil {
		paths = slices.Clone(plans[0].libraries)
	}
	if lint.StandsAlone(source.Text()) {
		return paths
	}
	for _, path := range filesAt(filepath.Dir(source.Name())) {
		if sibling, err := s.readFile(path); err == nil && path != source.Name() && !lint.StandsAlone(sibling.Text()) {
			paths = append(paths, path)
		}
	}
	return paths
}
