package registers

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// A stage is an op whose body runs in a kernel's loops: the kernel's own op, or an elementwise neighbour.
type stage struct {
	linalg.Structured
	maps []*payload.AffineMap // From the kernel's loops.
}

// takePrologues has the op write where its prologues did.
func (k *kernel) takePrologues(rw *payload.Rewriter) {
	for i := range k.NumInits() {
		k.prologues = append(k.prologues, k.prologue(i))
		if before := k.prologues[i]; before != nil {
			rw.SetOperand(k.Op, k.NumInputs()+i, before.Init(0))
		}
	}
}

// prologue finds the op that only sets up an init. Every element is written once, so it need not be stored.
func (k *kernel) prologue(init int) *stage {
	s, ok := linalg.AsStructured(k.Init(init).Op())
	if !ok || s.FillValue() == nil && (k.IsAllParallel() || s.Block() != k.Block() || k.Init(init).OnlyUse() == nil && !s.Forwards()) {
		return nil
	}
	return k.neighbour(s, s.NumInputs(), init)
}

// epilogue finds the only op that uses the result of a reduction.
func (k *kernel) epilogue() *stage {
	if k.NumResults() != 1 || k.IsAllParallel() || k.Result(0).OnlyUse() == nil {
		return nil
	}
	use := k.Result(0).OnlyUse()
	s, ok := linalg.AsStructured(use.Owner())
	if !ok || s.Block() != k.Block() {
		return nil
	}
	return k.neighbour(s, use.Index(), 0)
}

// neighbour makes a stage of an op whose operand link stands for an init of the kernel. It is nil
// unless the op is elementwise, and its operands suit the kernel's lanes as well as that init does.
func (k *kernel) neighbour(s linalg.Structured, link, init int) *stage {
	if s.NumResults() != 1 || !s.OnTensors() || !s.IsElementwise() || s.UsesIndex() || !s.Maps()[link].IsPermutation() || checkBody(s) != nil {
		return nil
	}
	made := stage{Structured: s}
	loops := s.Maps()[link].Inverse().Compose(k.InitMap(init))
	lanes := k.all[len(k.all)-1]
	for operand, m := range s.Maps() {
		m = m.Compose(loops)
		strided := m.UsesDim(lanes) && !k.isContiguous(m, lanes) && k.isContiguous(k.InitMap(init), lanes)
		if strided || checkAccess(operand, s.Operand(operand), m, k.kept) != nil {
			return nil
		}
		made.maps = append(made.maps, m)
	}
	return &made
}

func checkBody(s linalg.Structured) error {
	for _, op := range s.Body().BodyOps() {
		if !op.Is(linalg.IndexOp) && !op.Has(payload.ConstantLike) && (!op.Has(payload.Elementwise) || !op.IsSpeculatable()) {
			return fmt.Errorf("the body has a %s, which cannot run on spare lanes", op.Name())
		}
	}
	return nil
}

func checkAccess(operand int, v *payload.Value, m *payload.AffineMap, loops []int) error {
	if elem := linalg.ElemOf(v); !elem.IsIntOrIndex() && !elem.IsFloat() {
		return fmt.Errorf("operand %d holds %v, which cannot be an element of a vector", operand, elem)
	}
	var moved []int
	for _, loop := range loops {
		dim, _, ok := axisOf(m, loop)
		if !ok || dim >= 0 && slices.Contains(moved, dim) {
			return fmt.Errorf("loop %d must move one dimension of operand %d of its own, by a constant step, but the map is %v", loop, operand, m)
		}
		moved = append(moved, dim)
	}
	return nil
}

// latest is where to read an operand. One that is updated in place is read from the tensor that the
// loops carry, which still has its elements in this tile; otherwise bufferization would need a copy.
func (k *kernel) latest(v *payload.Value, m *payload.AffineMap, homes []*payload.Value) *payload.Value {
	if i := slices.Index(k.homes, v); i >= 0 && m == k.homeMaps[i] {
		return homes[i]
	}
	return v
}

// compute builds a stage's scalar body on vectors over the given loops, and returns what it yields.
// It reads the operands whose block arguments are not among the vectors yet.
func (k *kernel) compute(b *payload.Builder, s stage, loops []int, at []span, homes []*payload.Value, vectors payload.Mapping) []*payload.Value {
	for i, operand := range s.Operands() {
		if s.Reads(i) && vectors[s.Arg(i)] == nil {
			vectors[s.Arg(i)] = k.read(b, k.latest(operand, s.maps[i], homes), s.maps[i], loops, at)
		}
	}
	get := func(v *payload.Value) *payload.Value {
		if vectors[v] == nil {
			vectors[v] = spread(b, v, typeOver(loops, at, v.Type()))
		}
		return vectors[v]
	}
	for _, op := range s.Body().BodyOps() {
		switch {
		case op.Has(payload.ConstantLike):
			vectors[op.Result(0)] = get(b.Clone(op, nil).Result(0))
		case op.Is(linalg.IndexOp):
			vectors[op.Result(0)] = k.positions(b, int(op.Int("dim")), at)
		default:
			spec := payload.Spec{Attrs: op.Attrs()}
			for _, v := range op.Operands() {
				spec.Args = append(spec.Args, get(v))
			}
			for _, t := range op.ResultTypes() {
				spec.Results = append(spec.Results, typeOver(loops, at, t))
			}
			vectors.SetAll(op.Results(), b.CreateFrom(op.Def(), spec).Results())
		}
	}
	yielded := make([]*payload.Value, s.NumInits())
	for i := range yielded {
		yielded[i] = get(s.Yielded(i))
	}
	return yielded
}

func spread(b *payload.Builder, scalar *payload.Value, t *payload.Type) *payload.Value {
	if !t.IsVector() {
		return scalar
	}
	return vector.Broadcast(b, scalar, t)
}

// positions is a loop's induction variable, in each lane.
func (k *kernel) positions(b *payload.Builder, loop int, at []span) *payload.Value {
	t := typeOver(k.all, at, payload.Index)
	offset := vector.Broadcast(b, b.IndexValue(at[loop].offset), t)
	dim := slices.Index(k.all, loop)
	if dim < 0 {
		return offset
	}
	shape := slices.Repeat([]int64{1}, len(k.all))
	shape[dim] = at[loop].width
	steps := vector.ShapeCast(b, vector.Step(b, vector.Dim{Size: shape[dim]}), payload.VectorOf(shape, payload.Index))
	return b.Value("arith.addi", offset, vector.Broadcast(b, steps, t))
}
