package trace

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/textdiff"
	"github.com/tinytile/tinytile/payload"
)

// MLIR numbers values afresh at each print, so one new op changes every line after it. Here a value keeps its
// name for life, and hands it on to the value that takes its place.

// An opRecord is an op as it was at a snapshot.
type opRecord struct {
	op                *payload.Op
	defined, operands []*payload.Value
}

func recordOf(op *payload.Op) opRecord {
	s := opRecord{op: op, operands: op.Operands()}
	eachDefined(op, func(v *payload.Value) { s.defined = append(s.defined, v) })
	return s
}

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

// name gives each value in top a name that no value in scope has.
func (c *snapshotter) name(top *payload.Op, before, now []opRecord) {
	c.inherit(before, now)
	n := namer{snapshotter: c, used: map[string]bool{}, visible: map[string]bool{}, next: map[string]int{}}
	for _, list := range [][]opRecord{before, now} {
		for _, s := range list {
			for _, v := range s.defined {
				n.used[c.names[v]] = true
			}
		}
	}
	n.nameRegions(top)
}

// inherit passes the names of the values that are gone to new ones that are used, or defined, in the same place.
// The surest matches come first.
func (c *snapshotter) inherit(before, now []opRecord) {
	gone := map[*payload.Value]bool{}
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
func align(before, now []opRecord) (pairs [][2]opRecord) {
	earlier := map[*payload.Op]opRecord{}
	kept := map[*payload.Op]bool{}
	for _, s := range before {
		earlier[s.op] = s
	}
	for _, s := range now {
		if old, ok := earlier[s.op]; ok {
			pairs = append(pairs, [2]opRecord{old, s})
			kept[s.op] = true
		}
	}
	keys := func(list []opRecord) string {
		var text strings.Builder
		for _, s := range list {
			if kept[s.op] {
				fmt.Fprintf(&text, "%p\n", s.op)
			} else if s.op.Has(payload.ConstantLike) && len(s.defined) == 1 {
				fmt.Fprintln(&text, s.op.Name(), hint(s.defined[0]))
			} else {
				fmt.Fprintf(&text, "%q %d\n", s.op.Name(), len(s.defined))
			}
		}
		return text.String()
	}
	for _, line := range textdiff.Lines(keys(before), keys(now), nil) {
		if line.Mark == ' ' && !kept[now[0].op] {
			pairs = append(pairs, [2]opRecord{before[0], now[0]})
		}
		if line.Mark != '+' {
			before = before[1:]
		}
		if line.Mark != '-' {
			now = now[1:]
		}
	}
	return pairs
}

type namer struct {
	*snapshotter
	used    map[string]bool // In this function, now or at the last snapshot.
	visible map[string]bool
	next    map[string]int // The next suffix to try for each hint.
}

func (n namer) nameRegions(op *payload.Op) {
	if hidesBody(op) { // So that the numbers on show have no gaps.
		return
	}
	for _, region := range op.Regions() {
		var values, unnamed []*payload.Value
		var inner []*payload.Op
		for _, block := range region.Blocks() {
			values = append(values, block.Args()...)
			for op := range block.Ops() {
				op = n.shown(op)
				values = append(values, op.Results()...)
				inner = append(inner, op)
			}
		}
		for _, v := range values {
			if name := n.names[v]; name == "" || n.visible[name] {
				unnamed = append(unnamed, v)
			} else {
				n.visible[name] = true
			}
		}
		for _, v := range unnamed {
			n.names[v] = n.fresh(v)
			n.visible[n.names[v]] = true
			n.used[n.names[v]] = true
		}
		for _, op := range inner {
			n.nameRegions(op)
		}
		for _, v := range values {
			delete(n.visible, n.names[v])
		}
	}
}

func (n namer) fresh(v *payload.Value) string {
	stem := hint(v)
	if stem != "" && (!n.used[stem] || v.IsArg() && !n.visible[stem]) {
		return stem
	}
	if stem != "" {
		stem += "_"
	} else if v.IsArg() {
		stem = "arg"
	}
	for {
		name := stem + strconv.Itoa(n.next[stem])
		n.next[stem]++
		if !n.used[name] {
			return name
		}
	}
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
