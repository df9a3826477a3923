package linalg

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// function is a scalar function, with the op that computes it on each kind of number.
type function struct {
	name                            string
	arity                           int
	float, integer, boolean, complx string
}

var functions = [...]function{
	{"exp", 1, "math.exp", "", "", ""},
	{"log", 1, "math.log", "", "", ""},
	{"abs", 1, "math.absf", "", "", ""},
	{"ceil", 1, "math.ceil", "", "", ""},
	{"floor", 1, "math.floor", "", "", ""},
	{"negf", 1, "arith.negf", "", "", ""},
	{"round", 1, "math.round", "", "", ""},
	{"sqrt", 1, "math.sqrt", "", "", ""},
	{"rsqrt", 1, "math.rsqrt", "", "", ""},
	{"tanh", 1, "math.tanh", "", "", ""},
	{"erf", 1, "math.erf", "", "", ""},
	{"add", 2, "arith.addf", "arith.addi", "arith.ori", "complex.add"},
	{"sub", 2, "arith.subf", "arith.subi", "", "complex.sub"},
	{"mul", 2, "arith.mulf", "arith.muli", "arith.andi", "complex.mul"},
	{"div", 2, "arith.divf", "arith.divsi", "", "complex.div"},
	{"div_unsigned", 2, "", "arith.divui", "", ""},
	{"max_signed", 2, "arith.maximumf", "arith.maxsi", "arith.maxsi", ""},
	{"min_signed", 2, "arith.minimumf", "arith.minsi", "arith.minsi", ""},
	{"max_unsigned", 2, "arith.maximumf", "arith.maxui", "arith.maxui", ""},
	{"min_unsigned", 2, "arith.minimumf", "arith.minui", "arith.minui", ""},
	{"powf", 2, "math.powf", "", "", ""},
	{"select", 3, "arith.select", "arith.select", "arith.select", "arith.select"},
	// These two are spelled with div and mul.
	{"reciprocal", 1, "arith.divf", "", "", ""},
	{"square", 1, "arith.mulf", "", "", ""},
}

func functionNamed(name string) *function {
	for i := range functions {
		if functions[i].name == name {
			return &functions[i]
		}
	}
	return nil
}

func (f *function) opFor(t *payload.Type) string {
	switch {
	case t.IsFloat():
		return f.float
	case t.IsComplex():
		return f.complx
	case t == payload.I1:
		return f.boolean
	case t.IsInt() || f.arity == 3:
		return f.integer
	}
	return ""
}

// FunctionOf is the scalar function that an op computes on its operands, such as "add"; or "".
func FunctionOf(op *payload.Op) string {
	for i := range functions {
		if f := &functions[i]; op.NumResults() == 1 && f.arity == op.NumOperands() && op.Is(f.opFor(op.Result(0).Type())) {
			return f.name
		}
	}
	return ""
}

// scalars builds a scalar body. After its first fault it builds nothing more.
type scalars struct {
	b        *payload.Builder
	unsigned bool
	err      error
}

func (s *scalars) op(name string, result *payload.Type, args ...*payload.Value) *payload.Value {
	def := s.b.Context().Def(name)
	if def == nil {
		def = s.b.Context().UnregisteredDef(name)
	}
	return s.b.CreateFrom(def, payload.Spec{Args: args, Results: []*payload.Type{result}}).Result(0)
}

func (s *scalars) apply(fn string, args ...*payload.Value) *payload.Value {
	last := args[len(args)-1]
	name := functionNamed(fn).opFor(last.Type())
	switch {
	case s.err != nil:
		return last
	case len(args) > 1 && args[len(args)-2].Type() != last.Type():
		s.err = fmt.Errorf("%s needs elements of one type, and has %v and %v", fn, args[len(args)-2].Type(), last.Type())
		return last
	case name == "":
		s.err = fmt.Errorf("%s is not defined on %v", fn, last.Type())
		return last
	case fn == "reciprocal":
		return s.op(name, last.Type(), s.b.Constant(payload.Float(last.Type(), 1)), last)
	case fn == "square":
		return s.op(name, last.Type(), last, last)
	}
	return s.op(name, last.Type(), args...)
}

