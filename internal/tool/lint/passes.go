package lint

import (
	"slices"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// Passes are mlir-opt's two passes that analyze schedules.
func Passes() []*payload.Pass {
	return []*payload.Pass{
		{
			Name: "transform-dialect-check-uses",
			Doc:  "Warns of each use of a handle that a step may have consumed. It sees only that very handle; `lint` sees more.",
			Run:  checkUses,
		},
		{
			Name: "transform-infer-effects",
			Doc:  "Marks each argument of each named sequence transform.consumed or transform.readonly, by what its body does.",
			Run:  inferEffects,
		},
	}
}

func checkUses(rw *payload.Rewriter, root *payload.Op, _ payload.PassOptions) error {
	var symbols payload.Symbols
	root.WalkDown(func(step *payload.Op) bool {
		for i, handle := range step.Operands() {
			if !transform.AnyHandle.Allows(handle.Type()) {
				continue
			}
			isLater := func(consumer *payload.Op) bool { return !mayPrecede(consumer, step) }
			consumers := slices.DeleteFunc(Consumers(handle, &symbols), isLater)
			if len(consumers) == 0 {
				continue
			}
			warning := payload.Warningf(step.Loc(), "operand %d may have been consumed before this step", i).
				Note(handle.Loc(), "the handle is defined here")
			for _, consumer := range slices.Backward(consumers) {
				warning.Note(consumer.Loc(), "this step consumes it")
			}
			rw.Context().Report(warning)
		}
		return true
	})
	return nil
}

// mayPrecede reports whether one step stands before another, in the innermost block that holds both.
func mayPrecede(first, second *payload.Op) bool {
	for ; first != nil && first.Block() != nil; first = first.Parent() {
		if later := first.Block().AncestorOf(second); later != nil {
			return first != later && first.Before(later)
		}
	}
	return false
}

// Consumers lists the steps that consume a handle, the last first.
func Consumers(handle *payload.Value, symbols *payload.Symbols) (found []*payload.Op) {
	for use := range handle.Uses() {
		if transform.Consumes(use.Owner(), use.Index(), symbols) {
			found = append(found, use.Owner())
		}
	}
	return found
}

// inferEffects marks callees before their callers, since an include consumes what its callee says that it does.
func inferEffects(rw *payload.Rewriter, root *payload.Op, _ payload.PassOptions) error {
	var symbols payload.Symbols
	done := map[*payload.Op]bool{}
	var infer func(sequence *payload.Op)
	infer = func(sequence *payload.Op) {
		if done[sequence] || sequence.Body() == nil || sequence.Body().NumArgs() == 0 {
			return
		}
		done[sequence] = true
		sequence.Walk(func(step *payload.Op) {
			for _, callee := range callees(step, &symbols) {
				infer(callee)
			}
		})
		marks := make([]payload.Attr, sequence.Body().NumArgs())
		copy(marks, sequence.Elems("arg_attrs"))
		for i, arg := range sequence.Body().Args() {
			old, _ := marks[i].(*payload.DictAttr)
			entries := slices.DeleteFunc(slices.Clone(old.Entries()), func(entry payload.NamedAttr) bool {
				return entry.Name == sequences.ConsumedMark || entry.Name == sequences.ReadOnlyMark
			})
			marks[i] = payload.Dict(append(entries, payload.NamedAttr{Name: MarkFor(arg, &symbols), Value: payload.UnitAttr{}})...)
		}
		rw.SetAttr(sequence, "arg_attrs", payload.Array(marks...))
	}
	for _, sequence := range root.Find(sequences.Name) {
		infer(sequence)
	}
	return nil
}

// MarkFor is the mark that an argument of a sequence should have.
func MarkFor(arg *payload.Value, symbols *payload.Symbols) string {
	if len(Consumers(arg, symbols)) > 0 {
		return sequences.ConsumedMark
	}
	return sequences.ReadOnlyMark
}
