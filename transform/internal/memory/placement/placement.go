// Package placement decides where each buffer lives, and where it is freed.
//
// A buffer that stays in its block goes on the stack if a bound on its size is small and the function's frame has room.
// Otherwise it goes on the heap, and is freed at the end of the block. One that leaves its block goes on the heap, and
// ownership.go finds where it dies. No signature changes and nothing is copied, so, unlike the ownership-based
// deallocation, this takes any program, also one that frees some buffers itself or returns its arguments.
//
// Three kinds of buffer are left as they are: those that a function returns, which are its caller's; those that leave
// their block and that the program may free or store itself; and those that pass between the blocks of one region.
package placement

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Limits bound the bytes on the stack: of one buffer, and of all in one function.
type Limits struct{ Buffer, Frame int64 }

// local is a buffer that stays in its block, with the deallocations that the program has for it.
type local struct {
	buffer   *payload.Value
	deallocs []*payload.Op
}

// plan is what is to be done in one function.
type plan struct {
	function *payload.Op
	locals   []local
	// escaping holds the buffers that leave their block, and carriers the ops that pass one on.
	escaping map[*payload.Value]bool
	carriers map[*payload.Op]bool
	// harmless holds the callees' parameters that are known not to be disposed of.
	harmless map[*payload.Value]bool
}

// Place places the buffers of every function in root.
func Place(rw *payload.Rewriter, root *payload.Op, limits Limits) {
	var symbols payload.Symbols
	var plans []*plan
	// All functions are read first, since a deallocation that is added would pass for the program's own.
	for _, function := range root.Find("func.func") {
		if function.Body() != nil {
			plans = append(plans, planFor(rw, function, &symbols))
		}
	}
	deepestLayer := int64(0) // Layers stand before the function that calls them, and share its limit.
	for _, p := range plans {
		stack := frame{limits: limits}
		if !fn.IsOutlined(p.function) {
			stack.used = deepestLayer
			deepestLayer = 0
		}
		for _, l := range p.locals {
			stack.place(rw, l)
		}
		if p.function.HasAttr(fn.LayerAttr) {
			deepestLayer = max(deepestLayer, stack.used)
		}
		if len(p.escaping) > 0 {
			p.releaseIn(rw, p.function)
		}
	}
}

func planFor(rw *payload.Rewriter, function *payload.Op, symbols *payload.Symbols) *plan {
	p := &plan{function: function, escaping: map[*payload.Value]bool{}, carriers: map[*payload.Op]bool{}, harmless: map[*payload.Value]bool{}}
	for _, op := range function.Find("memref.alloc", "memref.alloca", "func.call") {
		if op.Is("func.call") && !returnsNewBuffers(symbols.Resolve(op, op.Attr("callee"))) {
			continue
		}
		for _, buffer := range op.Results() {
			if buffer.Type().IsMemRef() {
				p.add(rw, buffer, symbols)
			}
		}
	}
	return p
}

func (p *plan) add(rw *payload.Rewriter, buffer *payload.Value, symbols *payload.Symbols) {
	uses := alias.Uses(buffer)
	leaves := slices.ContainsFunc(uses, func(use *payload.Use) bool {
		user := buffer.Block().AncestorOf(use.Owner())
		return user == nil || user.Has(payload.Terminator) || alias.IsStored(use)
	})
	var deallocs []*payload.Op
	freedElsewhere := false
	for _, use := range uses {
		if use.Owner().Is("memref.dealloc") && alias.Base(use.Value()) == buffer {
			deallocs = append(deallocs, use.Owner())
		} else if mayDispose(use, symbols, p.harmless) {
			freedElsewhere = true
			clear(p.harmless) // The search has left there the parameters that led to the disposal.
		}
	}
	onStack := buffer.DefinedBy("memref.alloca") != nil
	if !leaves {
		if onStack || !freedElsewhere {
			p.locals = append(p.locals, local{buffer, deallocs})
		}
		return
	}
	if onStack {
		buffer = reallocate(rw, buffer.Op(), "memref.alloc")
	}
	if freedElsewhere || deallocs != nil || slices.ContainsFunc(uses, movesPointer) {
		return
	}
	p.escaping[buffer] = true
	for _, v := range alias.Aliases(buffer) {
		if owner := v.Owner(); trait.Forwards(owner) && owner.Contains(buffer.Op()) {
			p.carriers[owner] = true
		}
	}
}

// mayDispose reports whether a use may free its buffer, or store it for others to free, here or in a callee.
func mayDispose(use *payload.Use, symbols *payload.Symbols, visited map[*payload.Value]bool) bool {
	op := use.Owner()
	if !op.Is("func.call") {
		return alias.Frees(use) || alias.IsStored(use)
	}
	body := symbols.Resolve(op, op.Attr("callee")).Body()
	if body == nil || visited[body.Arg(use.Index())] {
		return false
	}
	parameter := body.Arg(use.Index())
	visited[parameter] = true
	return slices.ContainsFunc(alias.Uses(parameter), func(inner *payload.Use) bool { return mayDispose(inner, symbols, visited) })
}

// movesPointer reports whether a use makes a view that cannot be told from another buffer by its pointer.
func movesPointer(use *payload.Use) bool { return use.Owner().Is("memref.view") }

// returnsNewBuffers reports whether each memref that a function returns is an allocation of its own.
func returnsNewBuffers(function *payload.Op) bool {
	if function == nil || function.Body() == nil {
		return false
	}
	for _, exit := range (fn.Func{Op: function}).Returns() {
		seen := map[*payload.Value]bool{}
		for _, v := range memrefs(exit.Operands()) {
			base := alias.Base(v)
			if base.DefinedBy("memref.alloc") == nil || seen[base] || slices.ContainsFunc(alias.Uses(base), movesPointer) {
				return false
			}
			seen[base] = true
		}
	}
	return true
}

func memrefs(values []*payload.Value) []*payload.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *payload.Value) bool { return !v.Type().IsMemRef() })
}

// reallocate replaces an allocation by one of the other kind.
func reallocate(rw *payload.Rewriter, op *payload.Op, name string) *payload.Value {
	rw.InsertBefore(op)
	return rw.ReplaceWithNew(op, name, op.Spec()).Result(0)
}

// place puts a local buffer on the stack, or else sees that its block frees it.
func (f *frame) place(rw *payload.Rewriter, l local) {
	buffer := l.buffer
	onStack := memref.IsAllocation(buffer) && f.reserve(buffer)
	if !onStack && len(l.deallocs) == 1 && l.deallocs[0].Block() == buffer.Block() {
		rw.SetOperand(l.deallocs[0], 0, buffer)
		return
	}
	for _, dealloc := range l.deallocs {
		rw.Erase(dealloc)
	}
	if onStack {
		moveToStack(rw, buffer.Op())
		return
	}
	if buffer.DefinedBy("memref.alloca") != nil {
		buffer = reallocate(rw, buffer.Op(), "memref.alloc")
	}
	rw.InsertBefore(buffer.Op())
	memref.Dealloc(rw.At(payload.Before(buffer.Block().Last())), buffer)
}
