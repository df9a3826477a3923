// Package signature changes which arguments and results a function has, and in what order, and puts calls in.
package signature

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Users returns the calls of a function in its module. It fails if anything else names the function.
func Users(f fn.Func) (calls []*payload.Op, err error) {
	var symbols payload.Symbols
	f.Parent().Walk(func(op *payload.Op) {
		for _, attr := range op.Attrs() {
			switch {
			case op.Dialect() == "transform", symbols.Resolve(op, attr.Value) != f.Op:
			case op.Is("func.call"):
				calls = append(calls, op)
			default:
				err = payload.Errorf(op.Loc(), "this %s uses @%s, and cannot be adjusted", op.Name(), f.SymbolName())
			}
		}
	})
	return calls, err
}

// CheckOrder reports whether an order lists each of so many positions once.
func CheckOrder(what string, order []int64, count int) error {
	if len(order) != count {
		return fmt.Errorf("the function has %d %s, and the interchange lists %d", count, what, len(order))
	}
	for i, position := range order {
		if position < 0 || position >= int64(count) {
			return fmt.Errorf("the function has %d %s, so none is number %d", count, what, position)
		}
		if slices.Contains(order[:i], position) {
			return fmt.Errorf("the interchange of the %s lists %d twice", what, position)
		}
	}
	return nil
}

// Reorder makes argument i of a function the former args[i], and result i the former results[i], also in some of its calls.
// An argument that is left out must be unused.
func Reorder(rw *payload.Rewriter, f fn.Func, calls []*payload.Op, args, results []int64) {
	t := f.Type()
	rw.SetAttr(f.Op, "function_type", payload.FunctionOf(lists.Pick(t.Inputs(), args), lists.Pick(t.Results(), results)))
	reorderAttrs(rw, f.Op, args, results)
	if body := f.Body(); body != nil {
		former := body.Args()
		for _, arg := range lists.Pick(former, args) {
			moved := rw.AddArg(body, arg.Type())
			rw.SetArgLoc(moved, arg.Loc())
			rw.ReplaceUses(arg, moved)
		}
		for i := range slices.Backward(former) {
			rw.EraseArg(body, i)
		}
	}
	for _, exit := range f.Returns() {
		rw.SetOperands(exit, lists.Pick(exit.Operands(), results))
	}
	for _, call := range calls {
		rw.InsertBefore(call)
		spec := payload.Spec{Args: lists.Pick(call.Operands(), args), Results: f.Type().Results(), Attrs: call.Attrs()}
		adjusted := rw.Create("func.call", spec)
		reorderAttrs(rw, adjusted, args, results)
		values := make([]*payload.Value, len(results))
		for i, former := range results {
			values[former] = adjusted.Result(i)
		}
		rw.Replace(call, values...)
	}
}

func reorderAttrs(rw *payload.Rewriter, op *payload.Op, args, results []int64) {
	if op.HasAttr("arg_attrs") {
		rw.SetAttr(op, "arg_attrs", payload.Array(lists.Pick(op.Elems("arg_attrs"), args)...))
	}
	if op.HasAttr("res_attrs") {
		rw.SetAttr(op, "res_attrs", payload.Array(lists.Pick(op.Elems("res_attrs"), results)...))
	}
}

// Deduplicate drops each argument to which the function's only call passes the same value as to an earlier one.
func Deduplicate(rw *payload.Rewriter, f fn.Func) error {
	calls, err := Users(f)
	switch {
	case err != nil:
		return err
	case len(calls) != 1:
		return fmt.Errorf("it must have exactly one call, and has %d", len(calls))
	case f.Body() == nil:
		return errors.New("it has no body, so its arguments are fixed elsewhere")
	}
	passed := calls[0].Operands()
	var kept []int64
	for i, v := range passed {
		if slices.Index(passed, v) == i {
			kept = append(kept, int64(i))
		}
	}
	if len(kept) == len(passed) {
		return errors.New("its call passes no value twice")
	}
	for i, v := range passed {
		rw.ReplaceUses(f.Body().Arg(i), f.Body().Arg(slices.Index(passed, v)))
	}
	Reorder(rw, f, calls, kept, lists.Iota(0, int64(len(f.Type().Results()))))
	return nil
}
