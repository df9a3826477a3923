package llvm

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
)

var sameInLibm = []string{
	"acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "erfc", "exp", "exp2", "expm1",
	"floor", "fma", "log", "log10", "log1p", "log2", "round", "roundeven", "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
}

// libmName is the C function on doubles that an op calls, or "".
func libmName(op string) string {
	name, isMath := strings.CutPrefix(op, "math.")
	switch {
	case !isMath:
		return ""
	case name == "absf":
		return "fabs"
	case name == "powf":
		return "pow"
	case name == "rsqrt": // Few C libraries have one of their own.
		return "sqrt"
	case slices.Contains(sameInLibm, name):
		return name
	}
	return ""
}

// CallLibm replaces the math ops in a module that the C library has by calls, one for each lane. f16 and bf16 go through f32.
func CallLibm(rw *payload.Rewriter, module *payload.Op) error {
	var declared symbols
	var err error
	module.Walk(func(op *payload.Op) {
		if err == nil && libmName(op.Name()) != "" {
			err = callLibm(rw, op, &declared)
		}
	})
	return err
}

func callLibm(rw *payload.Rewriter, op *payload.Op, declared *symbols) error {
	t := op.Result(0).Type()
	name := libmName(op.Name())
	computed := t.Elem()
	switch computed {
	case payload.F32, payload.F16, payload.BF16:
		computed = payload.F32
		name += "f"
	case payload.F64:
	default:
		return nil
	}
	if t.IsTensor() || t.IsScalable() || t.NumElements() > lowervector.MostUnrolledLanes {
		return nil
	}
	rw.InsertBefore(op)
	signature := payload.FunctionOf(slices.Repeat([]*payload.Type{computed}, op.NumOperands()), []*payload.Type{computed})
	function, err := declared.external(rw.Builder, op, name, signature, func(b *payload.Builder) *payload.Op {
		return b.Create("func.func", payload.Spec{Attrs: []payload.NamedAttr{
			llvm.Attr("sym_name", payload.StringAttr(name)), llvm.Attr("sym_visibility", payload.StringAttr("private")),
			llvm.Attr("function_type", signature), llvm.Attr(readNoneAttr, payload.UnitAttr{}),
		}})
	})
	if err != nil {
		return err
	}
	if function.declaration.Body() != nil {
		return op.Errorf("it needs the C library's %s, which this module's own function hides", name).
			Note(function.declaration.Loc(), "@%s is defined here", name).Helpf("rename that function")
	}
	rw.Replace(op, laneByLane(rw.Builder, op, func(args []value) value {
		for i, arg := range args {
			args[i] = arith.Cast(rw.Builder, arg, computed, false)
		}
		result := function.call(rw.Builder, args...)
		if op.Is("math.rsqrt") {
			result = rw.Value("arith.divf", rw.Constant(payload.Float(computed, 1)), result)
		}
		return arith.Cast(rw.Builder, result, t.Elem(), false)
	}))
	return nil
}

// laneByLane builds the result of an elementwise op from scalars.
func laneByLane(b *payload.Builder, op *payload.Op, scalar func(args []value) value) value {
	t := op.Result(0).Type()
	if !t.IsVector() {
		return scalar(op.Operands())
	}
	result := vector.Zero(b, t)
	for lane := range t.NumElements() {
		position := vector.Delinearize(lane, t.Shape())
		args := op.Operands()
		for i, arg := range args {
			args[i] = vector.Extract(b, arg, position...)
		}
		result = vector.Insert(b, scalar(args), result, position...)
	}
	return result
}
