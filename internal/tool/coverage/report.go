package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/payload"
)

var symbolSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w. ]*@([\w.$-]+)`) })

// writtenName is a sequence's name in its file, whatever linking has made of it.
func writtenName(sequence *payload.Op) string {
	if found := symbolSyntax().FindStringSubmatch(sequence.Loc().Source().Text()[sequence.Loc().Offset():]); found != nil {
		return found[1]
	}
	return strings.Join(strings.FieldsFunc(sequence.SymbolName(), func(r rune) bool { return r < ' ' || r == ',' }), "_")
}

// file has the counters of one file, in the order of its text.
type file struct {
	path     string
	counters []*counter
}

// files leaves out what is not on the disk: the stock library, standard input, and the tests' temporary files.
func (c *Counts) files() (files []file) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	all := slices.SortedFunc(maps.Values(c.counters), func(a, b *counter) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.offset, b.offset),
			cmp.Compare(a.kind, b.kind), cmp.Compare(a.index, b.index))
	})
	for _, one := range all {
		if len(files) == 0 || files[len(files)-1].path != one.file {
			files = append(files, file{path: one.file})
		}
		last := &files[len(files)-1]
		last.counters = append(last.counters, one)
	}
	return slices.DeleteFunc(files, func(f file) bool {
		info, err := os.Stat(f.path)
		return err != nil || !info.Mode().IsRegular() || strings.Contains(f.path, "\n")
	})
}

func (f file) of(kinds ...kind) []*counter {
	return slices.DeleteFunc(slices.Clone(f.counters), func(c *counter) bool { return !slices.Contains(kinds, c.kind) })
}

func hits(counters []*counter) (n int) {
	for _, c := range counters {
		n += min(c.count, 1)
	}
	return n
}

// shown is a path as the user would write it: from the working folder, if it is below that.
func shown(path string) string {
	here, err := os.Getwd()
	if err != nil {
		return path
	}
	relative, err := filepath.Rel(here, path)
	if err != nil || !filepath.IsLocal(relative) {
		return path
	}
	return relative
}

// LCOV is the counts as a tracefile. A sequence is a function and a step a line. The branches of a step are
// that each of its regions ran, that each of its matchers matched, and that its handle was not empty.
func (c *Counts) LCOV() string {
	var out strings.Builder
	for _, f := range c.files() {
		fmt.Fprintf(&out, "TN:\nSF:%s\n", shown(f.path))
		f.writeFunctions(&out)
		f.writeBranches(&out)
		f.writeLines(&out)
		out.WriteString("end_of_record\n")
	}
	return out.String()
}

func (f file) writeFunctions(out *strings.Builder) {
	sequences := f.of(sequenceRan)
	var counts strings.Builder
	taken := map[string]bool{}
	for _, c := range sequences {
		name := c.name
		if taken[name] { // The modules of one file may repeat a name.
			name = fmt.Sprintf("%s:%d", name, c.line)
		}
		taken[name] = true
		fmt.Fprintf(out, "FN:%d,%s\n", c.line, name)
		fmt.Fprintf(&counts, "FNDA:%d,%s\n", c.count, name)
	}
	fmt.Fprintf(out, "%sFNF:%d\nFNH:%d\n", &counts, len(sequences), hits(sequences))
}

func (f file) writeBranches(out *strings.Builder) {
	branches := f.of(regionRan, matcherMatched, stepHadTarget)
	onLine := map[int]int{}
	for _, c := range branches {
		fmt.Fprintf(out, "BRDA:%d,0,%d,%d\n", c.line, onLine[c.line], c.count)
		onLine[c.line]++
	}
	fmt.Fprintf(out, "BRF:%d\nBRH:%d\n", len(branches), hits(branches))
}

// writeLines gives a line the count of its least run step. A sequence counts for its first line.
func (f file) writeLines(out *strings.Builder) {
	var lines []*counter
	for _, c := range f.of(sequenceRan, stepRan) {
		if last := len(lines) - 1; last < 0 || lines[last].line != c.line {
			lines = append(lines, c)
		} else if c.count < lines[last].count {
			lines[last] = c
		}
	}
	for _, c := range lines {
		fmt.Fprintf(out, "DA:%d,%d\n", c.line, c.count)
	}
	fmt.Fprintf(out, "LF:%d\nLH:%d\n", len(lines), hits(lines))
}

// Summary names each gap, but none that follows from the one before it, and then gives the totals.
func (c *Counts) Summary() string {
	var out strings.Builder
	var all file
	for _, f := range c.files() {
		all.counters = append(all.counters, f.counters...)
		inGap := false
		for _, one := range f.counters {
			runs := one.kind == sequenceRan || one.kind == stepRan
			if one.count == 0 && (!inGap || one.kind == sequenceRan) {
				fmt.Fprintf(&out, "%s:%d: %s\n", shown(f.path), one.line, one.gap())
			}
			if runs {
				inGap = one.count == 0
			}
		}
	}
	share := func(what kind) string { return fmt.Sprintf("%d of %d", hits(all.of(what)), len(all.of(what))) }
	fmt.Fprintf(&out, "coverage: %s sequences, %s steps and %s regions ran; %s matchers matched; %s steps had a target\n",
		share(sequenceRan), share(stepRan), share(regionRan), share(matcherMatched), share(stepHadTarget))
	return out.String()
}

func (c *counter) gap() string {
	switch c.kind {
	case sequenceRan:
		return "@" + c.name + " never ran"
	case regionRan:
		return fmt.Sprintf("region %d of %s never ran", c.index, c.name)
	case matcherMatched:
		return c.name + " never matched here"
	case stepHadTarget:
		return c.name + " only ever had an empty handle"
	default:
		return c.name + " never ran"
	}
}
