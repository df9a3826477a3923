// Package elementwise merges structured ops with the elementwise ops, reshapes, fills and constants
// around them, so that intermediate tensors are never stored.
package elementwise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
)

// Control says whether the op that gives an operand may be merged into the op that uses it.
type Control func(use *payload.Use) bool

// SingleUse allows the producers that have no other use, so that nothing is computed twice.
func SingleUse(use *payload.Use) bool {
	for _, result := range use.Value().Op().Results() {
		if result.IsUsed() && result.OnlyUse() != use {
			return false
		}
	}
	return true
}

// All fuses every linalg.generic in root with its single-use producers.
func All(rw *payload.Rewriter, root *payload.Op) error {
	control := Control(SingleUse)
	patterns := greedy.NewSet(
		control.fusionPatterns([]string{linalg.GenericName}), operandPatterns, UnusedPatterns,
		control.reshapePatterns(), canon.OfOtherDialects("affine.apply", "tensor.expand_shape", "tensor.collapse_shape"),
		canon.GenericPatterns(),
		[]*payload.Pattern{{Name: "transpose-constant", Roots: linalg.StructuredNames(), Rewrite: control.transposeConstant}})
	_, err := greedy.Apply(rw, root, patterns, greedy.Config{TopDown: true})
	return err
}

// fusionPatterns fuse producers into consumers, where both have one of the names.
func (allows Control) fusionPatterns(names []string) []*payload.Pattern {
	return []*payload.Pattern{{Name: "fuse-elementwise", Roots: names, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		consumer := linalg.Structured{Op: op}
		for i, input := range consumer.Inputs() {
			if input.DefinedBy(names...) == nil || !allows(op.Use(i)) {
				continue
			}
			if f, ok := planFusion(consumer, i); ok {
				f.apply(rw)
				return nil
			}
		}
		return payload.NoMatch("no input comes from an elementwise op that may be fused")
	}}}
}

// fusion is the plan for computing an input of a structured op in its body. The producer writes each element
// in one iteration, so inverting its output map tells which iteration the consumer needs. The producer's inputs become
// the consumer's, indexed through that inverse.
//
//	t[i, j] = f(x[j, i]); y[i, j] = g(t[i, j]) => y[i, j] = g(f(x[j, i]))
type fusion struct {
	producer, consumer linalg.Structured
	input              int
	loops              *payload.AffineMap // From the consumer's loops to the producer's.
	kept               []bool             // The producer's inits that the fused op has too.
	nest               linalg.Nest
}

// giveExtents reports whether every loop is, by itself, an index in one of the maps.
func giveExtents(maps []*payload.AffineMap, loops int) bool {
	for loop := range loops {
		if !slices.ContainsFunc(maps, func(m *payload.AffineMap) bool { return m.ResultOfDim(loop) >= 0 }) {
			return false
		}
	}
	return true
}

func planFusion(consumer linalg.Structured, input int) (fusion, bool) {
	fused := consumer.Operand(input)
	producer := linalg.Structured{Op: fused.Op()}
	written := producer.InitMap(fused.Index())
	if !producer.OnTensors() || !producer.IsAllParallel() || !written.IsPermutation() {
		return fusion{}, false
	}
	own := consumer.Nest()
	f := fusion{producer: producer, consumer: consumer, input: input,
		loops: written.Inverse().Compose(own.Maps[input]), kept: make([]bool, producer.NumInits())}
	if !f.mayMoveBody() {
		return f, false
	}
	maps := producer.Maps()
	inputs := producer.NumInputs()
	for i, m := range maps {
		maps[i] = m.Compose(f.loops)
	}
	f.nest = linalg.Nest{
		Inputs: slices.Replace(own.Inputs, input, input+1, producer.Inputs()...),
		Maps:   slices.Replace(own.Maps, input, input+1, maps[:inputs]...), Loops: own.Loops,
	}
	for i, init := range producer.Inits() {
		if !producer.Reads(inputs+i) && giveExtents(f.nest.Maps, len(own.Loops)) {
			continue
		}
		// An init that the fused op would visit more than once cannot be updated in place.
		if producer.Reads(inputs+i) && !maps[inputs+i].IsPermutation() || !consumer.IsAllParallel() {
			return f, false
		}
		f.nest.Maps = slices.Insert(f.nest.Maps, len(f.nest.Inputs)+len(f.nest.Inits), maps[inputs+i])
		f.kept[i] = true
		f.nest.Inits = append(f.nest.Inits, init)
	}
	f.nest.Inits = append(f.nest.Inits, own.Inits...)
	return f, giveExtents(f.nest.Maps, len(own.Loops))
}

// mayMoveBody reports whether the producer's body may run in the consumer. One that has effects
// must still run once per element, and pass no other op that has any.
func (f fusion) mayMoveBody() bool {
	// The cheap case comes first, since the producer's body grows with each op of a chain.
	adjacent := f.loops.IsPermutation() && SingleUse(f.consumer.Use(f.input)) && f.followsWithoutEffects()
	return adjacent || f.producer.Access() == 0 || !slices.ContainsFunc(f.producer.Body().BodyOps(), hasEffects)
}

// followsWithoutEffects reports whether the consumer comes after the producer in its block, and nothing between them has effects.
func (f fusion) followsWithoutEffects() bool {
	if f.producer.Block() != f.consumer.Block() {
		return false
	}
	between := f.producer.Next()
	for between != f.consumer.Op && !hasEffects(between) {
		between = between.Next()
	}
	return between == f.consumer.Op
}

func hasEffects(op *payload.Op) bool { return op.Access() != 0 && op.Dialect() != "complex" }

// apply grows the producer's body by the consumer's, so that fusing a long chain takes linear time.
func (f fusion) apply(rw *payload.Rewriter) {
	use := f.consumer.Use(f.input)
	result := use.Value().Index()
	dies := SingleUse(use)
	var region *payload.Region
	if dies {
		region = rw.TakeRegion(f.producer.Region(0))
	} else {
		region = rw.CloneRegion(f.producer.Region(0), nil)
	}
	body := region.Entry()
	inputs := f.producer.NumInputs()
	if !f.loops.IsIdentity() {
		linalg.SubstituteIndices(rw, body, f.loops)
	}
	yielded := body.Last().Operands()
	rw.Erase(body.Last())
	var results []*payload.Value
	for i, kept := range slices.Backward(f.kept) {
		if kept {
			results = slices.Insert(results, 0, yielded[i])
		} else {
			rw.EraseArg(body, inputs+i)
		}
	}
	args := f.consumer.Body().Args()
	for i, arg := range args {
		switch {
		case i < f.input:
			args[i] = rw.InsertArg(body, i, arg.Type())
		case i == f.input:
			args[i] = yielded[result]
		case i < f.consumer.NumInputs():
			args[i] = rw.InsertArg(body, i-1+inputs, arg.Type())
		default:
			args[i] = rw.AddArg(body, arg.Type())
		}
	}
	own := rw.InlineBody(f.consumer.Body(), payload.AtEnd(body), args...)
	linalg.Yield(rw.At(payload.AtEnd(body)), slices.Concat(results, own)...)
	fused := f.nest.BuildWith(rw.Builder, region)
	rw.Replace(f.consumer.Op, fused.Results()[len(results):]...)
	if dies {
		rw.Erase(f.producer.Op)
	}
}
