package registers

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/vector/vectorize"
)

// A stage is an op whose body runs in a kernel's loops: the kernel's own op, or an elementwise neighbour.
type stage struct {
	linalg.Structured
	maps []*payload.AffineMap // From the kernel's loops.
}

// takePrologues has the op write where its prologues did.
func (k *kernel) takePrologues(rw *payload.Rewriter) {
	for i := range k.NumInits() {
		k.prologues = append(k.prologues, k.findPrologue(i))
		if before := k.prologues[i]; before != nil {
			rw.SetOperand(k.Op, k.NumInputs()+i, before.Init(0))
		}
	}
}

// findPrologue finds the op that only sets up an init. Every element is written once, so it need not be stored.
func (k *kernel) findPrologue(init int) *stage {
	s, ok := linalg.AsStructured(k.Init(init).Op())
	if !ok {
		return nil
	}
	// A fill is free to repeat anywhere, and a copy next to the op. Other work is only moved, never repeated.
	repeatsNoWork := k.Init(init).OnlyUse() != nil || s.Forwards()
	precedesReduction := !k.IsAllParallel() && s.Block() == k.Block()
	if s.FillValue() == nil && (!precedesReduction || !repeatsNoWork) {
		return nil
	}
	return k.neighbour(s, s.NumInputs(), init)
}

// findEpilogue finds the only op that uses the result of a reduction.
func (k *kernel) findEpilogue() *stage {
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
	isElementwise := s.NumResults() == 1 && s.OnTensors() && s.IsElementwise() && !s.UsesIndex()
	if !isElementwise || !s.Maps()[link].IsPermutation() || !needsNoMask(s) {
		return nil
	}
	made := stage{Structured: s}
	loops := s.Maps()[link].Inverse().Compose(k.InitMap(init))
	lanes := k.vectorLoops[len(k.vectorLoops)-1]
	for operand, m := range s.Maps() {
		m = m.Compose(loops)
		strided := m.UsesDim(lanes) && !k.isContiguous(m, lanes) && k.isContiguous(k.InitMap(init), lanes)
		if strided || checkAccess(operand, s.Operand(operand), m, k.resultLoops) != nil {
			return nil
		}
		made.maps = append(made.maps, m)
	}
	return &made
}

// checkBody says why a body cannot run on vectors, some of whose lanes may be spare.
func checkBody(s linalg.Structured) error {
	if refusal := vectorize.CheckBody(s, vectorize.Options{NDExtract: true}); refusal != nil {
		return refusal
	}
	for _, op := range s.Body().BodyOps() {
		if !vectorize.IsSafeOnSpareLanes(op) {
			return fmt.Errorf("the body has a %s, which cannot run on spare lanes", op.Name())
		}
	}
	return nil
}

// needsNoMask reports whether a body is arithmetic that cannot trap. Only such an op is run in another's loops.
func needsNoMask(s linalg.Structured) bool {
	mayTrap := func(op *payload.Op) bool { return !op.IsSpeculatable() }
	return s.HasArithmeticBody() && !slices.ContainsFunc(s.Body().BodyOps(), mayTrap) && checkBody(s) == nil
}

func checkAccess(operand int, v *payload.Value, m *payload.AffineMap, loops []int) error {
	if elem := linalg.ElemOf(v); !elem.IsIntOrIndex() && !elem.IsFloat() {
		return fmt.Errorf("operand %d holds %v, which cannot be an element of a vector", operand, elem)
	}
	var moved []int
	for _, loop := range loops {
		dim, _, ok := axisOf(m, loop)
		if !ok || dim >= 0 && slices.Contains(moved, dim) {
			return fmt.Errorf("loop %d must move one dimension of operand %d of its own, by a constant step, but the map is %v",
				loop, operand, m)
		}
		moved = append(moved, dim)
	}
	return nil
}

// latest is where to read an operand. One that is updated in place is read from the tensor that the
// loops carry, which still has its elements in this tile; otherwise bufferization would need a copy.
func (k *kernel) latest(v *payload.Value, m *payload.AffineMap, destinations []*payload.Value) *payload.Value {
	if i := slices.Index(k.destinations, v); i >= 0 && m == k.destinationMaps[i] {
		return destinations[i]
	}
	return v
}

// compute builds a stage's scalar body on vectors over the given loops, and returns what it yields.
// It reads the operands whose block arguments are not among the vectors yet.
func (k *kernel) compute(
	b *payload.Builder, s stage, loops []int, at []span, destinations []*payload.Value, vectors payload.Mapping,
) []*payload.Value {
	b = locatedAt(b, s.Op)
	for i, operand := range s.Operands() {
		if s.Reads(i) && vectors[s.Arg(i)] == nil {
			vectors[s.Arg(i)] = k.read(b, k.latest(operand, s.maps[i], destinations), s.maps[i], loops, at)
		}
	}
	body := vectorize.Body{
		Op: s.Structured, Loops: loops, Offsets: offsetsOf(at), Values: vectors,
		Mask: func(over []int) *payload.Value { return k.mask(b, over, over, at) },
	}
	for _, loop := range loops {
		body.Sizes = append(body.Sizes, vector.Dim{Size: at[loop].width})
	}
	body.Build(b)
	yielded := make([]*payload.Value, s.NumInits())
	for i := range yielded {
		yielded[i] = body.Yielded(i)
	}
	return yielded
}

// locatedAt returns a builder at the same place, whose ops have the location of the fused op that they come from.
func locatedAt(b *payload.Builder, op *payload.Op) *payload.Builder {
	own := *b
	own.Loc = op.Loc()
	return &own
}

func spread(b *payload.Builder, scalar *payload.Value, t *payload.Type) *payload.Value {
	if !t.IsVector() {
		return scalar
	}
	return vector.Broadcast(b, scalar, t)
}
