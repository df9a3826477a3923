package check

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/payload"
)

// Counterpart finds a kernel in another version of its payload. It returns nil if that has no body for it.
func Counterpart(kernel, version *payload.Op) *payload.Op {
	if found := new(versions).counterpart(kernel, version); found != nil && found.Body() != nil {
		return found
	}
	return nil
}

// SameOutputs compares what native code gave for a kernel before and after a schedule, as --check does.
func SameOutputs(before, after *payload.Op, want, got []*array.Array) error {
	tolerance := toleranceOf(before)
	difference := func(i int, candidate *array.Array) *payload.Diagnostic {
		name := fmt.Sprint("output ", i)
		if candidate.Elem != want[i].Elem {
			return payload.Errorf(before.Loc(), "%s is now %s, and was %s", name, candidate.Type(), want[i].Type())
		}
		return firstDifference(&eval.Result{Array: want[i], Name: name}, &eval.Result{Array: candidate, Name: name}, tolerance,
			before.Loc())
	}
	inArguments := len(fn.Func{Op: after}.Type().Results()) == 0 && len(fn.Func{Op: before}.Type().Results()) > 0
	if !inArguments && len(got) != len(want) {
		return payload.Errorf(before.Loc(), "there are now %d outputs, and were %d", len(got), len(want))
	}
	for i := range want {
		if !inArguments {
			if d := difference(i, got[i]); d != nil {
				return d
			}
		} else if !slices.ContainsFunc(got, func(arg *array.Array) bool { return difference(i, arg) == nil }) {
			return payload.Errorf(before.Loc(), "result %d is no longer returned, and no argument holds it", i)
		}
	}
	return nil
}
