// Package buffers holds the rewrites of where buffers are allocated and how they are passed.
package buffers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// Receivers lists the results and block arguments that may be, or be a view of, the memref of a use.
// For an op that it does not know, that is all of its results and arguments that are memrefs.
func Receivers(use *payload.Use) []*payload.Value {
	op := use.Owner()
	i := use.Index()
	parent := op.Parent()
	var found []*payload.Value
	switch {
	case op.Is(scf.ForName, "affine.for"):
		fromEnd := op.NumOperands() - i
		found = append(found, op.Body().Arg(op.Body().NumArgs()-fromEnd), op.Result(op.NumResults()-fromEnd))
	case op.Is(scf.WhileName):
		found = append(found, op.Body().Arg(i))
	case op.Is(scf.ConditionName):
		found = append(found, parent.Region(1).Entry().Arg(i-1), parent.Result(i-1))
	case len(op.Successors()) > 0:
		if args := SuccessorArgs(op); op.NumOperands()-i <= len(args) {
			found = append(found, args[len(args)-(op.NumOperands()-i)])
		}
	case op.Has(payload.Terminator) && parent.Is(scf.WhileName):
		found = append(found, parent.Body().Arg(i))
	case op.Has(payload.Terminator) && parent.Is(scf.ForName, "affine.for"):
		found = append(found, parent.Body().Arg(i+1), parent.Result(i))
	case op.Has(payload.Terminator) && parent.NumResults() == op.NumOperands():
		found = append(found, parent.Result(i))
	case op.Is("memref.distinct_objects"):
		found = append(found, op.Result(i))
	default:
		found = slices.DeleteFunc(op.Results(), memref.IsAllocation)
		if op.Body() != nil {
			found = append(found, op.Body().Args()...)
		}
	}
	return slices.DeleteFunc(found, func(v *payload.Value) bool { return !v.Type().IsMemRef() && !v.Type().IsTensor() })
}

// SuccessorArgs lists the arguments of all the blocks that a branch may go to. They match its last operands.
func SuccessorArgs(branch *payload.Op) []*payload.Value {
	var args []*payload.Value
	for _, successor := range branch.Successors() {
		args = append(args, successor.Args()...)
	}
	return args
}

// aliasesOf lists a buffer, and every value that it may flow to.
func aliasesOf(buffer *payload.Value) []*payload.Value {
	aliases := []*payload.Value{buffer}
	seen := map[*payload.Value]bool{buffer: true}
	for i := 0; i < len(aliases); i++ {
		for use := range aliases[i].Uses() {
			for _, v := range Receivers(use) {
				if !seen[v] {
					seen[v] = true
					aliases = append(aliases, v)
				}
			}
		}
	}
	return aliases
}

// usesOfAll lists the uses of a buffer and of its aliases.
func usesOfAll(buffer *payload.Value) []*payload.Use {
	var uses []*payload.Use
	for _, v := range aliasesOf(buffer) {
		uses = slices.AppendSeq(uses, v.Uses())
	}
	return uses
}

// isStored reports whether a use puts the memref itself in memory, from where it may go anywhere.
func isStored(use *payload.Use) bool {
	return use.Owner().Is("memref.store", "affine.store") && use.Index() == 0
}

func frees(use *payload.Use) bool {
	return use.Owner().Is("memref.dealloc", "memref.realloc", bufferization.DeallocName)
}

// isStructuredControl reports whether the flow of values through op's regions is known.
func isStructuredControl(op *payload.Op) bool {
	return op != nil && len(op.Regions()) > 0 && (op.Dialect() == "scf" || op.Dialect() == "affine" || op.Is("memref.alloca_scope"))
}
