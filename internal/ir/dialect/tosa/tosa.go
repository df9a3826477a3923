// Package tosa is the dialect of whole-tensor operators in which inference models are exchanged.
package tosa

import (
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// The ops that are not operators on tensors.
const (
	ConstName      = "tosa.const"
	ConstShapeName = "tosa.const_shape"
	ApplyScaleName = "tosa.apply_scale"
)

// operator is one row of the table of ops.
type operator struct {
	name, doc string
	// operands has a word per operand: its name and, after a colon, its key in operandKinds.
	operands string
	attrs    []payload.AttrSlot
	elems    elemRule
	shape    shapeRule
	fold     foldRule
	traits   payload.Traits
}

func enum(dialect string, cases ...string) *payload.AttrKind {
	return &payload.AttrKind{Name: "one of " + strings.Join(cases, ", "), Dialect: dialect, Cases: cases}
}

func ints(name string, count int) payload.AttrSlot {
	return payload.AttrSlot{Name: name, Kind: &payload.AttrKind{Name: "an array<i64> of " + payload.Static(int64(count)).String(),
		Elem: payload.I64, Match: func(a payload.Attr) bool {
			return len(payload.IntsOf(a)) == count
		}}}
}

func flag(name string) payload.AttrSlot { return payload.AttrSlot{Name: name, Kind: payload.Boolean} }

func roundingMode() payload.AttrSlot {
	return payload.AttrSlot{Name: "rounding_mode", Kind: enum("tosa.rounding_mode", "SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND")}
}

func operators() []operator {
	type attrs = []payload.AttrSlot
	var (
		nanMode = payload.AttrSlot{
			Name: "nan_mode", Kind: enum("tosa.nan_mode", "PROPAGATE", "IGNORE"),
			Default: payload.DialectAttr{Name: "tosa.nan_mode", Body: "PROPAGATE"},
		}
		axis       = payload.AttrSlot{Name: "axis", Kind: payload.Int32}
		accType    = payload.AttrSlot{Name: "acc_type", Kind: payload.AnyType}
		localBound = payload.AttrSlot{Name: "local_bound", Kind: payload.Boolean, Optional: true, Default: payload.Bool(false)}
	)
	number := &payload.AttrKind{
		Name: "a number", Match: func(a payload.Attr) bool { return payload.TypeOfAttr(a).IsInt() || payload.TypeOfAttr(a).IsFloat() },
	}
	unary := func(name, doc string, fold foldRule) operator {
		return operator{name, doc, "input1", nil, sameElems, broadcast, fold, 0}
	}
	binary := func(name, doc string, traits payload.Traits, fold foldRule, own ...payload.AttrSlot) operator {
		return operator{name, doc, "input1 input2", own, sameElems, broadcast, fold, traits}
	}
	logical := func(name, doc string) operator {
		return operator{name, doc, "input1:bool input2:bool", nil, sameElems, broadcast, nil, payload.Commutative}
	}
	comparison := func(name, doc string, traits payload.Traits) operator {
		return operator{name, doc, "input1 input2", nil, comparedElems, broadcast, nil, traits}
	}
	reduction := func(name, doc string, own ...payload.AttrSlot) operator {
		return operator{name, doc, "input", append(attrs{axis}, own...), sameElems, reducedShape, foldUnitAxis, 0}
	}
	convolution := func(name, doc, rank string, own ...payload.AttrSlot) operator {
		operands := "input:" + rank + " weight:" + rank + " bias:1 input_zp:scalar weight_zp:scalar"
		return operator{name, doc, operands, append(own, accType, localBound), productElems, convolvedShape, nil, 0}
	}
	const commutative = payload.Commutative
	return []operator{
		unary("abs", "Gives the magnitude of each element.", foldAbs),
		unary("bitwise_not", "Inverts the bits of each element.", nil),
		unary("ceil", "Rounds each element up.", nil),
		unary("clz", "Counts the leading zero bits of each element.", nil),
		unary("cos", "Gives the cosine of each element.", nil),
		unary("erf", "Gives the error function of each element.", nil),
		unary("exp", "Raises e to each element.", nil),
		unary("floor", "Rounds each element down.", nil),
		unary("identity", "Gives its operand.", nil),
		unary("log", "Gives the natural logarithm of each element.", nil),
		unary("reciprocal", "Gives 1 over each element.", foldReciprocal),
		unary("rsqrt", "Gives 1 over the square root of each element.", nil),
		unary("sigmoid", "Gives 1 / (1 + exp(-x)) for each element.", nil),
		unary("sin", "Gives the sine of each element.", nil),
		unary("tanh", "Gives the hyperbolic tangent of each element.", nil),
		{"logical_not", "Inverts each boolean.", "input1:bool", nil, sameElems, broadcast, nil, 0},
		{
			"negate", "Negates each element, about zero points.",
			"input1 input1_zp:scalar output_zp:scalar", nil, negatedElems, broadcast, foldNegate, 0,
		},
		{
			"clamp", "Limits each element to a range.", "input",
			attrs{{Name: "min_val", Kind: number}, {Name: "max_val", Kind: number}, nanMode}, clampedElems, broadcast, nil, 0,
		},
		{"cast", "Converts each element. A float becomes the nearest integer that fits.", "input", nil, nil, broadcast, foldCast, 0},

		binary("add", "Adds, with broadcasting.", commutative, foldArithmetic("add", 0)),
		binary("sub", "Subtracts, with broadcasting.", 0, foldArithmetic("sub", 0)),
		binary("intdiv", "Divides integers, rounding toward zero.", 0, foldArithmetic("divs", 1)),
		binary("pow", "Raises to a power.", 0, nil),
		binary("maximum", "Gives the greater of two elements.", commutative, nil, nanMode),
		binary("minimum", "Gives the lesser of two elements.", commutative, nil, nanMode),
		binary("bitwise_and", "Keeps the bits that both operands have.", commutative, nil),
		binary("bitwise_or", "Keeps the bits that either operand has.", commutative, nil),
		binary("bitwise_xor", "Keeps the bits that just one operand has.", commutative, nil),
		binary("logical_left_shift", "Shifts left.", 0, nil),
		binary("logical_right_shift", "Shifts right, filling with zeros.", 0, nil),
		binary("arithmetic_right_shift", "Shifts right, keeping the sign; with round, to nearest.", 0, nil, flag("round")),
		logical("logical_and", "Is true where both operands are."),
		logical("logical_or", "Is true where either operand is."),
		logical("logical_xor", "Is true where just one operand is."),
		comparison("equal", "Is true where the operands are equal.", commutative),
		comparison("greater", "Is true where the first operand is greater.", 0),
		comparison("greater_equal", "Is true where the first operand is greater or equal.", 0),
		{
			"mul", "Multiplies, with broadcasting. A product of i32 is then shifted right, to nearest.",
			"input1 input2 shift:scalar", nil, multipliedElems, broadcast, foldMul, 0,
		},
		{
			"select", "Picks from the second operand where the first is true, else from the third.",
			"input1:bool input2 input3", nil, selectedElems, broadcast, foldSelect, 0,
		},

		reduction("reduce_all", "Is true where all booleans along an axis are."),
		reduction("reduce_any", "Is true where any boolean along an axis is."),
		reduction("reduce_max", "Gives the greatest element along an axis.", nanMode),
		reduction("reduce_min", "Gives the least element along an axis.", nanMode),
		reduction("reduce_product", "Multiplies along an axis."),
		reduction("reduce_sum", "Adds along an axis."),
		{
			"argmax", "Gives the first position of the greatest element along an axis.",
			"input", attrs{axis, nanMode}, integerResult, argmaxShape, foldArgmax, 0,
		},

		{
			"matmul", "Multiplies batches of matrices, less their zero points.",
			"a:3 b:3 a_zp:scalar b_zp:scalar", nil, productElems, matmulShape, nil, 0,
		},
		convolution("conv2d", "Convolves an NHWC input with FHWC weights, and adds a bias.",
			"4", ints("pad", 4), ints("stride", 2), ints("dilation", 2)),
		convolution("conv3d", "Convolves an NDHWC input with FDHWC weights, and adds a bias.",
			"5", ints("pad", 6), ints("stride", 3), ints("dilation", 3)),
		convolution("depthwise_conv2d", "Convolves each channel of an NHWC input with its own HWCM weights, and adds a bias.",
			"4", ints("pad", 4), ints("stride", 2), ints("dilation", 2)),
		convolution("transpose_conv2d", "Spreads each element of an NHWC input by FHWC weights, and adds a bias.",
			"4", ints("out_pad", 4), ints("stride", 2)),
		{
			"max_pool2d", "Gives the greatest element of each window of an NHWC input.", "input:4",
			attrs{ints("kernel", 2), ints("stride", 2), ints("pad", 4), nanMode}, sameElems, pooledShape, nil, 0,
		},
		{
			"avg_pool2d", "Averages each window of an NHWC input. Padding does not count.", "input:4 input_zp:scalar output_zp:scalar",
			attrs{ints("kernel", 2), ints("stride", 2), ints("pad", 4), accType}, averagedElems, pooledShape, nil, 0,
		},

		{"concat", "Joins tensors along an axis.", "input1:list", attrs{axis}, sameElems, joinedShape, foldSingle, 0},
		{
			"pad", "Adds a constant before and after each dimension.",
			"input1 padding:shape pad_const:scalar", nil, sameElems, paddedShape, foldPad, 0,
		},
		{
			"reshape", "Gives the same elements another shape, in which one size may be -1.",
			"input1 shape:shape", nil, sameElems, reshapedShape, foldReshape, 0,
		},
		{"reverse", "Reverses an axis.", "input1", attrs{axis}, sameElems, reversedShape, foldUnitAxis, 0},
		{
			"slice", "Cuts out a box. A size of -1 reaches to the end.",
			"input1 start:shape size:shape", nil, sameElems, slicedShape, foldSlice, 0,
		},
		{"tile", "Repeats a tensor along each dimension.", "input1 multiples:shape", nil, sameElems, tiledShape, foldSlice, 0},
		{
			"transpose", "Permutes the dimensions.", "input1",
			attrs{{Name: "perms", Kind: payload.DenseI32s}}, sameElems, transposedShape, foldTranspose, 0,
		},

		{"gather", "Picks rows of each batch by their indices.", "values:3 indices:2", nil, gatheredElems, gatheredShape, nil, 0},
		{
			"table", "Looks up each i8 in a table of 256, or interpolates each i16 in one of 513.",
			"input1 table:1", nil, integerResult, firstShape, nil, 0,
		},
		{
			"resize", "Scales the height and width of an NHWC input.", "input:4 scale:shape offset:shape border:shape",
			attrs{{Name: "mode", Kind: enum("tosa.resize_mode", "NEAREST_NEIGHBOR", "BILINEAR")}}, nil, resizedShape, nil, 0,
		},
		{
			"rescale", "Requantizes integers: (x - input_zp) * multiplier >> shift, plus output_zp, saturated.",
			"input multiplier:1 shift:1 input_zp:scalar output_zp:scalar",
			attrs{flag("scale32"), roundingMode(), flag("per_channel"), flag("input_unsigned"), flag("output_unsigned")},
			rescaledElems, rescaledShape, nil, 0,
		},
	}
}

const plainFormat = "operands attr-dict `:` functional-type(operands, results)"

// Ops lists the dialect's ops, in new definitions.
func Ops() []*payload.OpDef {
	defs := otherOps()
	kinds := operandKinds()
	for _, o := range operators() {
		def := &payload.OpDef{
			Name: "tosa." + o.name, Doc: o.doc, Attrs: o.attrs, Results: []payload.Slot{{Name: "output", Type: kinds[""]}},
			Traits: o.traits, Effects: payload.Pure, Verify: o.verify, Fold: o.fold, Materialize: materialize, Impls: []any{&o.shape},
		}
		for _, word := range strings.Fields(o.operands) {
			name, kind, _ := strings.Cut(word, ":")
			slot := payload.Slot{Name: name, Type: kinds[kind]}
			if kind == "list" {
				slot.Arity = payload.Variadic
			}
			def.Operands = append(def.Operands, slot)
		}
		if o.name == "reshape" || o.name == "concat" {
			def.FoldInPlace = composeInPlace
		}
		defs = append(defs, withSyntax(def))
	}
	return defs
}

func otherOps() []*payload.OpDef {
	values := []payload.AttrSlot{{Name: "values",
		Kind: &payload.AttrKind{Name: "the elements of a tensor", Match: func(a payload.Attr) bool {
			return payload.TypeOfAttr(a).IsTensor()
		}}}}
	integer := &payload.Constraint{Name: "an integer", Match: func(t *payload.Type) bool { return t.Elem().IsInt() }}
	return []*payload.OpDef{
		{
			Name: ConstName, Doc: "Gives a constant tensor.", Attrs: values,
			Results: []payload.Slot{{Name: "output", Type: payload.RankedTensor}},
			Traits:  payload.ConstantLike, Effects: payload.Pure, Materialize: materialize, Verify: verifyConst,
		},
		{
			Name: ConstShapeName, Doc: "Gives a constant list of sizes.", Attrs: values,
			Results: []payload.Slot{{Name: "output", Type: &shapeOnly}},
			Format:  plainFormat, Traits: payload.ConstantLike, Effects: payload.Pure, Verify: verifyConstShape,
		},
		withSyntax(&payload.OpDef{
			Name:     ApplyScaleName,
			Doc:      "Gives value * multiplier >> shift, rounded and computed in 64 bits. Lowerings leave it in their bodies.",
			Operands: []payload.Slot{{Name: "value", Type: integer}, {Name: "multiplier", Type: integer}, {Name: "shift", Type: integer}},
			Attrs:    []payload.AttrSlot{roundingMode()}, Results: []payload.Slot{{Name: "output", Type: integer}},
			Traits: payload.Elementwise, Effects: payload.Pure,
		}),
	}
}
