package bufferize

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

// annotate records the analysis on the ops, under the names that MLIR's tests check for.
func (a *analysis) annotate() {
	if a.skipped {
		return
	}
	for _, op := range a.ops {
		marks := slices.Repeat([]payload.StringAttr{"none"}, op.NumOperands())
		for use := range tensorUses(op) {
			marks[use.Index()] = payload.StringAttr(strconv.FormatBool(a.inPlace[use]))
			a.rw.SetAttr(op, "__inplace_operands_attr__", payload.ArrayOf(marks))
		}
	}
	if a.MarkAliasSets {
		a.markAliasSets()
	}
	if s := a.summaries[a.root]; s != nil {
		a.markSummary(fn.Func{Op: a.root}, s)
	}
}

func (a *analysis) markSummary(f fn.Func, s *summary) {
	for i, input := range f.Type().Inputs() {
		if !input.IsTensor() {
			continue
		}
		access := "none"
		switch {
		case s.reads[i] && s.writes[i]:
			access = "read-write"
		case s.reads[i]:
			access = "read"
		case s.writes[i]:
			access = "write"
		}
		f.SetArgAttr(a.rw, i, accessAttr, payload.StringAttr(access))
	}
	for _, ret := range f.Returns() {
		args := slices.Repeat([]int64{-1}, ret.NumOperands())
		for use := range tensorUses(ret) {
			arg := slices.IndexFunc(f.Body().Args(), func(arg *payload.Value) bool { return a.areEquivalent(arg, use.Value()) })
			args[use.Index()] = int64(arg)
			if arg >= 0 {
				a.rw.SetAttr(ret, "__equivalent_func_args__", payload.IntArray(args))
			}
		}
	}
}

func (a *analysis) markAliasSets() {
	names := valueNames(a.root)
	setsOf := func(values []*payload.Value) (sets []payload.Attr) {
		for _, v := range slices.DeleteFunc(values, func(v *payload.Value) bool { return !isTensor(v) }) {
			var members []payload.Attr
			for _, member := range a.setOf(v).members {
				members = append(members, payload.StringAttr(names[member]))
			}
			sets = append(sets, payload.Array(members...))
		}
		return sets
	}
	for _, op := range a.ops {
		if sets := setsOf(op.Results()); sets != nil {
			a.rw.SetAttr(op, "__opresult_alias_set_attr__", payload.Array(sets...))
		}
		var regions []payload.Attr
		found := false
		for _, region := range op.Regions() {
			var blocks []payload.Attr
			for _, block := range region.Blocks() {
				sets := setsOf(block.Args())
				blocks = append(blocks, payload.Array(sets...))
				found = found || sets != nil
			}
			regions = append(regions, payload.Array(blocks...))
		}
		if found {
			a.rw.SetAttr(op, "__bbarg_alias_set_attr__", payload.Array(regions...))
		}
	}
}

// valueNames gives the name that each value in root prints with. It prints root twice, the
// second time with numbers for names, and pairs the names of the two texts.
func valueNames(root *payload.Op) map[*payload.Value]string {
	var values []*payload.Value
	numbered := grammar.Text(root, grammar.PrintOptions{LocalScope: true, ValueName: func(v *payload.Value) string {
		if !v.IsArg() && v.Index() > 0 {
			return ""
		}
		values = append(values, v)
		return "v" + strconv.Itoa(len(values)-1)
	}})
	name := regexp.MustCompile(`%[\w.$-]+`)
	usual := name.FindAllString(grammar.Text(root, grammar.PrintOptions{LocalScope: true}), -1)
	names := map[*payload.Value]string{}
	for i, found := range name.FindAllString(numbered, len(usual)) {
		n, err := strconv.Atoi(strings.TrimPrefix(found, "%v"))
		if err != nil || n >= len(values) {
			continue
		}
		names[values[n]] = usual[i]
		if !values[n].IsArg() && values[n].Op().NumResults() > 1 {
			for _, result := range values[n].Op().Results() {
				names[result] = usual[i] + "#" + strconv.Itoa(result.Index())
			}
		}
	}
	return names
}

func (a *analysis) mark(op *payload.Op, format string, args ...any) {
	a.rw.SetAttr(op, fmt.Sprintf(format, args...), payload.UnitAttr{})
}

func describe(v *payload.Value) string {
	if v.IsArg() {
		return "bbArg " + strconv.Itoa(v.Index())
	}
	return "result " + strconv.Itoa(v.Index())
}

func (a *analysis) markConflict(def *payload.Value, write, read *payload.Use) {
	a.mark(def.Owner(), "C_%d[DEF: %s]", a.conflicts, describe(def))
	a.mark(write.Owner(), "C_%d[CONFL-WRITE: %d]", a.conflicts, write.Index())
	a.mark(read.Owner(), "C_%d[READ: %d]", a.conflicts, read.Index())
	a.conflicts++
}

func (a *analysis) markReadOnly(v *payload.Value) {
	a.mark(v.Owner(), "W_%d[NOT-WRITABLE: %s]", a.readOnly, describe(v))
	a.readOnly++
}
