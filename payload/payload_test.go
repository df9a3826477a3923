package payload_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const sample = `func.func @f(%a: i32, %m: memref<i32>, %c: i1) -> i32 {
  %sum = arith.addi %a, %a : i32
  %product = arith.muli %sum, %a : i32
  %quotient = arith.divsi %product, %sum : i32
  scf.if %c {
    memref.store %sum, %m[] : memref<i32>
  }
  return %product : i32
}`

func parse(t *testing.T, text string) (*payload.Op, *payload.Rewriter) {
	t.Helper()
	ctx := interp.NewContext()
	module, err := grammar.Parse(ctx, payload.NewSource("in.mlir", text), grammar.ParseOptions{})
	require.NoError(t, err)
	return module, payload.NewRewriter(ctx)
}

func names(ops []*payload.Op) (list []string) {
	for _, op := range ops {
		list = append(list, op.Name())
	}
	return list
}

func TestEqualTypesAndAttributesAreIdentical(t *testing.T) {
	shape := []int64{4, payload.Dynamic}
	tensor := payload.TensorOf(shape, payload.F32)
	shape[0] = 5
	assert.Same(t, tensor, payload.TensorOf([]int64{4, payload.Dynamic}, payload.F32))
	assert.NotSame(t, tensor, payload.MemRefOf(tensor.Shape(), payload.F32))
	assert.Same(t, payload.MemRefOf(shape, payload.I8), payload.MemRefOf(shape, payload.I8).WithLayout(payload.IdentityMap(2)))
	a := payload.NamedAttr{Name: "a", Value: tensor}
	b := payload.NamedAttr{Name: "b", Value: payload.UnitAttr{}}
	assert.Same(t, payload.Dict(a, b), payload.Dict(b, a))
	assert.NotEqual(t, payload.Float(payload.F32, 0), payload.Float(payload.F32, math.Copysign(0, -1)))
}

func TestFloatsRoundToNearestEven(t *testing.T) {
	for _, c := range []struct {
		t    *payload.Type
		v    float64
		bits uint64
	}{
		{payload.F16, 1, 0x3C00}, {payload.F16, 2049, 0x6800}, {payload.F16, 2051, 0x6802}, {payload.F16, 65519, 0x7BFF},
		{payload.F16, 65520, 0x7C00}, {payload.F16, math.Ldexp(1, -24), 1}, {payload.F16, math.Ldexp(1, -25), 0},
		{payload.BF16, -3.14159, 0xC049}, {payload.FloatType("f8E4M3FN"), 448, 0x7E},
	} {
		assert.Equal(t, c.bits, payload.Float(c.t, c.v).Bits, "%v : %v", c.v, c.t)
	}
}

