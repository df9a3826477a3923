package alias

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Receivers lists the results and block arguments that may be, or be a view of, the memref of a use.
// They include tensors, since one that is made from a memref stands for its memory.
func Receivers(use *payload.Use) []*payload.Value {
	return slices.DeleteFunc(receivers(use), func(v *payload.Value) bool { return !v.Type().IsMemRef() && !v.Type().IsTensor() })
}

func receivers(use *payload.Use) []*payload.Value {
	op := use.Owner()
	switch {
	case len(op.Successors()) > 0:
		edge, known := trait.BranchEdge(op)
		if !known {
			return edge.To
		}
		return along(use, edge)
	case trait.Forwards(op):
		return along(use, trait.Edges(op)...)
	case op.Has(payload.Terminator) && trait.Forwards(op.Parent()):
		return along(use, trait.Edges(op.Parent())...)
	case trait.Has[trait.View](op):
		return slices.DeleteFunc(op.Results(), func(v *payload.Value) bool { return v.Index() != use.Index() })
	}
	found := definedBy(op)
	for op.Has(payload.Terminator) && op.Parent() != nil && !op.Parent().Has(payload.Isolated) {
		op = op.Parent()
		found = append(found, definedBy(op)...)
	}
	return found
}

func along(use *payload.Use, edges ...trait.Edge) []*payload.Value {
	var found []*payload.Value
	for _, edge := range edges {
		if v := edge.Receiver(use); v != nil {
			found = append(found, v)
		}
	}
	return found
}

// definedBy lists the results and region arguments of an op, except for what it allocates.
func definedBy(op *payload.Op) []*payload.Value {
	found := slices.DeleteFunc(op.Results(), memref.IsAllocation)
	for _, region := range op.Regions() {
		if entry := region.Entry(); entry != nil {
			found = append(found, entry.Args()...)
		}
	}
	return found
}

// Aliases lists a buffer, and then every value that it may flow to.
func Aliases(buffer *payload.Value) []*payload.Value {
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

// Uses lists the uses of a buffer and of its aliases.
func Uses(buffer *payload.Value) []*payload.Use {
	var uses []*payload.Use
	for _, v := range Aliases(buffer) {
		uses = slices.AppendSeq(uses, v.Uses())
	}
	return uses
}

// IsStored reports whether a use puts the memref itself in memory, from where it may go anywhere.
func IsStored(use *payload.Use) bool {
	op := use.Owner()
	if op.Def().Effects != payload.SlotEffects {
		return false
	}
	stored := false
	op.Accesses(func(access payload.Access, into *payload.Value) {
		stored = stored || access&payload.Writes != 0 && into.Type().Elem() == use.Value().Type()
	})
	return stored
}

// FreesBuffers reports whether an op frees some of its operands.
func FreesBuffers(op *payload.Op) bool {
	return slices.ContainsFunc(op.Def().Operands, func(slot payload.Slot) bool { return slot.Access&payload.Frees != 0 })
}

// Frees reports whether the op of a use frees buffers, and so may free this one.
func Frees(use *payload.Use) bool { return FreesBuffers(use.Owner()) }

// Escapes reports whether a buffer may be used after the block that defines it has ended.
func Escapes(buffer *payload.Value) bool {
	block := buffer.Block()
	if len(block.Region().Blocks()) > 1 {
		return true // A later block can name it.
	}
	return slices.ContainsFunc(Uses(buffer), func(use *payload.Use) bool {
		user := use.Owner()
		return IsStored(use) || user.Has(payload.Terminator) && user.Block() == block
	})
}

// MayBeWritten reports whether anything in its function may write to a buffer, through the buffer or an alias of it.
func MayBeWritten(buffer *payload.Value, symbols *payload.Symbols) bool {
	return slices.ContainsFunc(Uses(buffer), func(use *payload.Use) bool { return MayWrite(use, symbols) })
}

// MayWrite reports whether the op of a use may write to that operand's memory.
func MayWrite(use *payload.Use, symbols *payload.Symbols) bool {
	op := use.Owner()
	if op.Has(payload.Terminator) || trait.Has[trait.RegionFlow](op) || trait.Has[trait.Hint](op) {
		return false
	}
	if parameter := gpu.ParameterFor(use, symbols); parameter != nil {
		return MayBeWritten(parameter, symbols)
	}
	writes := IsStored(use)
	known := op.Accesses(func(access payload.Access, v *payload.Value) {
		writes = writes || v == use.Value() && access&payload.Writes != 0
	})
	return writes || !known
}
