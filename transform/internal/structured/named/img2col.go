package named

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// Img2Col replaces a 2-D convolution by an op that gathers each window of the image into a row or
// column, and a matrix product. It returns the gathering op, and the op that gives the final result.
//
// The loops over the pixels merge into one, and so do all the reduction loops. The copy absorbs the sums in the
// image's indices, so what is left has the maps of a product, over the same terms.
//
//	out[y, x, f] += in[y + h, x + w, c] * k[h, w, c, f] => out[yx, f] += columns[yx, hwc] * k[hwc, f]
func Img2Col(rw *payload.Rewriter, s linalg.Structured) (gather, last *payload.Op, err error) {
	depthwise := s.Is("linalg.depthwise_conv_2d_nhwc_hwc")
	if !depthwise && !s.Is("linalg.conv_2d_nhwc_hwcf", "linalg.conv_2d_nhwc_fhwc", "linalg.conv_2d_nchw_fchw") {
		return nil, nil, fmt.Errorf("img2col needs conv_2d_nhwc_hwcf, conv_2d_nhwc_fhwc, "+
			"conv_2d_nchw_fchw or depthwise_conv_2d_nhwc_hwc, not %s", s.Name())
	}
	if err := emit.NeedTensors(s); err != nil {
		return nil, nil, err
	}
	if s.HasDynamicShape() || slices.Contains(s.StaticRanges(), 0) {
		return nil, nil, errors.New("img2col needs operands of static shape that are not empty")
	}
	steps := slices.Concat(s.Ints("strides"), s.Ints("dilations"))
	if slices.ContainsFunc(steps, func(step int64) bool { return step < 1 }) {
		return nil, nil, fmt.Errorf("the strides and dilations are %v, and img2col needs them to be positive", steps)
	}
	if batch := s.Operand(0).Type().Dim(0); depthwise && batch != 1 {
		return nil, nil, fmt.Errorf("img2col of a depthwise convolution needs a batch of 1, not %d; tile the batch first", batch)
	}
	rw.InsertBefore(s.Op)
	build := denseImg2Col
	if depthwise {
		build = depthwiseImg2Col
	}
	columns, result := build(rw.Builder, s)
	rw.Replace(s.Op, result)
	return columns.Op(), result.Op(), nil
}

// gathered builds the tensor of a shape whose element at each index is that of source at m(index).
func gathered(b *payload.Builder, source *payload.Value, shape []int64, m *payload.AffineMap) *payload.Value {
	return linalg.Nest{
		Inputs: emit.Values(source), Inits: emit.Values(tensor.Empty(b, shaped.Statics(shape), source.Type().Elem())),
		Maps: []*payload.AffineMap{m, payload.IdentityMap(len(shape))}, Loops: linalg.ParallelLoops(len(shape)),
	}.Build(b, linalg.YieldFirst).Result(0)
}

// The roles of a convolution's loops in the matrix product.
const (
	batchRole = iota
	pixelRole
	channelRole
	windowRole
	numRoles
)

func denseImg2Col(b *payload.Builder, s linalg.Structured) (columns, result *payload.Value) {
	dims, _ := s.ConvolutionDims()
	maps := s.Maps()
	ranges := s.StaticRanges()
	loopsOf := [...][]int{dims.Batch, dims.OutputImage, dims.OutputChannel, s.LoopsOfKind(payload.Reduction)}
	// collapse merges the dimensions of an operand that have one role, and returns those roles.
	collapse := func(operand int) (v *payload.Value, roles []int, groups shaped.Reassociation) {
		loops, _ := maps[operand].Projection()
		var counts []int
		for _, loop := range loops {
			role := slices.IndexFunc(loopsOf[:], func(list []int) bool { return slices.Contains(list, loop) })
			if len(roles) == 0 || roles[len(roles)-1] != role {
				roles = append(roles, role)
				counts = append(counts, 0)
			}
			counts[len(counts)-1]++
		}
		groups = shaped.GroupsOfSizes(counts...)
		return tensor.CollapseShape(b, s.Operand(operand), groups), roles, groups
	}
	filter, filterRoles, _ := collapse(1)
	init, initRoles, initGroups := collapse(2)
	channelsFirst := initRoles[1] == channelRole
	columnRoles := []int{batchRole, pixelRole, windowRole}
	if channelsFirst {
		slices.Reverse(columnRoles[1:])
	}
	oldLoops := make([]*payload.AffineExpr, len(ranges))
	shape := make([]int64, len(columnRoles))
	for dim, role := range columnRoles {
		shape[dim] = 1
		for _, loop := range loopsOf[role] {
			shape[dim] *= ranges[loop]
		}
		rest := payload.DimExpr(dim)
		stride := shape[dim]
		for _, loop := range loopsOf[role] {
			stride /= ranges[loop]
			oldLoops[loop] = rest.FloorDiv(payload.ConstExpr(stride))
			rest = rest.Mod(payload.ConstExpr(stride))
		}
	}
	columns = gathered(b, s.Operand(0), shape, maps[0].Replace(oldLoops, nil, len(shape), 0))
	indexing := func(roles []int) *payload.AffineMap {
		return payload.ProjectionMap(numRoles, roles).Compose(payload.ProjectionMap(numRoles, append(slices.Clip(initRoles), windowRole)))
	}
	nest := linalg.Nest{
		Inputs: emit.Values(columns, filter), Inits: emit.Values(init), Loops: append(linalg.ParallelLoops(numRoles-1), payload.Reduction),
		Maps: []*payload.AffineMap{indexing(columnRoles), indexing(filterRoles), indexing(initRoles)},
	}
	if channelsFirst {
		slices.Reverse(nest.Inputs)
		slices.Reverse(nest.Maps[:2])
	}
	product := nest.Build(b, emit.MultiplyAdd)
	return columns, tensor.ExpandShape(b, product.Result(0), s.Result(0).Type(), initGroups, nil)
}

func depthwiseImg2Col(b *payload.Builder, s linalg.Structured) (columns, result *payload.Value) {
	permuted := func(v *payload.Value, order ...int64) *payload.Value {
		return gathered(b, v, lists.Pick(v.Type().Shape(), order), payload.ProjectionMap(len(order), linalg.InversePermutation(order)))
	}
	image := permuted(s.Operand(0), 0, 3, 1, 2)
	filter := permuted(s.Operand(1), 2, 0, 1)
	init := permuted(s.Init(0), 0, 3, 1, 2)
	order := []int64{0, 3, 1, 2, 4, 5}
	windows := s.Maps()[0].Compose(payload.ProjectionMap(6, linalg.InversePermutation(order)))
	columns = gathered(b, image, lists.Pick(s.StaticRanges(), order),
		windows.WithResults(lists.Pick(windows.Results(), order[:4])...))
	matrices := emit.Values(tensor.CollapseShape(b, columns, shaped.GroupsOfSizes(2, 2, 2)),
		tensor.CollapseShape(b, filter, shaped.GroupsOfSizes(1, 2)))
	product := linalg.Named(b, "linalg.batch_matvec", matrices, emit.Values(tensor.CollapseShape(b, init, shaped.GroupsOfSizes(2, 2))))
	return columns, permuted(tensor.ExpandShape(b, product.Result(0), init.Type(), shaped.GroupsOfSizes(2, 2), nil), 0, 2, 3, 1)
}
