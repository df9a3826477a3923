// Package linalg defines the linalg dialect, and Structured: the one view of its ops against which
// tiling, fusion, vectorization, evaluation and lowering are written.
package linalg

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// The ops that other packages name.
const (
	GenericName     = "linalg.generic"
	YieldName       = "linalg.yield"
	IndexName       = "linalg.index"
	MapName         = "linalg.map"
	ReduceName      = "linalg.reduce"
	TransposeName   = "linalg.transpose"
	BroadcastName   = "linalg.broadcast"
	ElementwiseName = "linalg.elementwise"
	ContractName    = "linalg.contract"
	FillName        = "linalg.fill"
	CopyName        = "linalg.copy"
	MatmulName      = "linalg.matmul"
	BatchMatmulName = "linalg.batch_matmul"
	SoftmaxName     = "linalg.softmax"
	PackName        = "linalg.pack"
	UnpackName      = "linalg.unpack"
)

// structure is the capability that makes an op structured.
type structure struct {
	maps  func(Structured) []*payload.AffineMap
	loops func(Structured) []payload.LoopKind
	row   *row // Set for a named op.
}

// Structured is a view of an op that is a perfect loop nest around a scalar body. Its operands are
// its inputs, then its inits; each has an indexing map and an argument of the body.
type Structured struct{ *payload.Op }

// AsStructured is the checked cast from an op, which may be nil.
func AsStructured(op *payload.Op) (Structured, bool) {
	if op == nil || payload.Impl[structure](op.Def()) == nil {
		return Structured{}, false
	}
	return Structured{op}, true
}

// IsStructured reports whether AsStructured succeeds.
func IsStructured(op *payload.Op) bool {
	_, ok := AsStructured(op)
	return ok
}

// DefinesStructured reports whether the ops of a definition are structured.
func DefinesStructured(def *payload.OpDef) bool { return payload.Impl[structure](def) != nil }

// AsGeneric is AsStructured for linalg.generic alone.
func AsGeneric(op *payload.Op) (Structured, bool) { return Structured{op}, op.Is(GenericName) }

func (s Structured) structure() *structure { return payload.Impl[structure](s.Def()) }

// NumInputs is the number of inputs, and so the position of the first init.
func (s Structured) NumInputs() int {
	start, _, _ := trait.InitRange(s.Op)
	return start
}

// NumInits is the number of inits.
func (s Structured) NumInits() int { return s.NumOperands() - s.NumInputs() }

// Inputs returns the inputs in a new slice.
func (s Structured) Inputs() []*payload.Value { return slices.Clip(s.Operands()[:s.NumInputs()]) }

// Inits returns the inits in a new slice.
func (s Structured) Inits() []*payload.Value { return s.Operands()[s.NumInputs():] }

// Init returns an init by its position among the inits.
func (s Structured) Init(i int) *payload.Value { return s.Operand(s.NumInputs() + i) }

// Maps returns, in a new slice, the map from the loops to the indices of each operand.
func (s Structured) Maps() []*payload.AffineMap { return s.structure().maps(s) }

// InitMap is the map of an init, and so of a result, by its position among the inits.
func (s Structured) InitMap(i int) *payload.AffineMap { return s.Maps()[s.NumInputs()+i] }

// Loops returns, in a new slice, the kind of each loop, outermost first.
func (s Structured) Loops() []payload.LoopKind { return s.structure().loops(s) }

// NumLoops is the depth of the nest.
func (s Structured) NumLoops() int { return len(s.Loops()) }

// LoopsOfKind lists the positions of the loops of one kind.
func (s Structured) LoopsOfKind(kind payload.LoopKind) []int {
	var positions []int
	for i, k := range s.Loops() {
		if k == kind {
			positions = append(positions, i)
		}
	}
	return positions
}

// IsAllParallel reports whether no loop is a reduction.
func (s Structured) IsAllParallel() bool { return !slices.Contains(s.Loops(), payload.Reduction) }

// HasProjectedMaps reports whether every map is a projected permutation.
func (s Structured) HasProjectedMaps() bool {
	return !slices.ContainsFunc(s.Maps(), func(m *payload.AffineMap) bool { return !m.IsProjectedPermutation() })
}

// OnTensors reports whether some operand is a tensor and none is a memref.
func (s Structured) OnTensors() bool {
	return s.hasOperand((*payload.Type).IsTensor) && !s.hasOperand((*payload.Type).IsMemRef)
}

// OnBuffers reports whether some operand is a memref and none is a tensor.
func (s Structured) OnBuffers() bool {
	return s.hasOperand((*payload.Type).IsMemRef) && !s.hasOperand((*payload.Type).IsTensor)
}

// HasDynamicShape reports whether some operand has a dynamic size.
func (s Structured) HasDynamicShape() bool {
	return s.hasOperand(func(t *payload.Type) bool { return t.NumDynamic() > 0 })
}

func (s Structured) hasOperand(test func(*payload.Type) bool) bool {
	for i := range s.NumOperands() {
		if test(s.Operand(i).Type()) {
			return true
		}
	}
	return false
}

// IsIndexed reports whether a structured op takes elements from an operand of this type.
// Any other operand, a vector too, is passed to the body whole.
func IsIndexed(t *payload.Type) bool { return t.IsTensor() || t.IsMemRef() }

