// Package layers gives each loop nest of a long function a function of its own, and lets equal nests share one.
//
// A compiler's time grows faster than the length of a function, and a model repeats a few layers many times. So each
// outermost loop without results moves into a function of the values that it uses. Two such functions are the same if
// their ops, attributes and types are, and their values are used in the same places:
//
//	scf.forall { A(%x, %w0) }  =>  func.call @f_layer0(%x, %w0)
//	scf.forall { A(%y, %w1) }      func.call @f_layer0(%y, %w1)
package layers

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/loop/closure"
)

// Options adjusts Outline.
type Options struct {
	// Least is how many nests a function must have.
	Least int64
	// Deep is how many outermost loops, in all functions together, make a module deep. Each of its nests is outlined, since a
	// compiler would inline short functions into one long one; and so are the closed runs between the nests.
	Deep int64
	// Merge lets equal nests share a function, which then has the locations of the first.
	Merge bool
}

// Outline outlines the layers of each function in root.
func Outline(rw *payload.Rewriter, root *payload.Op, options Options) {
	o := outliner{rw: rw, merge: options.Merge, defined: map[identity]string{}}
	hosts := slices.DeleteFunc(root.Find("func.func"), func(f *payload.Op) bool { return f.Body() == nil || fn.IsOutlined(f) })
	loops := 0
	for _, host := range hosts {
		loops += len(outermostLoops(host))
	}
	isDeep := int64(loops) >= options.Deep
	for _, host := range hosts {
		nests := slices.DeleteFunc(outermostLoops(host), func(loop *payload.Op) bool { return loop.NumResults() > 0 })
		if !isDeep && int64(len(nests)) < options.Least {
			continue
		}
		for _, nest := range nests {
			o.outline(host, []*payload.Op{nest})
		}
		eraseUnused(rw, host.Body())
		if isDeep {
			for _, run := range closedRuns(host.Body()) {
				o.outline(host, run)
			}
			eraseUnused(rw, host.Body())
		}
	}
}

func outermostLoops(function *payload.Op) []*payload.Op {
	return slices.DeleteFunc(function.Body().BodyOps(), func(op *payload.Op) bool { return !trait.IsLoop(op) })
}

type identity struct {
	table  *payload.Op
	digest [sha256.Size]byte
}

type outliner struct {
	rw      *payload.Rewriter
	merge   bool
	namer   closure.Namer
	defined map[identity]string
}

// outline replaces ops of host's body, whose results no others use, by a call in the place of the last.
func (o *outliner) outline(host *payload.Op, ops []*payload.Op) {
	last := ops[len(ops)-1]
	o.rw.InsertBefore(last)
	layer := enclose(o.rw, ops)
	id := identity{host.SymbolTable(), digestOf(layer.Body)}
	if o.merge && o.defined[id] != "" {
		layer.Discard()
	} else {
		o.defined[id] = o.namer.Next(host, "layer")
		layer.Define(host, o.defined[id], fn.LayerAttr)
	}
	layer.Call(o.rw.At(payload.Before(last)), o.defined[id])
	for _, op := range slices.Backward(ops) {
		o.rw.Erase(op)
	}
}

// enclose copies ops into a closure, with the small buffers that only they use, so that those can be on its stack.
func enclose(rw *payload.Rewriter, ops []*payload.Op) *closure.Closure {
	body := ops[0].Block()
	enclosed := map[*payload.Op]bool{}
	for _, op := range ops {
		enclosed[op] = true
	}
	isPrivate := func(buffer *payload.Value) bool {
		for use := range buffer.Uses() {
			if user := use.Owner(); !enclosed[body.AncestorOf(user)] || enclosed[user] && trait.IsLoop(user) {
				return false
			}
		}
		return true
	}
	layer := closure.New(rw)
	for _, op := range ops {
		for _, v := range append(op.Operands(), scf.Captured(op)...) {
			if layer.Mapping[v] == nil && isSmallAllocation(v) && isPrivate(v) {
				layer.Mapping[v] = layer.Builder().Clone(v.Op(), nil).Result(0)
			}
			layer.Capture(v)
		}
		layer.Builder().Clone(op, layer.Mapping)
	}
	return layer
}

func isSmallAllocation(v *payload.Value) bool {
	const mostElements = 8 << 10
	return memref.IsAllocation(v) && v.Op().NumOperands() == 0 && v.Type().NumElements() <= mostElements
}

func eraseUnused(rw *payload.Rewriter, block *payload.Block) {
	for _, op := range slices.Backward(block.BodyOps()) {
		if len(op.Regions()) == 0 && op.IsDead() {
			rw.Erase(op)
		}
	}
}

// digestOf identifies the code of a block that uses no value from outside.
func digestOf(body *payload.Block) [sha256.Size]byte {
	var text []byte
	numbers := map[any]int{} // Values and blocks, in the order that they are first met.
	mention := func(thing any) {
		if numbers[thing] == 0 {
			numbers[thing] = len(numbers) + 1
		}
		text = fmt.Append(text, numbers[thing], ",")
	}
	define := func(values []*payload.Value) {
		for _, v := range values {
			mention(v)
			text = fmt.Append(text, v.Type(), ";")
		}
	}
	var write func(block *payload.Block)
	write = func(block *payload.Block) {
		mention(block)
		define(block.Args())
		for op := range block.Ops() {
			text = fmt.Appendf(text, "\n%s %q", op.Name(), fmt.Sprint(op.Attrs()))
			if op.Is("cf.assert", "ub.unreachable") { // Their failures say where they are.
				text = fmt.Append(text, op.Loc())
			}
			for _, group := range op.Groups() {
				for _, v := range group {
					mention(v)
				}
				text = append(text, '|')
			}
			for _, successor := range op.Successors() {
				mention(successor)
			}
			define(op.Results())
			for _, region := range op.Regions() {
				for _, inner := range region.Blocks() {
					write(inner)
				}
				text = append(text, '}')
			}
		}
	}
	write(body)
	return sha256.Sum256(text)
}
