// Package cgen turns bufferized IR into one C file, using the vector extensions of GCC and Clang.
//
// It only spells: the passes that backend.finish runs have decided where buffers live, which loops are threaded and
// what math expands to. rules.go has the table from op to rule.
//
// No name from the input reaches the code, except those of exported and external functions, as C identifiers.
package cgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// unit is the file that is being written.
type unit struct {
	options  Options
	rules    ruleTable
	symbols  payload.Symbols
	prelude  strings.Builder // Types, helpers, globals and prototypes.
	bodies   strings.Builder
	layers   []*strings.Builder // Each has a layer's function, after its tasks.
	globals  []global
	declared map[string]bool
	exported map[string]bool        // The names of the functions that others call.
	named    map[*payload.Op]string // Functions and globals that have been emitted.
	kernels  map[*payload.Op]int    // The position of each GPU kernel, once one is launched.
	serial   int
	threaded bool
}

// function is the C function that is being written.
type function struct {
	*unit
	home     *strings.Builder // Where the finished text goes.
	text     []*place
	out      *place
	values   map[*payload.Value]value
	op       *payload.Op               // The op that is being emitted, for errors.
	taskLoop *payload.Op               // The threaded loop whose iterations this function runs, or nil.
	placed   map[*payload.Op]allocator // Allocations that live in a result's buffer.
	labels   map[*payload.Block]string
}

// place is a stretch of a function's text. Lines can be added to its end after later ones were written.
type place struct {
	strings.Builder
	depth int
}

// value is a C form of an IR value. Which fields are set depends on its type.
type value struct {
	scalar  string
	lanes   []lane
	box     []string // For a mask that is true exactly below these bounds.
	buffer  *buffer
	literal bool // It refers to no variable, so any function may use it.
}

// unsupported unwinds from deep in the emitter to generate.
type unsupported struct{ error }

func (f *function) failf(format string, args ...any) {
	panic(unsupported{f.op.Errorf(format, args...)})
}

func (u *unit) newFunction(op *payload.Op) *function {
	f := &function{unit: u, op: op, values: map[*payload.Value]value{}, labels: map[*payload.Block]string{}, out: &place{depth: 1}}
	f.home = &u.bodies
	f.text = []*place{f.out}
	return f
}

func (f *function) finish(signature string) {
	fmt.Fprintf(f.home, "\n%s {\n", signature)
	for _, p := range f.text {
		f.home.WriteString(p.String())
	}
	f.home.WriteString("}\n")
}

func (u *unit) fresh(prefix string) string {
	u.serial++
	name := prefix + strconv.Itoa(u.serial)
	if u.exported[name] {
		return u.fresh(prefix)
	}
	return name
}

// once adds a definition to the prelude when it is first needed, and returns its name.
func (u *unit) once(name string, define func() string) string {
	if !u.declared[name] {
		u.declared[name] = true
		text := define() // It may add what it depends on first.
		u.prelude.WriteString(text + "\n")
	}
	return name
}

// Indenting further would make the text of a deep nest quadratic.
const deepestIndent = 30

func (f *function) line(format string, args ...any) {
	f.out.WriteString(strings.Repeat("  ", min(f.out.depth, deepestIndent)))
	fmt.Fprintf(f.out, format, args...)
	f.out.WriteByte('\n')
}

// braces writes `head { body }`.
func (f *function) braces(head string, body func()) {
	f.line("%s{", strings.TrimPrefix(head+" ", " "))
	f.out.depth++
	body()
	f.out.depth--
	f.line("}")
}

// endPlace starts a new place, so that what is added to the last one later stands before all that follows.
func (f *function) endPlace() {
	f.out = &place{depth: f.out.depth}
	f.text = append(f.text, f.out)
}

// endsPlace reports whether a load must not move past an op, or would leave its scope if it did.
func endsPlace(op *payload.Op) bool {
	if op.Has(payload.Terminator) {
		return !op.Parent().Is("vector.mask")
	}
	if len(op.Regions()) > 0 && !op.Is("vector.mask") {
		return true
	}
	return op.Access()&^payload.Reads != 0 || op.Is("cf.assert")
}

// let names an expression.
func (f *function) let(ctype, expr string) string {
	name := f.fresh("v")
	f.line("%s %s = %s;", ctype, name, expr)
	return name
}

// index names an index expression, unless it is a name or a number already.
func (f *function) index(expr string) string {
	if !strings.ContainsAny(expr, " (") {
		return expr
	}
	return f.let("i64", expr)
}

