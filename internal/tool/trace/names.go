package trace

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/textdiff"
	"github.com/tinytile/tinytile/payload"
)

// MLIR numbers values afresh at each print, so one new op changes every line after it. Here a value keeps its
// name for life, and hands it on to the value that takes its place.

// eachDefined visits the results of op and the arguments of its blocks.
func eachDefined(op *payload.Op, visit func(*payload.Value)) {
	for i := range op.NumResults() {
		visit(op.Result(i))
	}
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			for i := range block.NumArgs() {
				visit(block.Arg(i))
			}
		}
	}
}

func (c *snapshotter) adoptWrittenNames() {
	c.walk(c.root, func(op *payload.Op) {
		eachDefined(op, func(v *payload.Value) {
			name, position, grouped := strings.Cut(writtenName(v), "#")
			if grouped && !unicode.IsDigit(rune(name[0])) {
				c.names[v] = name + "_" + position
			} else if !grouped && name != "" && (v.IsArg() || !isImplied(op)) {
				c.names[v] = name
			}
		})
	})
}

// isImplied reports whether op was made by the parser, such as the body of linalg.matmul, and so borrows its location.
func isImplied(op *payload.Op) bool { return op.Parent() != nil && op.Loc() == op.Parent().Loc() }

// inherit passes the names of the values that are gone to new ones that are used, or defined, in the same place.
// The surest matches come first.
func (c *snapshotter) inherit(before, now []opRecord) {
	gone := make(map[*payload.Value]bool, len(before))
	for _, s := range before {
		for _, v := range s.defined {
			gone[v] = true
		}
	}
	for _, s := range now {
		for _, v := range s.defined {
			delete(gone, v)
		}
	}
	if len(gone) == 0 {
		return
	}
	handOn := func(olds, news []*payload.Value) {
		for i, old := range olds {
			if len(olds) == len(news) && gone[old] && news[i] != nil && c.names[news[i]] == "" && mayInherit(old, news[i]) {
				c.names[news[i]] = c.names[old]
				gone[old] = false
			}
		}
	}
	pairs := align(before, now)
	// A tile of %sum is not %sum: that name goes to the loop, whose result the users of %sum now take.
	for _, pair := range pairs {
		if pair[0].op == pair[1].op {
			handOn(pair[0].operands, pair[1].operands)
		}
	}
	for _, pair := range pairs {
		if sameTypes(pair[0].defined, pair[1].defined) {
			handOn(pair[0].defined, pair[1].defined)
		}
	}
	for _, pair := range pairs {
		handOn(pair[0].operands, pair[1].operands)
	}
	for _, pair := range pairs {
		handOn(pair[0].defined, pair[1].defined)
	}
}

// mayInherit keeps a name that describes its value, such as %c4, from passing to one that it would misdescribe.
func mayInherit(old, heir *payload.Value) bool {
	if old.IsArg() || heir.IsArg() {
		return old.IsArg() == heir.IsArg()
	}
	return hint(old) == "" || hint(old) == hint(heir)
}

func sameTypes(a, b []*payload.Value) bool {
	for i := range min(len(a), len(b)) {
		if a[i].Type() != b[i].Type() {
			return false
		}
	}
	return true
}

// align pairs each op that is still there with itself, and the others with like ops in the same order.
func align(before, now []opRecord) [][2]*opRecord {
	earlier := make(map[*payload.Op]int, len(before))
	for i, s := range before {
		earlier[s.op] = i
	}
	pairs := make([][2]*opRecord, 0, min(len(before), len(now)))
	oldKeys := make([]string, len(before))
	newKeys := make([]string, len(now))
	for i, s := range now {
		if old, kept := earlier[s.op]; kept {
			pairs = append(pairs, [2]*opRecord{&before[old], &now[i]})
			oldKeys[old] = strconv.Itoa(old)
			newKeys[i] = oldKeys[old]
		} else {
			newKeys[i] = s.kind()
		}
	}
	for i, s := range before {
		if oldKeys[i] == "" {
			oldKeys[i] = s.kind()
		}
	}
	textdiff.Match(oldKeys, newKeys, func(old, heir int) {
		if before[old].op != now[heir].op {
			pairs = append(pairs, [2]*opRecord{&before[old], &now[heir]})
		}
	})
	return pairs
}

// kind is the same for ops of which one may have taken the place of the other.
func (s opRecord) kind() string {
	if s.op.Has(payload.ConstantLike) && len(s.defined) == 1 {
		return s.op.Name() + " " + hint(s.defined[0])
	}
	return s.op.Name() + "/" + strconv.Itoa(len(s.defined))
}

// hidesBody reports whether op is a named linalg op, whose body is not printed.
func hidesBody(op *payload.Op) bool {
	return op.Dialect() == "linalg" && !op.Is("linalg.generic", "linalg.map", "linalg.reduce")
}

// hint is the name that the printer would start from, or "".
func hint(v *payload.Value) (name string) {
	defer ifInvalid(v.Owner(), func() { name = "" })
	def := v.Owner().Def()
	syntax := payload.Impl[grammar.Syntax](def)
	switch {
	case v.IsArg() && syntax != nil && syntax.ArgName != nil:
		return syntax.ArgName(v)
	case v.IsArg():
		return ""
	case syntax != nil && syntax.ResultName != nil:
		name = syntax.ResultName(v)
	}
	if name == "" && len(def.Results) == 1 {
		return def.Results[0].Hint
	}
	return name
}
