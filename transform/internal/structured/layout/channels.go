// Package layout chooses how the tensors between the ops of a graph lie in memory.
package layout

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
)

// ChannelsLast has convolutions read and write images whose channels are contiguous, and carries that layout on
// through the pads, slices, concatenations, poolings and elementwise ops that follow them.
//
// The ops of a block are visited in order. Each one that is moved gets permuted operands and maps, so it computes the same
// elements, and a transpose gives its users the old layout. A user that is moved too reads from before that transpose,
// so transposes remain only where the layout begins and ends.
//
//	conv(relu(conv(x)))  =>  transpose(conv'(relu'(conv'(transpose(x)))))
func ChannelsLast(rw *payload.Rewriter, convolutions []*payload.Op) {
	m := mover{rw: rw, seeds: map[*payload.Op]bool{}, moved: map[*payload.Value]image{}}
	var blocks []*payload.Block
	for _, op := range convolutions {
		m.seeds[op] = true
		if !slices.Contains(blocks, op.Block()) {
			blocks = append(blocks, op.Block())
		}
	}
	for _, block := range blocks {
		for _, op := range block.BodyOps() {
			if s, ok := linalg.AsStructured(op); ok {
				m.visit(s)
			} else if slice, ok := payload.As[tensor.ExtractSliceOp](op); ok {
				m.visitSlice(slice)
			} else if op.Is("tensor.concat") {
				m.visitConcat(op)
			}
		}
	}
	fusion.EraseUnused(rw, m.leftovers)
}

// image is a tensor in the new layout.
type image struct {
	*payload.Value
	channel int // Where its last dimension was.
}

type mover struct {
	rw        *payload.Rewriter
	seeds     map[*payload.Op]bool
	moved     map[*payload.Value]image // By the tensor in the old layout.
	leftovers []*payload.Op            // They may have no use in the end.
}

// withLast is the permutation that moves one dimension to the end.
func withLast(rank, dim int) []int64 {
	return append(slices.Delete(lists.Iota(0, rank), dim, dim+1), int64(dim))
}

func constantPad(v *payload.Value) (tensor.PadOp, bool) {
	pad, ok := payload.As[tensor.PadOp](v.Op())
	return pad, ok && pad.ConstantValue() != nil
}

// channelOf is the channel dimension of a tensor that has the new layout already, but for a pad; or -1.
func (m *mover) channelOf(v *payload.Value) int {
	if pad, ok := constantPad(v); ok {
		return m.channelOf(pad.Source())
	}
	if found, ok := m.moved[v]; ok {
		return found.channel
	}
	return -1
}

// inLayout gives a tensor with one dimension moved to the end.
func (m *mover) inLayout(v *payload.Value, channel int) *payload.Value {
	rank := v.Type().Rank()
	if channel == rank-1 {
		return v
	}
	if found, ok := m.moved[v]; ok && found.channel == channel {
		return found.Value
	}
	b := m.rw.Builder
	order := withLast(rank, channel)
	m.leftovers = append(m.leftovers, v.Op())
	if pad, ok := constantPad(v); ok {
		padding := tensor.Padding{Low: lists.Pick(pad.Low(), order), High: lists.Pick(pad.High(), order)}
		t := v.Type().WithShape(lists.Pick(v.Type().Shape(), order))
		return tensor.Pad(b, m.inLayout(pad.Source(), channel), t, padding, pad.OuterValue(b))
	}
	if fill := v.DefinedBy(linalg.FillName); fill != nil {
		return linalg.Fill(b, fill.Operand(0), emptyInLayout(b, v, order)).Result(0)
	}
	return emit.Transposed(b, v, order).Result(0)
}

func emptyInLayout(b *payload.Builder, like *payload.Value, order []int64) *payload.Value {
	return tensor.Empty(b, lists.Pick(shaped.Sizes(b, like), order), like.Type().Elem())
}

// channels finds the loop over the channels of an op's result, and the channel dimension of each input that is to have the
// new layout, or -1. The loop is -1 if the op stays as it is.
func (m *mover) channels(s linalg.Structured) (loop int, dims []int) {
	maps := s.Maps()
	loop = -1
	for i, input := range s.Inputs() {
		dims = append(dims, m.channelOf(input))
		if dims[i] < 0 {
			continue
		}
		if own, direct := maps[i].Result(dims[i]).Dim(); direct && s.InitMap(0).ResultOfDim(own) >= 0 {
			loop = own
		}
	}
	if !m.seeds[s.Op] {
		return loop, dims
	}
	convolution, _ := s.ConvolutionDims()
	produced := slices.Concat(convolution.Depth, convolution.OutputChannel)
	consumed := slices.Concat(convolution.Depth, convolution.InputChannel)
	if len(produced) == 0 || len(consumed) == 0 {
		return loop, dims
	}
	dims[0] = maps[0].ResultOfDim(consumed[len(consumed)-1])
	return produced[len(produced)-1], dims
}

