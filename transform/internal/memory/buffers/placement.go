// Package buffers holds the rewrites of where buffers are allocated and how they are passed.
package buffers

import (
	"fmt"
	"math"
	"slices"

	"errors"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/speculation"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/names"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
)

// HoistFromLoops moves each allocation in root out of the sequential loops in which its sizes do
// not change and which do not pass it on. A deallocation next to it moves after the loop.
func HoistFromLoops(rw *payload.Rewriter, root *payload.Op) {
	for _, alloc := range append(root.Find("memref.alloc"), root.Find("memref.alloca")...) {
		dealloc, movable := movableDealloc(alloc.Result(0))
		place := outermostHoistable(rw.Context(), alloc)
		if !movable || place == nil {
			continue
		}
		rw.Move(alloc, payload.Before(place))
		if dealloc != nil {
			rw.Move(dealloc, payload.After(place))
		}
	}
}

// movableDealloc returns the op that frees a buffer, if any. It reports false if the buffer's life may end in another way.
func movableDealloc(buffer *payload.Value) (dealloc *payload.Op, ok bool) {
	for _, use := range alias.Uses(buffer) {
		if alias.IsStored(use) {
			return nil, false
		}
		if !alias.Frees(use) {
			continue
		}
		if dealloc != nil || use.Value() != buffer || !use.Owner().Is("memref.dealloc") {
			return nil, false
		}
		dealloc = use.Owner()
	}
	return dealloc, true
}

// outermostHoistable is the outermost loop that an allocation can leave, or nil.
func outermostHoistable(context *payload.Context, alloc *payload.Op) (outermost *payload.Op) {
	aliases := alias.Aliases(alloc.Result(0))
	for loop := alloc.Parent(); trait.RunsAs(loop, trait.InSequence) && greedy.IsInvariant(alloc, loop); loop = loop.Parent() {
		outlivesIteration := func(v *payload.Value) bool { return v.Owner() == loop || !v.IsInside(loop) }
		if slices.ContainsFunc(aliases, outlivesIteration) || speculation.NeedsIteration(context, alloc, loop) {
			break
		}
		outermost = loop
	}
	return outermost
}

// HoistToDominator moves each heap allocation in root towards the block that dominates all uses
// of its buffer. It stays within its loop, and after its sizes.
func HoistToDominator(rw *payload.Rewriter, root *payload.Op) {
	var dominance payload.Dominance
	for _, alloc := range root.Find("memref.alloc") {
		if slices.ContainsFunc(alias.Uses(alloc.Result(0)), alias.Frees) {
			continue
		}
		aliases := alias.Aliases(alloc.Result(0))
		isUndominated := func(v *payload.Value) bool { return !dominatesBlock(&dominance, alloc.Block(), v.Block()) }
		for slices.ContainsFunc(aliases, isUndominated) {
			place := placeAbove(&dominance, alloc.Block())
			comesLater := func(size *payload.Value) bool { return !dominance.Dominates(size, place) }
			if place == nil || slices.ContainsFunc(alloc.Operands(), comesLater) {
				break
			}
			rw.Move(alloc, payload.Before(place))
		}
	}
}

// runsAtMostOnce reports whether an op, which may be nil, is control flow that does not repeat its regions.
func runsAtMostOnce(op *payload.Op) bool { return trait.Has[trait.RegionFlow](op) && !trait.IsLoop(op) }

func dominatesBlock(dominance *payload.Dominance, outer, inner *payload.Block) bool {
	for inner != nil && inner.Region() != outer.Region() {
		inner = inner.Parent().Block()
	}
	return inner != nil && (inner == outer || dominance.BlockDominates(outer, inner))
}

// placeAbove is the last op that must run before a block does, unless the block may repeat without it.
func placeAbove(dominance *payload.Dominance, block *payload.Block) *payload.Op {
	if block == block.Region().Entry() {
		if parent := block.Parent(); runsAtMostOnce(parent) {
			return parent
		}
		return nil
	}
	nearest := block.Region().Entry()
	for _, other := range block.Region().Blocks() {
		if other != block && dominance.BlockDominates(other, block) && dominance.BlockDominates(nearest, other) {
			nearest = other
		}
	}
	if bufferize.Reaches(block, block, nearest) {
		return nil
	}
	return nearest.Last()
}

// byteSize is the size of a buffer of static shape and plain elements.
func byteSize(t *payload.Type) (int64, bool) {
	elem := t.Elem()
	lanes := int64(1)
	if elem.IsVector() && !elem.IsScalable() {
		lanes = elem.NumElements()
		elem = elem.Elem()
	}
	if !t.IsStatic() || elem.Width() == 0 && !elem.IsComplex() || t.NumElements() > math.MaxInt32 || lanes > math.MaxInt16 {
		return 0, false
	}
	return t.NumElements() * lanes * int64(payload.ElemBytes(elem)), true
}