func (s *scalars) cast(v *payload.Value, to *payload.Type) *payload.Value {
	from := v.Type()
	switch name := arith.CastName(from, to, s.unsigned); {
	case from == to || s.err != nil:
		return v
	case name != "":
		return s.op(name, to, v)
	case to.IsComplex() && from.IsComplex():
		re := s.cast(s.op("complex.re", from.Part(), v), to.Part())
		return s.op("complex.create", to, re, s.cast(s.op("complex.im", from.Part(), v), to.Part()))
	case to.IsComplex() && to.Part().IsFloat():
		return s.op("complex.create", to, s.cast(v, to.Part()), s.b.Constant(payload.Float(to.Part(), 0)))
	}
	s.err = fmt.Errorf("there is no conversion from %v to %v", from, to)
	return v
}

// MultiplyAdd builds x*y + sum, converting x and y to the type of sum.
func MultiplyAdd(b *payload.Builder, x, y, sum *payload.Value) *payload.Value {
	s := scalars{b: b}
	return s.apply("add", s.apply("mul", s.cast(x, sum.Type()), s.cast(y, sum.Type())), sum)
}

func (r *row) numOperands(fn string) int {
	switch r.form {
	case fill, convert:
		return 2
	case random:
		return 4
	case pointwise:
		return functionNamed(fn).arity + 1
	case quantized:
		return 5
	}
	return 3
}

// body builds the region of a named op with operands of these element types.
func (r *row) body(b *payload.Builder, elems []*payload.Type, attrs []payload.NamedAttr) (*payload.Region, error) {
	fn := r.fn
	if r.name == ElementwiseName {
		kind := findAttr(attrs, "kind")
		if !ElementwiseKind.Allows(kind) {
			return nil, fmt.Errorf("its kind must be #linalg.elementwise_kind<...> with one of %s",
				strings.Join(ElementwiseKind.Cases, ", "))
		}
		fn = ElementwiseKind.Keyword(kind)
	}
	if want := r.numOperands(fn); len(elems) != want {
		return nil, fmt.Errorf("it has %d operands, and takes %d: %d in ins and 1 in outs", len(elems), want, want-1)
	}
	s := scalars{unsigned: r.casts && findAttr(attrs, "cast") == UnsignedCast || r.form == pooling && strings.HasSuffix(fn, "_unsigned")}
	region := bodyOfTypes(b, elems, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		s.b = b
		return []*payload.Value{s.compute(r.form, fn, args[:len(args)-1], args[len(args)-1])}
	})
	return region, s.err
}

func (s *scalars) compute(form form, fn string, ins []*payload.Value, out *payload.Value) *payload.Value {
	in := func(i int) *payload.Value { return s.cast(ins[i], out.Type()) }
	switch form {
	case convert:
		return in(0)
	case random:
		return s.cast(s.random(ins[0], ins[1], ins[2]), out.Type())
	case pointwise:
		return s.apply(fn, ins...)
	case product:
		return s.apply("add", out, s.apply("mul", in(0), in(1)))
	case quantized:
		return s.apply("add", out, s.apply("mul", s.apply("sub", in(0), in(2)), s.apply("sub", in(1), in(3))))
	case pooling:
		return s.apply(fn, out, in(0))
	}
	return ins[0]
}

// random takes one step of a linear congruential generator per index, and scales the outcome to [low, high).
func (s *scalars) random(low, high, seed *payload.Value) *payload.Value {
	number := func(n int64, t *payload.Type) *payload.Value {
		return s.cast(s.b.Constant(payload.Int(payload.I64, n)), t)
	}
	step := func(index, state *payload.Value) *payload.Value {
		return s.apply("add", s.apply("mul", s.apply("add", index, state), number(1103515245, payload.I32)), number(12345, payload.I32))
	}
	middle := number(1<<31-1, payload.F64)
	column := s.cast(Index(s.b, 1), payload.I32)
	state := step(column, step(s.cast(Index(s.b, 0), payload.I32), seed))
	drawn := s.apply("add", middle, s.cast(state, payload.F64))
	scale := s.apply("mul", s.apply("sub", high, low), s.b.Constant(payload.Float(payload.F64, 2.3283064e-10)))
	return s.apply("add", s.apply("mul", drawn, scale), low)
}