func (m *mover) visit(s linalg.Structured) {
	if s.NumResults() != 1 || !s.OnTensors() || !s.InitMap(0).IsProjectedPermutation() || slices.ContainsFunc(s.Operands(), isEncoded) {
		return
	}
	loop, dims := m.channels(s)
	if loop < 0 {
		return
	}
	channel := s.InitMap(0).ResultOfDim(loop)
	rank := s.Init(0).Type().Rank()
	if channel == rank-1 {
		return
	}
	m.rw.InsertBefore(s.Op)
	b := m.rw.Builder
	order := withLast(rank, channel)
	nest := s.Nest()
	for i, dim := range append(dims, channel) {
		if dim >= 0 {
			nest.Maps[i] = nest.Maps[i].WithResults(lists.Pick(nest.Maps[i].Results(), withLast(nest.Maps[i].NumResults(), dim))...)
		}
	}
	for i, dim := range dims {
		if dim >= 0 {
			nest.Inputs[i] = m.inLayout(s.Operand(i), dim)
		}
	}
	if s.Reads(s.NumInputs()) || !s.IsAllParallel() {
		nest.Inits[0] = m.inLayout(s.Init(0), channel)
	} else {
		nest.Inits[0] = emptyInLayout(b, s.Init(0), order)
	}
	made := nest.BuildWith(b, m.rw.TakeRegion(s.Region(0)))
	named.PermuteLoops(m.rw, made, loopOrder(made, m.seeds[s.Op]))
	m.replace(s.Op, image{made.Result(0), channel})
}

func (m *mover) visitSlice(op tensor.ExtractSliceOp) {
	channel := m.channelOf(op.Source())
	if channel < 0 || op.IsRankReducing() {
		return
	}
	m.rw.InsertBefore(op.Op)
	order := withLast(op.Source().Type().Rank(), channel)
	old := op.Slice()
	slice := shaped.Slice{Offsets: lists.Pick(old.Offsets, order), Sizes: lists.Pick(old.Sizes, order), Strides: lists.Pick(old.Strides, order)}
	m.replace(op.Op, image{tensor.ExtractSlice(m.rw.Builder, m.inLayout(op.Source(), channel), slice), channel})
}

// visitConcat moves a concatenation if any of its inputs has the new layout.
func (m *mover) visitConcat(op *payload.Op) {
	channel := slices.Max(lists.Map(op.Operands(), m.channelOf))
	if channel < 0 || slices.ContainsFunc(slices.Concat(op.Operands(), op.Results()), isEncoded) {
		return
	}
	m.rw.InsertBefore(op)
	t := op.Result(0).Type()
	order := withLast(t.Rank(), channel)
	inputs := lists.Map(op.Operands(), func(input *payload.Value) *payload.Value { return m.inLayout(input, channel) })
	along := slices.Index(order, op.Int("dim"))
	joined := m.rw.Create(op.Name(), payload.Spec{
		Args: inputs, Results: []*payload.Type{t.WithShape(lists.Pick(t.Shape(), order))},
		Attrs: []payload.NamedAttr{emit.Attr("dim", payload.Int(payload.I64, int64(along)))},
	})
	m.replace(op, image{joined.Result(0), channel})
}

// replace gives the users of an op the old layout of an image, and notes the image for those that are moved later.
func (m *mover) replace(op *payload.Op, moved image) {
	b := m.rw.Builder
	order := withLast(moved.Type().Rank(), moved.channel)
	restored := emit.Transposed(b, moved.Value, linalg.InversePermutation(order))
	result := tensor.Cast(b, restored.Result(0), op.Result(0).Type())
	m.rw.Replace(op, result)
	m.moved[result] = moved
	m.leftovers = append(m.leftovers, result.Op())
}

func isEncoded(v *payload.Value) bool { return v.Type().Encoding() != nil }

// loopOrder follows the result, and then the reductions. A sum of products takes the input channels, which are
// contiguous, last; any other reduction keeps its order.
func loopOrder(s linalg.Structured, isConvolution bool) (order []int64) {
	written, _ := s.InitMap(0).Projection()
	var others []int
	for loop := range s.NumLoops() {
		if !slices.Contains(written, loop) {
			others = append(others, loop)
		}
	}
	if isConvolution && legality.AccumulatesInAnyOrder(s.Op).IsSafe() {
		convolution, _ := s.ConvolutionDims()
		others = slices.DeleteFunc(others, func(loop int) bool { return slices.Contains(convolution.InputChannel, loop) })
		others = append(others, convolution.InputChannel...)
	}
	for _, loop := range append(written, others...) {
		order = append(order, int64(loop))
	}
	return order
}