func moveToStack(rw *payload.Rewriter, alloc *payload.Op) {
	rw.InsertBefore(alloc)
	rw.ReplaceWithNew(alloc, "memref.alloca", alloc.Spec())
}

// PromoteToStack allocates on the stack each small buffer that is never freed and does not outlive its scope.
func PromoteToStack(rw *payload.Rewriter, root *payload.Op, mostBytes int64, highestRank int) {
	for _, alloc := range root.Find("memref.alloc") {
		if isSmall(alloc, mostBytes, highestRank) && fitsStackScope(alloc) {
			moveToStack(rw, alloc)
		}
	}
}

// isSmall takes a buffer of dynamic shape to be small if it holds a shape: each of its sizes is a rank.
func isSmall(alloc *payload.Op, mostBytes int64, highestRank int) bool {
	t := alloc.Result(0).Type()
	if t.IsStatic() {
		size, known := byteSize(t)
		return known && size <= mostBytes
	}
	isNoRank := func(size *payload.Value) bool { return size.DefinedBy("memref.rank") == nil }
	return t.Rank() <= highestRank && !slices.ContainsFunc(alloc.Operands(), isNoRank)
}

// fitsStackScope reports whether the end of the nearest allocation scope can be the end of a buffer's life.
func fitsStackScope(alloc *payload.Op) bool {
	scope := alloc.Parent()
	for runsAtMostOnce(scope) && !scope.Has(payload.AllocationScope) {
		scope = scope.Parent()
	}
	if scope == nil || !scope.Has(payload.AllocationScope) {
		return false
	}
	return !slices.ContainsFunc(alias.Uses(alloc.Result(0)), func(use *payload.Use) bool {
		user := use.Owner()
		leavesScope := user.Has(payload.Terminator) && len(user.Successors()) == 0 && user.Parent() == scope
		return leavesScope || alias.Frees(use) || alias.IsStored(use)
	})
}

// AllocToAlloca moves to the stack each buffer that its own block frees. Unless the limit is 0, it must have fewer bytes.
func AllocToAlloca(limit int64) []*payload.Pattern {
	return []*payload.Pattern{{Name: "alloc-to-alloca", Root: "memref.alloc", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		t := op.Result(0).Type()
		users := op.Result(0).Users()
		if size, known := byteSize(t); !t.IsStatic() || limit != 0 && (!known || size >= limit) || memref.AllocationScope(op) == nil {
			return payload.NoMatch("it may be too large")
		}
		dealloc := slices.IndexFunc(users, func(user *payload.Op) bool { return user.Is("memref.dealloc") && user.Block() == op.Block() })
		if dealloc < 0 {
			return payload.NoMatch("its block does not free it")
		}
		rw.Erase(users[dealloc])
		moveToStack(rw, op)
		return nil
	}}}
}

// FreeEarly moves each memref.dealloc in root up to the last use of its buffer, if its block also allocates that.
func FreeEarly(rw *payload.Rewriter, root *payload.Op) {
	for _, dealloc := range root.Find("memref.dealloc") {
		buffer := dealloc.Operand(0)
		if !memref.IsAllocation(buffer) || buffer.Block() != dealloc.Block() {
			continue
		}
		last := buffer.Op()
		for _, use := range alias.Uses(buffer) {
			switch user := dealloc.Block().AncestorOf(use.Owner()); {
			case user == nil || alias.IsStored(use):
				last = dealloc
			case user != dealloc && last.Before(user):
				last = user
			}
		}
		if last.Before(dealloc) {
			rw.Move(dealloc, payload.After(last))
		}
	}
}

// AllocaToGlobal replaces a memref.alloca by a new global, and returns the memref.get_global and the global.
func AllocaToGlobal(rw *payload.Rewriter, alloca *payload.Op) (get, global *payload.Op, err error) {
	module := alloca.SymbolTable()
	t := alloca.Result(0).Type()
	if module == nil {
		return nil, nil, errors.New("the memref.alloca is in no module, so it cannot become a global")
	}
	if alloca.NumOperands() > 0 {
		return nil, nil, fmt.Errorf("the memref.alloca makes a %v, and a global needs a static type", t)
	}
	var symbols payload.Symbols
	name := names.Unused("alloca", func(name string) bool { return symbols.In(module, name) != nil })
	global = rw.At(payload.AtEnd(module.Body())).Create("memref.global", payload.Spec{Attrs: []payload.NamedAttr{
		{Name: "sym_name", Value: payload.StringAttr(name)}, {Name: "sym_visibility", Value: payload.StringAttr("private")},
		{Name: "type", Value: t}, {Name: "alignment", Value: alloca.Attr("alignment")},
	}})
	get = memref.GetGlobal(rw.At(payload.Before(alloca)), name, t).Op()
	rw.ReplaceOp(alloca, get)
	return get, global, nil
}
