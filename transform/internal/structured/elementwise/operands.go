package elementwise

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

var scalarPatterns = []*payload.Pattern{
	{Name: "read-fill-as-scalar", Root: linalg.GenericName, Rewrite: readFillsAsScalars},
	{Name: "read-splat-as-scalar", Root: linalg.GenericName, Rewrite: readSplatAsScalar},
}

var operandPatterns = []*payload.Pattern{
	scalarPatterns[0], scalarPatterns[1],
	{Name: "empty-unread-inits", Root: linalg.GenericName, Rewrite: emptyUnreadInits},
}

// UnusedPatterns remove the operands and results of a linalg.generic that are unused or repeated.
var UnusedPatterns = []*payload.Pattern{
	{Name: "prune-operands", Root: linalg.GenericName, Rewrite: pruning(true)},
	{Name: "drop-unused-accumulation", Root: linalg.GenericName, Rewrite: dropUnusedAccumulation},
}

// UnusedInputPatterns remove the inputs of a linalg.generic that are unused, or repeat another operand.
var UnusedInputPatterns = []*payload.Pattern{
	{Name: "prune-inputs", Root: linalg.GenericName, Rewrite: pruning(false)},
	{Name: "read-init-for-input", Root: linalg.GenericName, Rewrite: readInitForInput},
}

// InlineScalars is the pattern that reads, in the body, each input that is the same in every iteration.
var InlineScalars = payload.Pattern{Name: "inline-scalar-operands", Root: linalg.GenericName, Rewrite: inlineScalars}

func inlineScalars(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	dropped := make([]bool, s.NumOperands())
	b := rw.At(payload.AtStart(s.Body()))
	for i, m := range s.Maps()[:s.NumInputs()] {
		if !s.OnTensors() || slices.ContainsFunc(m.Results(), func(index *payload.AffineExpr) bool { return !index.IsSymbolic() }) {
			continue
		}
		scalar := s.Operand(i)
		if scalar.Type().IsTensor() {
			scalar = tensor.Extract(b, scalar, b.IndexValues(affine.ApplyMap(b, payload.MapOf(0, 0, m.Results()...)))...)
		}
		rw.ReplaceUses(s.Arg(i), scalar)
		dropped[i] = true
	}
	if !slices.Contains(dropped, true) {
		return payload.NoMatch("no input is a scalar")
	}
	rw.SetAttr(op, "library_call", nil) // The function that it names takes the former operands.
	withoutOperands(rw, s, dropped, nil)
	return nil
}

// withoutOperands rebuilds an op without the marked operands, whose arguments only the terminator may use.
// same gives, for a dropped init with a used result, the position of the init that equals it.
func withoutOperands(rw *payload.Rewriter, s linalg.Structured, dropped []bool, same map[int]int) linalg.Structured {
	nest := s.Nest()
	inputs := s.NumInputs()
	body := s.Body()
	nest.Inputs = shaped.Kept(nest.Inputs, dropped)
	nest.Inits = shaped.Kept(nest.Inits, dropped[inputs:])
	nest.Maps = shaped.Kept(nest.Maps, dropped)
	nest.Attrs = s.Attrs()
	rw.SetOperands(body.Last(), shaped.Kept(body.Last().Operands(), dropped[inputs:]))
	for i, gone := range slices.Backward(dropped) {
		if gone {
			rw.EraseArg(body, i)
		}
	}
	rw.InsertBefore(s.Op)
	pruned := nest.BuildWith(rw.Builder, rw.TakeRegion(s.Region(0)))
	if pruned.NumResults() == s.NumResults() {
		rw.ReplaceOp(s.Op, pruned.Op)
		return pruned
	}
	results := shaped.Restored(pruned.Results(), dropped[inputs:], nil)
	for repeat, first := range same {
		results[repeat-inputs] = results[first-inputs]
	}
	rw.Replace(s.Op, results...)
	return pruned
}

func pruning(inits bool) func(*payload.Rewriter, *payload.Op) error {
	return func(rw *payload.Rewriter, op *payload.Op) error {
		if _, changed := prune(rw, linalg.Structured{Op: op}, inits); !changed {
			return payload.NoMatch("every operand is needed")
		}
		return nil
	}
}