func TestEveryHalfFloatReadsBackFromItsSpelling(t *testing.T) {
	for bits := uint64(0); bits < 1<<16; bits += 97 {
		want := payload.FloatAttr{Type: payload.F16, Bits: bits}
		got, err := grammar.ParseAttr(want.String())
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestSimplifiedAffineExpressionsKeepTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dims := []int64{-7, 5}
	var build func(depth int) (*payload.AffineExpr, int64)
	build = func(depth int) (*payload.AffineExpr, int64) {
		i := random.IntN(2)
		if depth == 0 {
			return payload.DimExpr(i), dims[i]
		}
		e, v := build(depth - 1)
		n := 1 + random.Int64N(6)
		floor := int64(math.Floor(float64(v) / float64(n)))
		switch random.IntN(6) {
		case 0:
			return e.Times(n - 3), v * (n - 3)
		case 1:
			return e.Plus(n), v + n
		case 2:
			return e.FloorDiv(payload.ConstExpr(n)), floor
		case 3:
			return e.CeilDiv(payload.ConstExpr(n)), int64(math.Ceil(float64(v) / float64(n)))
		case 4:
			return e.Mod(payload.ConstExpr(n)), v - floor*n
		}
		f, w := build(depth - 1)
		return e.Sub(f), v - w
	}
	for range 3000 {
		e, want := build(4)
		got, ok := e.Eval(dims, nil)
		require.True(t, ok)
		require.Equal(t, want, got, "%v", e)
	}
}

func TestMapsComposeAndInvert(t *testing.T) {
	rotate := payload.ProjectionMap(3, []int{1, 2, 0})
	assert.True(t, rotate.Inverse().Compose(rotate).IsIdentity())
	assert.Nil(t, payload.ProjectionMap(3, []int{0, 2}).Inverse())
}

func TestStridesOfMemRefs(t *testing.T) {
	for spelling, want := range map[string][]int64{
		"memref<2x3x4xf32>": {12, 4, 1, 0},
		"memref<2x?x4xf32>": {payload.Dynamic, 4, 1, 0},
		"memref<2x3xf32, affine_map<(i, j) -> (i * 8 + j * 2 + 5)>>": {8, 2, 5},
	} {
		memref, err := grammar.ParseType(spelling)
		require.NoError(t, err)
		strides, offset, ok := memref.Strides()
		require.True(t, ok)
		assert.Equal(t, want, append(strides, offset), spelling)
	}
}

func TestReplacingMovesUsesAndTellsListeners(t *testing.T) {
	module, rw := parse(t, sample)
	sum := module.Find("arith.addi")[0]
	arg := sum.Operand(0)
	assert.Equal(t, []string{"memref.store", "arith.divsi", "arith.muli"}, names(sum.Result(0).Users()))
	var modified, erased []*payload.Op
	rw.Listen(&payload.Listener{
		Modified: func(op *payload.Op) { modified = append(modified, op) },
		Erasing:  func(op *payload.Op) { erased = append(erased, op) },
	})
	assert.Panics(t, func() { rw.Erase(sum) })
	rw.Replace(sum, arg)
	assert.Len(t, modified, 3)
	assert.Equal(t, []*payload.Op{sum}, erased)
	assert.True(t, sum.IsErased())
	assert.Len(t, arg.Users(), 4)
	assert.NoError(t, payload.Verify(module))
}

func TestTryErasesWhatAFailureBuilt(t *testing.T) {
	module, rw := parse(t, sample)
	before := grammar.Text(module, grammar.PrintOptions{})
	rw.InsertBefore(module.Find("func.return")[0])
	require.Error(t, rw.Try(func() error {
		rw.Value("arith.addi", rw.Index(1), rw.Index(2))
		return errors.New("declined")
	}))
	assert.Equal(t, before, grammar.Text(module, grammar.PrintOptions{}))
}

func TestACloneSharesNothingWithItsOriginal(t *testing.T) {
	module, rw := parse(t, sample)
	before := grammar.Text(module, grammar.PrintOptions{})
	clone := rw.Clone(module, nil)
	require.Equal(t, before, grammar.Text(clone, grammar.PrintOptions{}))
	rw.Erase(clone.Find("scf.if")[0])
	rw.SetAttr(clone.Find("arith.addi")[0], "tag", payload.UnitAttr{})
	assert.Equal(t, before, grammar.Text(module, grammar.PrintOptions{}))
}

func TestOrderSurvivesManyInsertionsAtOnePlace(t *testing.T) {
	module, rw := parse(t, sample)
	sum := module.Find("arith.addi")[0]
	require.True(t, sum.Before(sum.Next()))
	for i := range 5000 {
		rw.At(payload.After(sum)).Index(int64(i))
	}
	for op := sum; op.Next() != nil; op = op.Next() {
		require.True(t, op.Before(op.Next()) && !op.Next().Before(op))
	}
}

func TestEffects(t *testing.T) {
	module, _ := parse(t, sample)
	body := module.Find("func.func")[0].Body().BodyOps()
	having := func(property func(*payload.Op) bool) []string {
		return names(slices.DeleteFunc(slices.Clone(body), func(op *payload.Op) bool { return !property(op) }))
	}
	assert.Equal(t, []string{"arith.addi", "arith.muli"}, having((*payload.Op).IsSpeculatable))
	assert.Equal(t, []string{"arith.divsi"}, having((*payload.Op).IsDead))
	assert.Equal(t, payload.Writes, module.Find("scf.if")[0].Access())
}

func TestVerifyFindsTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"func.func @f() {\n%a = arith.addi %b, %b : i8\n%b = arith.constant 1 : i8\nreturn\n}":                                 "2:6: error: arith.addi: operand 0 is used where its definition does not reach",
		"func.func @f(%c: i1) -> i1 {\ncf.cond_br %c, ^a, ^b\n^a:\n%x = arith.constant true\ncf.br ^b\n^b:\nreturn %x : i1\n}": "7:1: error",
		"%c = arith.constant true\nfunc.func @f() -> i1 {\nreturn %c : i1\n}":                                                  "cannot use outer values",
		"func.func private @f()\nfunc.func private @f()":                                                                       "2:1: error: @f is defined twice",
		"func.func @f() {\ncall @g() : () -> ()\nreturn\n}":                                                                    "there is no function named @g",
		"func.func @f() {\n%c = arith.constant true\n}":                                                                        "is not a terminator",
		"func.func @f(%x: f32) {\n%y = arith.addi %x, %x : f32\nreturn\n}":                                                     "operand 'lhs' must be a signless integer",
	} {
		module, _ := parse(t, text)
		assert.ErrorContains(t, payload.Verify(module), want)
	}
}

func TestADiagnosticShowsItsSourceLine(t *testing.T) {
	source := payload.NewSource("in.mlir", "first\n\té = demo.op %x\n")
	inner := payload.Errorf(source.At(12), "it failed").Note(source.At(0), "see here").Helpf("try again")
	assert.Equal(t, `in.mlir:2:7: error: while tiling: it failed
    2 |  é = demo.op %x
      |      ^~~~~~~
in.mlir:1:1: note: see here
    1 | first
      | ^~~~~
help: try again
`, payload.AsDiagnostic(fmt.Errorf("while tiling: %w", inner), payload.Loc{}).Render(false))
}
