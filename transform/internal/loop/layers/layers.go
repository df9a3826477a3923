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
	// Merge lets equal nests share a function, which then has the locations of the first.
	Merge bool
}

// Outline outlines the layers of each function in root.
func Outline(rw *payload.Rewriter, root *payload.Op, options Options) {
	type identity struct {
		table  *payload.Op
		digest [sha256.Size]byte
	}
	var namer closure.Namer
	defined := map[identity]string{}
	for _, host := range root.Find("func.func") {
		if host.Body() == nil || fn.IsOutlined(host) {
			continue
		}
		nests := slices.DeleteFunc(host.Body().BodyOps(), func(op *payload.Op) bool { return !trait.IsLoop(op) || op.NumResults() > 0 })
		if int64(len(nests)) < options.Least {
			continue
		}
		for _, nest := range nests {
			rw.InsertBefore(nest)
			layer := enclose(rw, nest)
			id := identity{host.SymbolTable(), digestOf(layer.Body)}
			if options.Merge && defined[id] != "" {
				layer.Discard()
			} else {
				defined[id] = namer.Next(host, "layer")
				layer.Define(host, defined[id], fn.LayerAttr)
			}
			layer.Call(rw.At(payload.Before(nest)), defined[id])
			rw.Erase(nest)
		}
		eraseUnused(rw, host.Body())
	}
}

// enclose copies a nest into a closure, with the small buffers that only it uses, so that those can be on its stack.
func enclose(rw *payload.Rewriter, nest *payload.Op) *closure.Closure {
	layer := closure.New(rw)
	isOutside := func(user *payload.Op) bool { return user == nest || !nest.Contains(user) }
	for _, v := range append(nest.Operands(), scf.Captured(nest)...) {
		if isSmallAllocation(v) && !slices.ContainsFunc(v.Users(), isOutside) {
			layer.Mapping[v] = layer.Builder().Clone(v.Op(), nil).Result(0)
		}
		layer.Capture(v)
	}
	layer.Builder().Clone(nest, layer.Mapping)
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
