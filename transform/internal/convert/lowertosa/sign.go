package lowertosa

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

// SignCast is the op that stands between unsigned tensors and the signless ones on which arith works.
const SignCast = "builtin.unrealized_conversion_cast"

func signless(t *payload.Type) *payload.Type {
	if !t.Elem().IsInt() {
		return t
	}
	return t.WithElem(payload.IntType(t.Elem().Width()))
}

// withSign gives the same bits a type of another signedness.
func (l *lowering) withSign(v *payload.Value, t *payload.Type) *payload.Value {
	if v.Type() == t {
		return v
	}
	if dense, ok := tosa.Elements(v); ok && t == signless(t) {
		return tosa.Constant(l.Builder, payload.DenseFromBytes(t, dense.Bytes()))
	}
	return l.CreateOrFold(SignCast, payload.Spec{Args: []*payload.Value{v}, Results: []*payload.Type{t}})
}

func isUnsigned(v *payload.Value) bool {
	return v.Type().Elem().IsInt() && v.Type().Elem().Signedness() == payload.Unsigned
}

// unsigned reports whether the op's data, its first operand, is of an unsigned type.
func (l *lowering) unsigned() bool { return isUnsigned(l.op.Operand(0)) }

// lowerSignCast moves a cast of a tensor to its elements, so that it can be bufferized.
func lowerSignCast(rw *payload.Rewriter, op *payload.Op) error {
	t := op.Result(0).Type()
	if op.NumOperands() != 1 || op.NumResults() != 1 || !t.IsTensor() || !t.IsRanked() || signless(t) != signless(op.Operand(0).Type()) {
		return payload.NoMatch("it does more than change the signedness of a tensor")
	}
	s := scalars{}.inside(rw.Builder)
	source := op.Operand(0)
	rw.Replace(op, s.generic(values{source}, nil, s.empty(t, s.sizesOf(source)), func(s scalars, x values) value {
		return s.CreateOrFold(SignCast, payload.Spec{Args: x, Results: []*payload.Type{t.Elem()}})
	}))
	return nil
}
