package buffers

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
)

// HoistFromLoops moves each allocation in root out of the sequential loops in which its sizes do
// not change and which do not pass it on. A deallocation next to it moves after the loop.
func HoistFromLoops(rw *payload.Rewriter, root *payload.Op) {
	for _, alloc := range append(root.Find("memref.alloc"), root.Find("memref.alloca")...) {
		aliases := aliasesOf(alloc.Result(0))
		uses := usesOfAll(alloc.Result(0))
		deallocs := slices.DeleteFunc(slices.Clone(uses), func(use *payload.Use) bool { return !frees(use) })
		if slices.ContainsFunc(uses, isStored) || len(deallocs) > 1 ||
			len(deallocs) == 1 && (!deallocs[0].Owner().Is("memref.dealloc") || deallocs[0].Value() != alloc.Result(0)) {
			continue
		}
		place := alloc
		for loop := alloc.Parent(); loop.Is(scf.ForName, scf.WhileName, "affine.for") && greedy.IsInvariant(alloc, loop); loop = loop.Parent() {
			if slices.ContainsFunc(aliases, func(v *payload.Value) bool { return v.Owner() == loop || !v.IsInside(loop) }) {
				break
			}
			place = loop
		}
		if place == alloc {
			continue
		}
		rw.Move(alloc, payload.Before(place))
		for _, use := range deallocs {
			rw.Move(use.Owner(), payload.After(place))
		}
	}
}

// HoistToDominator moves each heap allocation in root towards the block that dominates all uses
// of its buffer. It stays within its loop, and after its sizes.
func HoistToDominator(rw *payload.Rewriter, root *payload.Op) {
	var dominance payload.Dominance
	for _, alloc := range root.Find("memref.alloc") {
		uses := usesOfAll(alloc.Result(0))
		aliases := aliasesOf(alloc.Result(0))
		for place := alloc; ; {
			covers := func(block *payload.Block) bool { return dominatesBlock(&dominance, place.Block(), block) }
			if !slices.ContainsFunc(aliases[1:], func(v *payload.Value) bool { return !covers(v.Block()) }) || slices.ContainsFunc(uses, frees) {
				break
			}
			if place = placeAbove(&dominance, place.Block()); place == nil ||
				slices.ContainsFunc(alloc.Operands(), func(size *payload.Value) bool { return !dominance.Dominates(size, place) }) {
				break
			}
			rw.Move(alloc, payload.Before(place))
		}
	}
}

func dominatesBlock(dominance *payload.Dominance, outer, inner *payload.Block) bool {
	for inner != nil && inner.Region() != outer.Region() {
		inner = inner.Parent().Block()
	}
	return inner != nil && (inner == outer || dominance.BlockDominates(outer, inner))
}

// placeAbove is the last op that must run before a block does, unless the block may repeat without it.
func placeAbove(dominance *payload.Dominance, block *payload.Block) *payload.Op {
	if block == block.Region().Entry() {
		if parent := block.Parent(); isStructuredControl(parent) && !greedy.IsLoop(parent) {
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
		elem, lanes = elem.Elem(), elem.NumElements()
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
		t := alloc.Result(0).Type()
		size, small := byteSize(t)
		small = small && size <= mostBytes
		if !t.IsStatic() {
			small = t.Rank() <= highestRank && !slices.ContainsFunc(alloc.Operands(), func(v *payload.Value) bool { return v.DefinedBy("memref.rank") == nil })
		}
		scope := alloc.Parent()
		for isStructuredControl(scope) && !scope.Has(payload.AllocationScope) && !greedy.IsLoop(scope) {
			scope = scope.Parent()
		}
		if small && scope != nil && scope.Has(payload.AllocationScope) && !slices.ContainsFunc(usesOfAll(alloc.Result(0)), func(use *payload.Use) bool {
			user := use.Owner()
			return frees(use) || isStored(use) || user.Has(payload.Terminator) && len(user.Successors()) == 0 && user.Parent() == scope
		}) {
			moveToStack(rw, alloc)
		}
	}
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
		for _, use := range usesOfAll(buffer) {
			switch user := dealloc.Block().AncestorOf(use.Owner()); {
			case user == nil || isStored(use):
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
	if module == nil || alloca.NumOperands() > 0 {
		return nil, nil, fmt.Errorf("a global needs a module and a static type, and this is a %v", t)
	}
	var symbols payload.Symbols
	name := "alloca"
	for n := 0; symbols.In(module, name) != nil; n++ {
		name = "alloca_" + strconv.Itoa(n)
	}
	global = rw.At(payload.AtEnd(module.Body())).Create("memref.global", payload.Spec{Attrs: []payload.NamedAttr{
		{Name: "sym_name", Value: payload.StringAttr(name)}, {Name: "sym_visibility", Value: payload.StringAttr("private")},
		{Name: "type", Value: t}, {Name: "alignment", Value: alloca.Attr("alignment")},
	}})
	get = memref.GetGlobal(rw.At(payload.Before(alloca)), name, t).Op()
	rw.ReplaceOp(alloca, get)
	return get, global, nil
}