// ShapeOf is the sizes of an operand; none for one that is passed whole.
func ShapeOf(v *payload.Value) []int64 {
	if !IsIndexed(v.Type()) {
		return nil
	}
	return v.Type().Shape()
}

// ElemOf is the type of the body argument that stands for an operand.
func ElemOf(v *payload.Value) *payload.Type {
	if !IsIndexed(v.Type()) {
		return v.Type()
	}
	return v.Type().Elem()
}

// Arg is the body's argument for an operand.
func (s Structured) Arg(operand int) *payload.Value { return s.Body().Arg(operand) }

// Reads reports whether the body uses the value of an operand.
func (s Structured) Reads(operand int) bool { return s.Arg(operand).IsUsed() }

// Yielded is what the body gives for an init, by its position among the inits.
func (s Structured) Yielded(init int) *payload.Value { return s.Body().Last().Operand(init) }

// DimOfLoop returns the first operand dimension that a loop indexes directly, and so gives its extent.
func (s Structured) DimOfLoop(loop int) (operand, dim int, ok bool) { return dimOfLoop(s.Maps(), loop) }

func dimOfLoop(maps []*payload.AffineMap, loop int) (operand, dim int, ok bool) {
	for operand, m := range maps {
		if dim := m.ResultOfDim(loop); dim >= 0 {
			return operand, dim, true
		}
	}
	return 0, 0, false
}

// StaticRanges is the extent of each loop according to DimOfLoop, or Dynamic.
func (s Structured) StaticRanges() []int64 {
	maps := s.Maps()
	ranges := make([]int64, s.NumLoops())
	for loop := range ranges {
		operand, dim, _ := dimOfLoop(maps, loop)
		ranges[loop] = s.Operand(operand).Type().Dim(dim)
	}
	return ranges
}

// KnownRanges is StaticRanges, but takes a static size from any operand that has one.
func (s Structured) KnownRanges() []int64 {
	ranges := slices.Repeat([]int64{payload.Dynamic}, s.NumLoops())
	for operand, m := range s.Maps() {
		for dim, e := range m.Results() {
			if loop, ok := e.Dim(); ok && ranges[loop] == payload.Dynamic {
				ranges[loop] = s.Operand(operand).Type().Dim(dim)
			}
		}
	}
	return ranges
}

// Ranges builds the extent of each loop. It is a constant exactly where StaticRanges is.
func (s Structured) Ranges(b *payload.Builder) []payload.Mixed {
	maps := s.Maps()
	ranges := make([]payload.Mixed, s.NumLoops())
	seen := make([]bool, len(ranges))
	for operand, m := range maps {
		for dim, index := range m.Results() {
			if loop, ok := index.Dim(); ok && !seen[loop] {
				ranges[loop] = shaped.Dim(b, s.Operand(operand), dim)
				seen[loop] = true
			}
		}
	}
	return ranges
}

// resultSize prefers the sizes of the inputs, so that a result's size does not keep its init alive.
func resultSize(result *payload.Value, dim int) trait.Size {
	s := Structured{result.Op()}
	if loop, ok := s.InitMap(result.Index()).Result(dim).Dim(); ok {
		operand, position, _ := s.DimOfLoop(loop)
		return trait.SizeOf(s.Operand(operand), position)
	}
	return trait.SizeOf(s.Init(result.Index()), dim)
}

// UsesIndex reports whether the body has a linalg.index.
func (s Structured) UsesIndex() bool {
	for op := range s.Body().Ops() {
		if op.Is(IndexName) {
			return true
		}
	}
	return false
}

// RemapIndices is the one way in which a change of loop domain reaches linalg.index. It replaces
// each one in a body by what position builds for its old loop, in terms of the new loops.
// Where position returns nil, the op stays.
func RemapIndices(rw *payload.Rewriter, body *payload.Block, position func(b *payload.Builder, loop int) *payload.Value) {
	for _, op := range body.BodyOps() {
		if !op.Is(IndexName) {
			continue
		}
		if v := position(rw.At(payload.Before(op)), int(op.Int("dim"))); v != nil {
			rw.Replace(op, v)
		}
	}
}

// OffsetIndices makes the body of a tile see the indices of the whole op. offsets has an entry per loop.
func (s Structured) OffsetIndices(rw *payload.Rewriter, offsets []payload.Mixed) {
	RemapIndices(rw, s.Body(), func(b *payload.Builder, loop int) *payload.Value {
		if loop >= len(offsets) || offsets[loop].Is(0) {
			return nil
		}
		return b.IndexValue(affine.Add(b, Index(b, loop).Mixed(), offsets[loop]))
	})
}

// SubstituteIndices remaps the indices in a body through a map from the new loops to the old ones.
func SubstituteIndices(rw *payload.Rewriter, body *payload.Block, oldLoops *payload.AffineMap) {
	RemapIndices(rw, body, func(b *payload.Builder, loop int) *payload.Value {
		return IndexExpr(b, oldLoops.Result(loop), oldLoops.NumDims())
	})
}

// IndexExpr computes, inside a body, an expression of that many loops.
func IndexExpr(b *payload.Builder, e *payload.AffineExpr, loops int) *payload.Value {
	indices := make([]payload.Mixed, loops)
	for loop := range indices {
		if e.Uses(payload.DimExpr(loop)) {
			indices[loop] = Index(b, loop).Mixed()
		}
	}
	return b.IndexValue(affine.ApplyMap(b, payload.MapOf(loops, 0, e), indices...)[0])
}