// prune drops unused and repeated inputs and, if asked, inits, as long as every loop keeps its extent.
func prune(rw *payload.Rewriter, s linalg.Structured, inits bool) (linalg.Structured, bool) {
	type access struct {
		operand, yielded *payload.Value
		m                *payload.AffineMap
	}
	maps := s.Maps()
	inputs := s.NumInputs()
	loops := s.NumLoops()
	dropped := make([]bool, len(maps))
	seen := map[access]int{}
	same := map[int]int{}
	for i, m := range maps {
		key := access{operand: s.Operand(i), m: m}
		unused := !s.Reads(i)
		if i >= inputs {
			if !inits || !s.OnTensors() {
				break
			}
			key.yielded = s.Yielded(i - inputs)
			unused = !s.Result(i-inputs).IsUsed() && (unused || s.Arg(i).OnlyUse() == s.Body().Last().Use(i-inputs))
		}
		dropped[i] = unused
		if unused && giveExtents(shaped.Kept(maps, dropped), loops) {
			continue
		}
		first, repeats := seen[key]
		dropped[i] = repeats && (i < inputs || !s.Reads(i))
		switch {
		case !dropped[i]:
			seen[key] = i
		case i < inputs:
			rw.ReplaceUses(s.Arg(i), s.Arg(first))
		default:
			same[i] = first
		}
	}
	if !slices.Contains(dropped, true) {
		return s, false
	}
	return withoutOperands(rw, s, dropped, same), true
}

func dropUnusedAccumulation(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	for i, result := range op.Results() {
		if combiner, _ := s.Combiner(i); combiner != nil && !result.IsUsed() {
			rw.Replace(combiner, s.Arg(s.NumInputs()+i))
			return nil
		}
	}
	return payload.NoMatch("no unused result is accumulated")
}

func readInitForInput(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	maps := s.Maps()
	for i := range s.NumInputs() {
		for j := len(maps) - 1; j >= s.NumInputs() && s.Reads(i); j-- {
			if s.Operand(i) == s.Operand(j) && maps[i] == maps[j] && maps[j].IsPermutation() {
				rw.ReplaceUses(s.Arg(i), s.Arg(j))
				return nil
			}
		}
	}
	return payload.NoMatch("no input is also an init")
}

func readFillsAsScalars(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	var err error = payload.NoMatch("it reads no fill")
	for i, input := range s.Inputs() {
		if fill := input.DefinedBy(linalg.FillName); fill != nil && s.Reads(i) {
			rw.ReplaceUses(s.Arg(i), fill.Operand(0))
			err = nil
		}
	}
	return err
}

func readSplatAsScalar(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	for i, input := range s.Inputs() {
		value := input.Constant()
		elem := linalg.ElemOf(input)
		if splat, ok := value.(payload.DenseAttr); ok && splat.IsSplat() {
			value = splat.At(0)
		}
		if !s.OnTensors() || payload.TypeOfAttr(value) != elem || !elem.IsIntOrIndex() && !elem.IsFloat() {
			continue
		}
		dropped := make([]bool, s.NumOperands())
		dropped[i] = true
		if giveExtents(shaped.Kept(s.Maps(), dropped), s.NumLoops()) {
			rw.ReplaceUses(s.Arg(i), rw.Constant(value))
			withoutOperands(rw, s, dropped, nil)
			return nil
		}
	}
	return payload.NoMatch("no input is a constant of one value that it can do without")
}

// emptyUnreadInits frees an op from what gave an init that it overwrites unread.
func emptyUnreadInits(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	var err error = payload.NoMatch("it has no unread init but empty ones")
	for i := range op.NumResults() {
		init := s.Init(i)
		position := s.NumInputs() + i
		if !s.Reads(position) && init.DefinedBy("tensor.empty") == nil &&
			init.Type().Encoding() == nil && s.InitMap(i).IsProjectedPermutation() {
			rw.SetOperand(op, position, tensor.Empty(rw.Builder, shaped.Sizes(rw.Builder, init), init.Type().Elem()))
			err = nil
		}
	}
	return err
}

// transposeConstant: transpose(constant) => constant
func (allows Control) transposeConstant(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	if !s.Forwards() || !s.OnTensors() || s.HasDynamicShape() {
		return payload.NoMatch("it does not only move the elements of a static tensor")
	}
	source, ok := s.Operand(0).Constant().(payload.DenseAttr)
	maps := s.Maps()
	t := s.Result(0).Type()
	if !ok || !maps[0].IsPermutation() || !maps[1].IsPermutation() || !allows(op.Use(0)) {
		return payload.NoMatch("it does not transpose a constant with one use")
	}
	if source.IsSplat() {
		rw.Replace(op, rw.Constant(source.Reshape(t)))
		return nil
	}
	size := int64(payload.ElemBytes(t.Elem()))
	// In source, for each dimension of the result.
	strides := make([]int64, t.Rank())
	stride := size
	dims, _ := maps[0].Compose(maps[1].Inverse()).Projection()
	for _, dim := range slices.Backward(dims) {
		strides[dim] = stride
		stride = stride * t.Dim(dim)
	}
	var raw strings.Builder
	for position := range t.NumElements() {
		offset := int64(0)
		for dim, extent := range slices.Backward(t.Shape()) {
			offset = offset + position%extent*strides[dim]
			position = position / extent
		}
		raw.WriteString(source.Bytes()[offset : offset+size])
	}
	rw.Replace(op, rw.Constant(payload.DenseFromBytes(t, raw.String())))
	return nil
}
