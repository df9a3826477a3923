package linalg

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// verifyResults checks that the op has one result per tensor init, of that init's type.
func verifyResults(op *payload.Op) error {
	inits := trait.Inits(op)
	for i, init := range inits {
		if !IsIndexed(init.Type()) {
			return op.Errorf("init %d is %v, and must be a tensor or memref", i, init.Type())
		}
	}
	want := resultTypes(inits)
	if len(want) != op.NumResults() {
		return op.Errorf("it has %d results, and needs one for each of its %d tensor inits", op.NumResults(), len(want))
	}
	for i, t := range want {
		if op.Result(i).Type() != t {
			return op.Errorf("result %d is %v, and must have the type of its init, %v", i, op.Result(i).Type(), t)
		}
	}
	return nil
}

func verifyYield(op *payload.Op) error {
	s, ok := AsStructured(op.Parent())
	if !ok {
		return op.Errorf("it must stand directly in the body of a structured op")
	}
	if op.NumOperands() != s.NumInits() {
		return op.Errorf("it gives %d values, but %s has %d inits", op.NumOperands(), s.Name(), s.NumInits())
	}
	for i := range op.NumOperands() {
		got := op.Operand(i).Type()
		want := ElemOf(s.Init(i))
		if got != want {
			return op.Errorf("value %d is %v, but init %d of %s has elements of %v", i, got, i, s.Name(), want).Note(s.Loc(), "in this op")
		}
	}
	return nil
}

func verifyStructured(op *payload.Op) error {
	s := Structured{op}
	if err := verifyResults(op); err != nil {
		return err
	}
	if s.hasOperand((*payload.Type).IsTensor) && s.hasOperand((*payload.Type).IsMemRef) {
		return op.Errorf("it mixes tensors and memrefs")
	}
	maps := s.Maps()
	loops := s.NumLoops()
	body := s.Body()
	if len(maps) != op.NumOperands() {
		return op.Errorf("it has %d indexing maps for %d operands", len(maps), op.NumOperands())
	}
	if body.NumArgs() != op.NumOperands() {
		return op.Errorf("its body has %d arguments, and needs one for each of its %d operands", body.NumArgs(), op.NumOperands())
	}
	for i, m := range maps {
		switch v := op.Operand(i); {
		case IsIndexed(v.Type()) && !v.Type().IsRanked():
			return op.Errorf("operand %d is %v, and must be ranked", i, v.Type())
		case m.NumSymbols() > 0:
			return op.Errorf("indexing map %d has symbols", i)
		case m.NumDims() != loops:
			return op.Errorf("indexing map %d has %d dimensions, but there are %d loops", i, m.NumDims(), loops)
		case m.NumResults() != len(ShapeOf(v)):
			return op.Errorf("operand %d is %v, of rank %d, but it is indexed by %v", i, v.Type(), len(ShapeOf(v)), m)
		case body.Arg(i).Type() != ElemOf(v):
			return op.Errorf("argument %d of its body is %v, but that operand has elements of %v", i, body.Arg(i).Type(), ElemOf(v))
		}
	}
	for inner := range body.Ops() {
		if inner.Is(IndexName) && inner.Int("dim") >= int64(loops) {
			return inner.Errorf("it asks for loop %d, but %s has %d loops", inner.Int("dim"), op.Name(), loops)
		}
	}
	return verifyExtents(s, maps, loops)
}

// verifyExtents checks that each loop has an extent and, if all are static, that the operands fit them.
func verifyExtents(s Structured, maps []*payload.AffineMap, loops int) error {
	first := make([]int64, loops)
	last := make([]int64, loops)
	static := true
	for loop := range last {
		operand, dim, ok := dimOfLoop(maps, loop)
		if !ok {
			return s.Errorf("no operand is indexed by d%d alone, so that loop has no extent", loop)
		}
		extent := s.Operand(operand).Type().Dim(dim)
		last[loop] = extent - 1
		static = static && extent != payload.Dynamic
	}
	if !static {
		return nil
	}
	for operand, m := range maps {
		t := s.Operand(operand).Type()
		for dim, e := range m.Results() {
			start, _ := e.Eval(first, nil)
			end, _ := e.Eval(last, nil)
			switch size := t.Dim(dim); {
			case size == payload.Dynamic || size == 0:
			case min(start, end) < 0:
				return s.Errorf("dimension %d of operand %d is indexed by %v, which reaches %d", dim, operand, e, min(start, end))
			case e.Kind() == payload.AffineDim && end+1 != size:
				loop, _ := e.Dim()
				source, sourceDim, _ := dimOfLoop(maps, loop)
				return s.Errorf("dimension %d of operand %d (%v) is %d, and must equal dimension %d of operand %d, which is %d",
					dim, operand, t, size, sourceDim, source, end+1)
			case max(start, end) >= size:
				return s.Errorf("dimension %d of operand %d (%v) is %d, but its index %v reaches %d",
					dim, operand, t, size, e, max(start, end))
			}
		}
	}
	return nil
}

func verifyNamed(op *payload.Op) error {
	s := Structured{op}
	r := s.structure().row
	if want := r.numOperands(s.Function()) - 1; s.NumInputs() != want || s.NumInits() != 1 {
		return op.Errorf("it has %d ins and %d outs, and takes %d and 1", s.NumInputs(), s.NumInits(), want)
	}
	if r.form == fill && IsIndexed(op.Operand(0).Type()) {
		return op.Errorf("its input is %v, and must be a scalar", op.Operand(0).Type())
	}
	for _, name := range [...]string{"strides", "dilations"} {
		if steps, ok := op.Attr(name).(payload.DenseAttr); ok && op.Def().AttrSlot(name) != nil && steps.Len() != len(r.windows()) {
			return op.Errorf("'%s' has %d entries, and needs %d", name, steps.Len(), len(r.windows()))
		}
	}
	if r.userMaps && r.form == product && (r.name == ContractName || !s.HasDefaultMaps()) {
		if err := verifyProductMaps(s, r); err != nil {
			return err
		}
	}
	return verifyStructured(op)
}

