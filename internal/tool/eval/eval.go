// Package eval is the reference evaluator. It runs a function on tensors, memrefs and vectors, and
// stops at whatever has no defined result. It shares no indexing code with the transforms.
package eval

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/rewrite/lowering"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// Options adjusts Evaluate.
type Options struct {
	// Output receives what vector.print prints. Nil drops it.
	Output io.Writer
	// MostWork, unless 0, limits the number of ops and lanes that a run computes.
	MostWork int64
	// Lenient accepts two harmless things that tiling produces: parallel iterations that write
	// the same value to an element, and a negative size for the slice of an empty tile.
	Lenient bool
}

// Result is an array that a function returned or left in an argument.
type Result struct {
	*array.Array
	// Name is "result 0" or "argument 2".
	Name       string
	IsArgument bool

	lanes   []lane
	machine *machine
	loc     payload.Loc
}

// Uninitialized returns an error that says why an element has no value, or nil if it has one.
func (r *Result) Uninitialized(element int) *payload.Diagnostic {
	if r.IsDefined(element) {
		return nil
	}
	return r.machine.undefinedError(r.lanes[element], r.loc, r.Element(element))
}

// IsDefined reports whether an element has a value.
func (r *Result) IsDefined(element int) bool {
	return r.lanes == nil || r.lanes[element].undefined == 0
}

// Element names one, as in "element [1 2] of result 0".
func (r *Result) Element(element int) string {
	if len(r.Shape) == 0 {
		return r.Name
	}
	index := make([]int, len(r.Shape))
	for dim, stride := range rowMajor(ints(r.Shape)) {
		index[dim] = element / stride
		element = element % stride
	}
	return fmt.Sprintf("element %v of %s", index, r.Name)
}

// Run returns a function's results or, if it has none, its memref arguments afterwards.
// It leaves args and the IR as they were.
func Run(ctx context.Context, ir *payload.Context, fn *payload.Op, args []*array.Array, printed io.Writer) ([]*array.Array, error) {
	results, err := Evaluate(ctx, ir, fn, args, Options{Output: printed})
	if err != nil {
		return nil, err
	}
	var arrays []*array.Array
	for _, result := range results {
		if result.IsArgument && !results[0].IsArgument {
			break
		}
		for i := range result.Len() {
			if d := result.Uninitialized(i); d != nil {
				return nil, d
			}
		}
		arrays = append(arrays, result.Array)
	}
	return arrays, nil
}

// Evaluate returns a function's results and then its memref arguments. An error that is
// not the context's or the writer's is an *Error.
func Evaluate(ctx context.Context, ir *payload.Context, fn *payload.Op, args []*array.Array, options Options) (results []*Result,
	err error) {
	if fn, err = lowered(ir, fn); err != nil {
		return nil, &Error{Diagnostic: payload.AsDiagnostic(err, fn.Loc()), Cause: Unsupported}
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	m := &machine{
		rules: rules(), ctx: ctx, options: options, op: fn, origins: []*payload.Op{nil},
		functions: map[*payload.Op]*function{}, globals: map[*payload.Op]*grid{},
	}
	t := fn.Attr("function_type").(*payload.Type)
	if len(args) != len(t.Inputs()) {
		m.failf("@%s takes %d arguments, and was given %d", fn.SymbolName(), len(t.Inputs()), len(args))
	}
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = m.argument(i, arg, t.Inputs()[i])
	}
	returned := m.call(fn, values)
	blocks := fn.Region(0).Blocks()
	m.op = blocks[len(blocks)-1].Last()
	for i, v := range returned {
		results = append(results, m.result(fmt.Sprint("result ", i), v, t.Results()[i]))
	}
	for i, input := range t.Inputs() {
		if input.IsMemRef() && (values[i].freedBy == nil || len(returned) == 0) {
			results = append(results, m.result(fmt.Sprint("argument ", i), values[i], input))
			results[len(results)-1].IsArgument = true
		}
	}
	return results, nil
}

func (m *machine) argument(position int, a *array.Array, t *payload.Type) value {
	if a.Elem != t.Elem() {
		m.stop(Unsupported, "argument %d is %v, and was given %s", position, t, a.Type())
	}
	g := m.allocate(ints(a.Shape), lane{})
	for i := range g.lanes {
		g.lanes[i].word = arith.FromBits(a.Elem, a.Bits(i))
	}
	m.conform(g, t)
	if t.IsMemRef() {
		buffer := m.memory(m.laidOut(t, g.shape, m.undefinedBy(m.op)))
		m.overwrite(buffer, g)
		g = buffer
	}
	g.argument = position + 1
	return asValue(g, t)
}

func (m *machine) result(name string, v value, t *payload.Type) *Result {
	if !array.Supports(t.Elem()) {
		m.stop(Unsupported, "%s is %v, which cannot be returned", name, t)
	}
	g := m.snapshot(asGrid(v))
	out := array.New(t.Elem(), lists.Map(g.shape, func(size int) int64 { return int64(size) }))
	for i, l := range g.lanes {
		if out.Elem.IsFloat() {
			out.SetBits(i, l.word.Bits(out.Elem))
		} else {
			out.SetInt(i, int64(l.word))
		}
	}
	return &Result{Array: out, Name: name, lanes: g.lanes, machine: m, loc: m.op.Loc()}
}

// mostLowerings bounds how often an op may lower to others that need lowering.
const mostLowerings = 100

// lowered returns fn, or its counterpart in a copy of the module in which no op has a Lowering left.
func lowered(ir *payload.Context, fn *payload.Op) (*payload.Op, error) {
	pending := func(root *payload.Op) (ops []*payload.Op) {
		root.Walk(func(op *payload.Op) {
			if payload.Impl[payload.Lowering](op.Def()) != nil {
				ops = append(ops, op)
			}
		})
		return ops
	}
	module := fn.SymbolTable()
	if module == nil || pending(fn) == nil && (fn.Find("func.call") == nil || pending(module) == nil) {
		return fn, nil
	}
	rw := payload.NewRewriter(ir)
	module = rw.Clone(module, nil)
	changed := true
	for round := 0; changed && round < mostLowerings; round++ {
		changed = false
		for _, op := range pending(module) {
			if op.IsErased() {
				continue
			}
			rw.InsertBefore(op)
			err := lowering.Of(op).Rewrite(rw, op)
			changed = changed || err == nil
			if err != nil && !errors.As(err, new(payload.NoMatch)) {
				return fn, payload.AsDiagnostic(err, op.Loc())
			}
		}
	}
	return new(payload.Symbols).In(module, fn.SymbolName()), nil
}
