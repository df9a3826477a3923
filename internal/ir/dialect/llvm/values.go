package llvm

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

const nullaryFormat = "attr-dict `:` type($res)"

func constantOps() []*payload.OpDef {
	return []*payload.OpDef{
		{
			Name: ConstantName, Doc: "Gives a constant number, vector, array or string.",
			Attrs: []payload.AttrSlot{{Name: "value"}}, Results: result(anyType),
			Format: "`(` $value `)` attr-dict `:` type($res)",
			Traits: payload.ConstantLike, Effects: payload.Pure, Verify: verifyConstant,
		},
		{Name: "llvm.mlir.undef", Doc: "Gives an unspecified value.", Results: result(anyType), Format: nullaryFormat, Effects: payload.Pure},
		{
			Name: PoisonName, Doc: "Gives a value that must not affect any result.",
			Results: result(anyType), Format: nullaryFormat, Effects: payload.Pure,
		},
		{
			Name: ZeroName, Doc: "Gives the value whose bits are all zero, such as a null pointer.",
			Results: result(anyType), Format: nullaryFormat, Effects: payload.Pure,
		},
	}
}

// scalarsIn counts the scalars in nested arrays and vectors, and gives their type.
func scalarsIn(t *payload.Type) (count int64, scalar *payload.Type) {
	array, ok := llvmtype.AsArray(t)
	if !ok {
		return t.NumElements(), t.Elem()
	}
	count, scalar = scalarsIn(array.Elem)
	return count * array.Len, scalar
}

// holds reports whether a scalar of type t can hold a number of another. LLVM keeps the floats that it lacks as integers.
func holds(t, number *payload.Type) bool {
	if number.IsFloat() {
		return t == number || t.IsInt() && t.Width() == number.Width()
	}
	return t.IsInt() || number.IsComplex()
}

func verifyConstant(op *payload.Op) error {
	t := op.Result(0).Type()
	fits := false
	switch value := op.Attr("value").(type) {
	case payload.IntAttr, payload.FloatAttr:
		fits = holds(t, payload.TypeOfAttr(value))
	case payload.StringAttr:
		fits = t == llvmtype.ArrayOf(int64(len(value)), payload.I8)
	case *payload.ArrayAttr:
		count := int64(len(value.Elems()))
		fits = llvmtype.Member(t, count) == nil && (count == 0 || llvmtype.Member(t, count-1) != nil)
	default:
		elements := payload.TypeOfAttr(value)
		count, scalar := scalarsIn(t)
		fits = elements.IsShaped() && scalar != t && count == elements.NumElements() && holds(scalar, elements.Elem())
	}
	if !fits {
		return op.Errorf("its value does not fit its type, %v", t)
	}
	return nil
}

// inferMember gives a slot the type at the op's position in its container.
func inferMember(slot string) []any {
	return []any{&grammar.Syntax{Infer: func(p *grammar.Parser, d *grammar.Draft) {
		member := llvmtype.Member(d.Type("container"), payload.IntsOf(d.Attr("position"))...)
		if member == nil {
			p.Failf(d.Loc(), "%s: %v has no member at %v", d.Def().Name, d.Type("container"), payload.IntsOf(d.Attr("position")))
		}
		d.SetTypes(slot, member)
	}}}
}

func verifyMember(op *payload.Op, member *payload.Value) error {
	container := op.Operand(0).Type()
	position := op.Ints("position")
	switch want := llvmtype.Member(container, position...); {
	case want == nil || len(position) == 0:
		return op.Errorf("%v has no member at %v", container, position)
	case want != member.Type():
		return op.Errorf("the member at %v is %v, not %v", position, want, member.Type())
	}
	return nil
}

func shuffled(v *payload.Type, mask []int64) *payload.Type {
	return v.WithShape([]int64{int64(len(mask))})
}

func verifyShuffle(op *payload.Op) error {
	source := op.Operand(0).Type()
	mask := op.Ints("mask")
	for _, lane := range mask {
		if lane < PoisonLane || lane >= 2*source.Dim(0) {
			return op.Errorf("its operands have no lane %d", lane)
		}
		if source.IsScalable() && lane != 0 {
			return op.Errorf("of a scalable vector, it can only repeat lane 0")
		}
	}
	if op.Result(0).Type() != shuffled(source, mask) {
		return op.Errorf("its result must be %v", shuffled(source, mask))
	}
	return nil
}

var positionSlots = []payload.AttrSlot{{Name: "position", Kind: payload.DenseI64s}}

// The space that ends some of these formats is in upstream's output.
func aggregateOps() []*payload.OpDef {
	return []*payload.OpDef{
		{
			Name: ExtractValueName, Doc: "Reads a member of an array or struct.", Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "container", Type: aggregate}}, Attrs: positionSlots, Results: result(nil),
			Format: "$container `` $position attr-dict `:` type($container) ` `",
			Impls:  inferMember("res"),
			Verify: func(op *payload.Op) error { return verifyMember(op, op.Result(0)) },
		},
		{
			Name: InsertValueName, Doc: "Replaces a member of an array or struct.", Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "container", Type: aggregate}, {Name: "value"}}, Attrs: positionSlots,
			Results: []payload.Slot{{Name: "res", SameAs: "container"}},
			Format:  "$value `,` $container `` $position attr-dict `:` type($container) ` `",
			Impls:   inferMember("value"),
			Verify:  func(op *payload.Op) error { return verifyMember(op, op.Operand(1)) },
		},
		{
			Name: "llvm.extractelement", Doc: "Reads a lane of a vector.", Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "vector", Type: vector}, {Name: "position", Type: integer}},
			Results:  []payload.Slot{{Name: "res", SameAs: "vector", Derive: (*payload.Type).Elem}},
			Format:   "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
		},
		{
			Name: "llvm.insertelement", Doc: "Replaces a lane of a vector.", Effects: payload.Pure,
			Operands: []payload.Slot{
				{Name: "vector", Type: vector}, {Name: "value", SameAs: "vector", Derive: (*payload.Type).Elem},
				{Name: "position", Type: integer},
			},
			Results: []payload.Slot{{Name: "res", SameAs: "vector"}},
			Format:  "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
		},
		{
			Name: "llvm.shufflevector", Doc: "Picks lanes from two vectors.", Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "v1", Type: vector}, {Name: "v2", SameAs: "v1"}},
			Attrs:    []payload.AttrSlot{{Name: "mask", Kind: payload.DenseI32s}}, Results: result(vector),
			Format: "$v1 `,` $v2 $mask attr-dict `:` type($v1) ` `",
			Verify: verifyShuffle,
			Impls: []any{&grammar.Syntax{Infer: func(p *grammar.Parser, d *grammar.Draft) {
				mask := payload.IntsOf(d.Attr("mask"))
				if !isVector(d.Type("v1")) || len(mask) == 0 {
					p.Failf(d.Loc(), "llvm.shufflevector: it takes 1-D vectors, and picks at least one lane")
				}
				d.SetTypes("res", shuffled(d.Type("v1"), mask))
			}}},
		},
	}
}