// verifyProductMaps allows a matmul's inputs to be transposed or broadcast, and linalg.contract to be any contraction.
func verifyProductMaps(s Structured, r *row) error {
	maps := statedMaps(s)
	if len(maps) != 3 {
		return s.Errorf("it has %d indexing maps, and needs 3", len(maps))
	}
	for i, m := range maps {
		if !m.IsProjectedPermutation() || m.NumDims() != maps[0].NumDims() {
			return s.Errorf("indexing map %d is %v, and must pick distinct dimensions of the same loops as the others", i, m)
		}
	}
	if r.name == ContractName {
		contracts := false
		for loop := range maps[0].NumDims() {
			lhs := maps[0].UsesDim(loop)
			rhs := maps[1].UsesDim(loop)
			out := maps[2].UsesDim(loop)
			if !out && (!lhs || !rhs) {
				return s.Errorf("d%d must index the init, or else both inputs", loop)
			}
			contracts = contracts || !out
		}
		if !contracts {
			return s.Errorf("every loop indexes the init, so nothing is contracted")
		}
		return nil
	}
	for i, usual := range r.maps(nil, nil) {
		foreign := slices.ContainsFunc(maps[i].Results(), func(e *payload.AffineExpr) bool { return !slices.Contains(usual.Results(), e) })
		switch {
		case foreign && (i < 2 || r.name != MatmulName):
			return s.Errorf("indexing map %d is %v, and may only transpose or broadcast %v", i, maps[i], usual)
		case i < 2 && !maps[i].UsesDim(strings.IndexByte(r.loops, 'k')):
			return s.Errorf("indexing map %d is %v, which leaves out the contracted dimension", i, maps[i])
		case i < 2 && maps[i].NumResults() < usual.NumResults() &&
			!slices.IsSortedFunc(maps[i].Results(), func(a, b *payload.AffineExpr) int {
				return slices.Index(usual.Results(), a) - slices.Index(usual.Results(), b)
			}):
			return s.Errorf("indexing map %d is %v, which both broadcasts and transposes %v", i, maps[i], usual)
		case i < 2 && r.name != MatmulName && maps[i].NumResults() == usual.NumResults() && maps[i].Result(0) != usual.Result(0):
			return s.Errorf("indexing map %d is %v, and must have the batch dimension first", i, maps[i])
		case i == 2 && r.name != MatmulName && maps[i] != usual:
			return s.Errorf("the init's indexing map is %v, and must be %v", maps[i], usual)
		}
	}
	return nil
}

// verifyShape checks that an operand has exactly a shape.
func verifyShape(op *payload.Op, operand int, want []int64, why string) error {
	if t := op.Operand(operand).Type(); !slices.Equal(t.Shape(), want) {
		return op.Errorf("operand %d is %v, but %s gives it the shape of %v", operand, t, why, payload.TensorOf(want, t.Elem()))
	}
	return nil
}

func verifyMap(op *payload.Op) error {
	s := Structured{op}
	for i := range s.NumInputs() {
		if err := verifyShape(op, i, s.Init(0).Type().Shape(), "the init"); err != nil {
			return err
		}
	}
	return verifyStructured(op)
}

func projectShape(m *payload.AffineMap, shape []int64) []int64 {
	dims, _ := m.Projection()
	projected := make([]int64, len(dims))
	for i, dim := range dims {
		projected[i] = shape[dim]
	}
	return projected
}

func verifyReduce(op *payload.Op) error {
	if op.NumOperands() == 0 || op.NumOperands()%2 != 0 {
		return op.Errorf("it has %d operands, and needs an init for each input", op.NumOperands())
	}
	input := op.Operand(0).Type()
	dims := op.Ints("dimensions")
	if !AreDistinctDims(dims, input.Rank()) || !slices.IsSorted(dims) {
		return op.Errorf("dimensions is %v, and must list dimensions of %v in rising order", dims, input)
	}
	for i, m := range (Structured{op}).Maps() {
		if err := verifyShape(op, i, projectShape(m, input.Shape()), "the first input"); err != nil {
			return err
		}
	}
	return verifyStructured(op)
}

func verifyTranspose(op *payload.Op) error {
	input := op.Operand(0).Type()
	permutation := op.Ints("permutation")
	if !IsPermutation(permutation, input.Rank()) {
		return op.Errorf("%v is not a permutation of the %d dimensions of %v", permutation, input.Rank(), input)
	}
	if err := verifyShape(op, 1, lists.Pick(input.Shape(), permutation), "permuting the input"); err != nil {
		return err
	}
	return verifyStructured(op)
}

func verifyBroadcast(op *payload.Op) error {
	init := op.Operand(1).Type()
	dims := op.Ints("dimensions")
	if !AreDistinctDims(dims, init.Rank()) {
		return op.Errorf("dimensions is %v, and must list distinct dimensions of %v", dims, init)
	}
	if err := verifyShape(op, 0, projectShape(mapWithoutDims(init.Rank(), dims), init.Shape()),
		"the init without the added dimensions"); err != nil {
		return err
	}
	return verifyStructured(op)
}