func (f *function) get(v *payload.Value) value {
	found, ok := f.values[v]
	if !ok {
		f.failf("the C back end needs each block to come after the blocks that define its values")
	}
	return found
}

func (f *function) scalar(v *payload.Value) string { return f.get(v).scalar }

func (f *function) scalars(values []*payload.Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = f.scalar(v)
	}
	return list
}

func (f *function) mixed(list []payload.Mixed) []string {
	exprs := make([]string, len(list))
	for i, m := range list {
		exprs[i] = number(m.Const)
		if m.Value != nil {
			exprs[i] = f.scalar(m.Value)
		}
	}
	return exprs
}

func (f *function) set(op *payload.Op, v value) { f.values[op.Result(0)] = v }

func (f *function) setIndex(op *payload.Op, expr string) { f.set(op, value{scalar: f.index(expr)}) }

// variable is one of the C variables that hold a value across loops, branches and calls.
type variable struct{ ctype, name string }

// variables makes up the names that hold a value of a type. It does not declare them.
func (f *function) variables(t *payload.Type, prefix string) (v value, list []variable) {
	add := func(ctype string) string {
		list = append(list, variable{ctype, f.fresh(prefix)})
		return list[len(list)-1].name
	}
	switch {
	case t.IsMemRef():
		v.buffer = f.bufferOf(t, add(f.pointerTo(t)), func(string, int) string { return add("i64") })
	case t.IsVector():
		registers := f.newNode(t, nil)
		for _, piece := range f.pieces(t, -1) {
			registers.hold(piece, add(f.ctype(t.Elem(), len(piece))))
		}
		v.lanes = registers.lanes()
	default:
		v.scalar = add(f.ctype(t, 1))
	}
	return v, list
}

// parts returns what to store in each of the variables of a value's type.
func (f *function) parts(v *payload.Value) (list []string) {
	t := v.Type()
	held := f.get(v)
	switch {
	case t.IsMemRef():
		list = []string{held.buffer.base}
		f.bufferOf(t, "", func(part string, dim int) string {
			list = append(list, held.buffer.part(part, dim))
			return ""
		})
	case t.IsVector():
		for _, piece := range f.pieces(t, -1) {
			list = append(list, f.fetch(lists.Pick(held.lanes, piece)))
		}
	default:
		list = []string{held.scalar}
	}
	return list
}

// declare gives each of the values fresh variables, and returns them all.
func (f *function) declare(values []*payload.Value) (all []variable) {
	for _, v := range values {
		held, list := f.variables(v.Type(), "c")
		f.values[v] = held
		all = append(all, list...)
	}
	for _, v := range all {
		f.line("%s %s;", v.ctype, v.name)
	}
	return all
}

// assign stores values in variables, all at once, since one may be computed from another.
func (f *function) assign(to []variable, values []*payload.Value) {
	var staged []string
	for _, v := range values {
		for _, part := range f.parts(v) {
			staged = append(staged, f.let(to[len(staged)].ctype, part))
		}
	}
	for i, part := range staged {
		f.line("%s = %s;", to[i].name, part)
	}
}

func (f *function) alias(to, from []*payload.Value) {
	for i, v := range to {
		f.values[v] = f.values[from[i]]
	}
}

// block emits a block's ops, and lets end emit the terminator.
func (f *function) block(block *payload.Block, end func(terminator *payload.Op)) {
	outer := f.op
	for op := range block.Ops() {
		f.op = op
		if endsPlace(op) && !f.callsLanewise(op) {
			f.endPlace()
		}
		switch {
		case !op.Has(payload.Terminator):
			f.emit(op)
		case op.Is("ub.unreachable"):
			f.line("tt_fail(%s);", quoted(fmt.Sprintf("%v: ub.unreachable was reached", op.Loc())))
		case end != nil:
			end(op)
		}
	}
	f.op = outer
}

func (f *function) emit(op *payload.Op) {
	for _, v := range append(op.Operands(), op.Results()...) {
		t := v.Type()
		if t.IsTensor() || t.IsScalable() || t.IsMemRef() && !t.IsRanked() {
			f.failf("the C back end does not support %v here", t)
		}
		if t.IsVector() {
			f.checkLanes(t)
		}
	}
	spell := f.rules.find(op.Def())
	if spell == nil {
		f.failf("the C back end does not support this op")
	}
	if site := f.options.Sites[op]; site != 0 {
		outer := f.let("i32", "tt_site")
		f.line("tt_site = %d;", site)
		defer f.line("tt_site = %s;", outer)
	}
	spell(f, op)
}
