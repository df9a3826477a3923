package linalg

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

// Recognize finds the named product, convolution or pooling that computes what a nest with this body
// does, in any order of loops, and the attributes that it then needs. It returns "" if there is none.
func (n Nest) Recognize(context *payload.Context, body *payload.Block) (name string, attrs []payload.NamedAttr) {
	if len(n.Inits) != 1 {
		return "", nil
	}
	for i := range table {
		r := &table[i]
		if r.form < product || len(r.loops) != len(n.Loops) || r.loops == "" || r.numOperands("") != len(n.Maps) {
			continue
		}
		if attrs, ok := r.fits(n); ok && r.computes(context, body, attrs) {
			return r.name, attrs
		}
	}
	return "", nil
}

// NameFor is Recognize for a nest of which only the maps and loops are given. Its body adds the product
// of two inputs or, if fn is not "", applies that function to the init and the first input.
func (n Nest) NameFor(fn string) (name string, attrs []payload.NamedAttr) {
	for i := range table {
		r := &table[i]
		if r.form != product && r.form != pooling || r.fn != fn || len(r.loops) != len(n.Loops) || r.loops == "" {
			continue
		}
		attrs, ok := r.fits(n)
		if ok && !slices.ContainsFunc(attrs, func(steps payload.NamedAttr) bool { return slices.Min(payload.IntsOf(steps.Value)) < 1 }) {
			return r.name, attrs
		}
	}
	return "", nil
}

// fits reports whether the nest has the row's maps, with its loops renumbered, under some strides and dilations.
func (r *row) fits(n Nest) (attrs []payload.NamedAttr, ok bool) {
	own := r.maps(nil, nil)
	renumbered := make([]*payload.AffineExpr, len(n.Loops))
	for operand := 1; operand < len(own); operand++ {
		loops, ok := n.Maps[operand].Projection()
		if !ok || len(loops) != own[operand].NumResults() {
			return nil, false
		}
		for dim, loop := range loops {
			renumbered[loop] = own[operand].Result(dim)
		}
	}
	for loop, kind := range n.Loops {
		if renumbered[loop] == nil || (kind == payload.Parallel) != n.Maps[len(own)-1].UsesDim(loop) {
			return nil, false
		}
	}
	maps := make([]*payload.AffineMap, len(own))
	for i, m := range n.Maps {
		maps[i] = m.Replace(renumbered, nil, len(r.loops), 0)
	}
	if r.slides() && !r.unitSteps {
		factors := slidingLoops(maps[0])
		steps := func(loops string) payload.Attr {
			list := make([]payload.Attr, len(loops))
			for i, loop := range loops {
				list[i] = payload.Int(payload.I64, factors[strings.IndexRune(r.loops, loop)])
			}
			return payload.Dense(payload.TensorOf([]int64{int64(len(list))}, payload.I64), list...)
		}
		attrs = []payload.NamedAttr{attr("strides", steps(r.windows())), attr("dilations", steps(strings.ToUpper(r.windows())))}
		own = r.maps(attrs[0].Value, attrs[1].Value)
	}
	return attrs, slices.EqualFunc(maps, own, func(a, b *payload.AffineMap) bool { return affine.SimplifyMap(a) == affine.SimplifyMap(b) })
}

// Computes reports whether the body of a named op with these attributes is the same as another body.
func Computes(context *payload.Context, name string, body *payload.Block, attrs ...payload.NamedAttr) bool {
	return payload.Impl[structure](context.Def(name)).row.computes(context, body, attrs)
}

func (r *row) computes(context *payload.Context, body *payload.Block, attrs []payload.NamedAttr) bool {
	own, err := r.body(payload.NewRewriter(context).Builder, payload.TypesOf(body.Args()), attrs)
	return err == nil && len(own.Entry().BodyOps()) == len(body.BodyOps()) &&
		sameScalar(own.Entry().Last().Operand(0), body.Last().Operand(0), body)
}

// sameScalar compares a value of a named op's body with one of another, up to the order of commutative operands.
func sameScalar(own, other *payload.Value, body *payload.Block) bool {
	if own.IsArg() {
		return other == body.Arg(own.Index())
	}
	a := own.Op()
	b := other.DefinedBy(own.Op().Name())
	if b == nil || own.Type() != other.Type() || own.Constant() != other.Constant() {
		return false
	}
	same := func(x, y *payload.Value) bool { return sameScalar(x, y, body) }
	operands := b.Operands()
	if slices.EqualFunc(a.Operands(), operands, same) {
		return true
	}
	slices.Reverse(operands)
	return (a.Has(payload.Commutative) || a.Is("complex.add", "complex.mul")) && slices.EqualFunc(a.Operands(), operands, same)
}
