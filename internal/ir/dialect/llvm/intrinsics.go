package llvm

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Intrinsic starts the name of each op that stands for an intrinsic of LLVM.
const Intrinsic = "llvm.intr."

const (
	callFormat     = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
	operandsFormat = "operands attr-dict `:` functional-type(operands, results)"
)

// family defines one intrinsic for each of the names, like a model. One without a format is written in generic form, as upstream.
func family(names string, model payload.OpDef) []*payload.OpDef {
	var defs []*payload.OpDef
	for name := range strings.FieldsSeq(names) {
		def := model
		def.Name = Intrinsic + name
		def.Doc = "LLVM's intrinsic llvm." + name + ", " + model.Doc
		defs = append(defs, &def)
	}
	return defs
}

func slot(name string, constraint *payload.Constraint) payload.Slot {
	return payload.Slot{Name: name, Type: constraint}
}

// like is a slot with the type of another.
func like(name, other string) payload.Slot { return payload.Slot{Name: name, SameAs: other} }

// maskOf is a slot with one bit for each lane of another.
func maskOf(other string) payload.Slot {
	return payload.Slot{Name: "mask", SameAs: other, Derive: bitsLike}
}

func required(kind *payload.AttrKind, names ...string) []payload.AttrSlot {
	slots := make([]payload.AttrSlot, len(names))
	for i, name := range names {
		slots[i] = payload.AttrSlot{Name: name, Kind: kind}
	}
	return slots
}

// uniform is the model of an intrinsic whose operands and result have one type.
func uniform(constraint *payload.Constraint, attrs []payload.AttrSlot, format string, operands ...string) payload.OpDef {
	def := payload.OpDef{Doc: "lane by lane.", Attrs: attrs, Results: result(constraint), Format: format, Effects: payload.Pure}
	for _, name := range operands {
		def.Operands = append(def.Operands, like(name, "res"))
	}
	return def
}

func mathIntrinsics() []*payload.OpDef {
	rounding := &payload.AttrKind{Name: "a rounding mode", Type: payload.I64, Cases: []string{
		"towardzero", "tonearest", "upward", "downward", "tonearestaway", "", "", "dynamic",
	}}
	exceptions := &payload.AttrKind{Name: "a way to treat exceptions", Type: payload.I64, Cases: []string{"ignore", "maytrap", "strict"}}
	return slices.Concat(
		family("acos asin atan ceil cos cosh exp exp10 exp2 fabs floor log log10 log2 "+
			"nearbyint rint round roundeven sin sinh sqrt tan tanh trunc",
			uniform(floats, fastMathSlots, callFormat, "in")),
		family("atan2 copysign maximum maxnum minimum minnum pow", uniform(floats, fastMathSlots, callFormat, "a", "b")),
		family("fma fmuladd", uniform(floats, fastMathSlots, callFormat, "a", "b", "c")),
		family("bitreverse bswap ctpop", uniform(integers, nil, callFormat, "in")),
		family("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", uniform(integers, nil, callFormat, "a", "b")),
		family("fshl fshr", uniform(integers, nil, callFormat, "a", "b", "c")),
		family("ctlz cttz", uniform(integers, required(payload.Boolean, "is_zero_poison"), "", "in")),
		family("abs", uniform(integers, required(payload.Boolean, "is_int_min_poison"), "", "in")),
		family("ldexp powi", payload.OpDef{
			Doc: "of floats and one integer.", Operands: []payload.Slot{like("val", "res"), slot("power", integer)},
			Results: result(floats),
			Attrs:   fastMathSlots, Format: callFormat, Effects: payload.Pure,
		}),
		family("frexp sincos", payload.OpDef{
			Doc: "which gives a struct of two results.", Operands: []payload.Slot{slot("val", floats)}, Results: result(aggregate),
			Attrs: fastMathSlots, Format: callFormat, Effects: payload.Pure,
		}),
		family("lround llround lrint llrint", payload.OpDef{
			Doc: "which rounds to an integer.", Operands: []payload.Slot{slot("val", floats)}, Results: result(integers),
			Format: callFormat, Effects: payload.Pure, Verify: verifyLanes,
		}),
		family("scmp ucmp", payload.OpDef{
			Doc: "which compares three ways.", Operands: []payload.Slot{slot("a", integers), like("b", "a")}, Results: result(integers),
			Format: callFormat, Effects: payload.Pure, Verify: verifyLanes,
		}),
		family("is.fpclass", payload.OpDef{
			Doc: "which tests the class of a float.", Operands: []payload.Slot{slot("in", floats)}, Attrs: required(payload.Int32, "bit"),
			Results: []payload.Slot{{Name: "res", SameAs: "in", Derive: bitsLike}}, Effects: payload.Pure,
		}),
		family("sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow",
			payload.OpDef{
				Doc: "which also says whether it wrapped.", Operands: []payload.Slot{slot("a", integers), like("b", "a")},
				Results: []payload.Slot{{Name: "res", SameAs: "a", Derive: withFlag}}, Effects: payload.Pure,
			}),
		family("experimental.constrained.fptrunc", payload.OpDef{
			Doc: "which rounds in a given way.", Operands: []payload.Slot{slot("arg_0", floats)}, Results: result(floats),
			Attrs:   []payload.AttrSlot{{Name: "roundingmode", Kind: rounding}, {Name: "fpExceptionBehavior", Kind: exceptions}},
			Format:  "$arg_0 $roundingmode $fpExceptionBehavior attr-dict `:` type($arg_0) `to` type($res)",
			Effects: payload.Pure, Verify: verifyLanes,
		}),
	)
}

// reduction is the model of an intrinsic that combines the lanes of a vector, after any other operands.
func reduction(lanes *payload.Constraint, attrs []payload.AttrSlot, format string, first ...payload.Slot) payload.OpDef {
	return payload.OpDef{
		Doc: "which combines the lanes of a vector.", Operands: append(first, slot("in", vector)), Attrs: attrs, Format: format,
		Results: []payload.Slot{{Name: "res", Type: lanes, SameAs: "in", Derive: (*payload.Type).Elem}}, Effects: payload.Pure,
	}
}

func vectorIntrinsics() []*payload.OpDef {
	alignment := required(payload.Int32, "alignment")
	position := required(payload.Int64, "pos")
	passThrough := payload.Slot{Name: "pass_thru", SameAs: "res", Arity: payload.Optional}
	matrixAccess := append(required(payload.Int32, "rows", "columns"), required(payload.Boolean, "isVolatile")...)
	return slices.Concat(
		family("vector.reduce.add vector.reduce.and vector.reduce.mul vector.reduce.or vector.reduce.xor vector.reduce.smax "+
			"vector.reduce.smin vector.reduce.umax vector.reduce.umin", reduction(integers, nil, "")),
		family("vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum",
			reduction(floats, fastMathSlots, callFormat)),
		family("vector.reduce.fadd vector.reduce.fmul", reduction(floats, fastMathSlots, "", like("start_value", "res"))),
		family("masked.load", payload.OpDef{
			Doc: "which reads the lanes that a mask sets.", Operands: []payload.Slot{slot("data", pointer), maskOf("res"), passThrough},
			Results: result(vector), Attrs: append(alignment, unitSlot("nontemporal")), Format: operandsFormat,
		}),
		family("masked.store", payload.OpDef{
			Doc: "which writes the lanes that a mask sets.", Attrs: alignment,
			Operands: []payload.Slot{slot("value", vector), slot("data", pointer), maskOf("value")},
			Format:   "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)",
		}),
		family("masked.gather", payload.OpDef{
			Doc:      "which reads each lane from its own address.",
			Operands: []payload.Slot{slot("ptrs", pointers), maskOf("res"), passThrough},
			Results:  result(vector), Attrs: alignment, Format: operandsFormat, Verify: verifyLanes,
		}),
		family("masked.scatter", payload.OpDef{
			Doc: "which writes each lane to its own address.", Attrs: alignment,
			Operands: []payload.Slot{slot("value", vector), slot("ptrs", pointers), maskOf("value")},
			Format:   "$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)",
		}),
		family("masked.expandload", payload.OpDef{
			Doc: "which spreads adjacent elements over the lanes that a mask sets.", Results: result(vector),
			Operands: []payload.Slot{slot("ptr", pointer), maskOf("res"), like("passthru", "res")}, Attrs: []payload.AttrSlot{argAttrsSlot},
		}),
		family("masked.compressstore", payload.OpDef{
			Doc:      "which writes the lanes that a mask sets next to each other.",
			Operands: []payload.Slot{slot("value", vector), slot("ptr", pointer), maskOf("value")}, Attrs: []payload.AttrSlot{argAttrsSlot},
		}),
		family("get.active.lane.mask", payload.OpDef{
			Doc: "which sets the lanes below a bound.", Operands: []payload.Slot{slot("base", integer), slot("n", integer)},
			Results: result(bits),
			Format:  "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)", Effects: payload.Pure,
		}),
		family("vscale", payload.OpDef{Doc: "the factor in the length of a scalable vector.", Results: result(integer),
			Effects: payload.Pure}),
		family("stepvector", payload.OpDef{
			Doc: "which numbers the lanes.", Results: result(vector), Format: nullaryFormat, Effects: payload.Pure,
		}),
		family("vector.insert", payload.OpDef{
			Doc: "which replaces a run of lanes.", Operands: []payload.Slot{like("dstvec", "res"), slot("srcvec", vector)}, Attrs: position,
			Results: result(vector), Effects: payload.Pure,
			Format: "$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)",
		}),
		family("vector.extract", payload.OpDef{
			Doc: "which reads a run of lanes.", Operands: []payload.Slot{slot("srcvec", vector)}, Attrs: position, Results: result(vector),
			Format: "$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)", Effects: payload.Pure,
		}),
		family("vector.interleave2", payload.OpDef{
			Doc: "which alternates the lanes of two vectors.", Operands: []payload.Slot{slot("vec1", vector), like("vec2", "vec1")},
			Results: result(vector), Effects: payload.Pure,
		}),
		family("vector.deinterleave2", payload.OpDef{
			Doc: "which parts the even lanes from the odd.", Operands: []payload.Slot{slot("vec", vector)}, Results: result(aggregate),
			Effects: payload.Pure,
		}),
		family("matrix.multiply", payload.OpDef{
			Doc: "on matrices that are flattened by columns.", Operands: []payload.Slot{slot("lhs", vector), slot("rhs", vector)},
			Attrs: required(payload.Int32, "lhs_rows", "lhs_columns", "rhs_columns"), Results: result(vector), Effects: payload.Pure,
			Format: "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($res)",
		}),
		family("matrix.transpose", payload.OpDef{
			Doc: "on a matrix that is flattened by columns.", Operands: []payload.Slot{slot("matrix", vector)}, Results: result(vector),
			Attrs: required(payload.Int32, "rows", "columns"), Effects: payload.Pure,
			Format: "$matrix attr-dict `:` type($matrix) `into` type($res)",
		}),
		family("matrix.column.major.load", payload.OpDef{
			Doc: "which reads a matrix.", Operands: []payload.Slot{slot("data", pointer), slot("stride", integer)},
			Attrs: matrixAccess, Results: result(vector),
			Format: "$data `,` `<` `stride` `=` $stride `>` attr-dict `:` type($res) `from` type($data) `stride` type($stride)",
		}),
		family("matrix.column.major.store", payload.OpDef{
			Doc: "which writes a matrix.", Operands: []payload.Slot{slot("matrix", vector), slot("data", pointer), slot("stride", integer)},
			Attrs: matrixAccess,
			Format: "$matrix `,` $data `,` `<` `stride` `=` $stride `>` attr-dict" +
				" `:` type($matrix) `to` type($data) `stride` type($stride)",
		}),
	)
}

func otherIntrinsics() []*payload.OpDef {
	bulk := carried(required(payload.Boolean, "isVolatile"), "arg_attrs res_attrs"+aliasMetadata)
	address := []payload.Slot{slot("ptr", pointer)}
	return slices.Concat(
		family("memcpy memmove", payload.OpDef{
			Doc: "which copies bytes.", Operands: []payload.Slot{slot("dst", pointer), slot("src", pointer), slot("len", integer)},
			Attrs: bulk,
		}),
		family("memset", payload.OpDef{
			Doc: "which fills bytes.", Attrs: bulk,
			Operands: []payload.Slot{slot("dst", pointer), slot("val", &payload.Constraint{Name: "i8", Only: payload.I8}),
				slot("len", integer)},
		}),
		family("prefetch", payload.OpDef{
			Doc: "which asks for a cache line.", Operands: address, Attrs: required(payload.Int32, "rw", "hint", "cache"),
		}),
		family("stacksave", payload.OpDef{
			Doc: "which marks the top of the stack.", Format: nullaryFormat,
			Results: result(pointer),
		}),
		family("stackrestore lifetime.start lifetime.end vastart vaend", payload.OpDef{
			Doc: "on one pointer.", Operands: address, Format: "$ptr attr-dict `:` type($ptr)",
		}),
		family("trap debugtrap", payload.OpDef{Doc: "which stops the program.", Format: "attr-dict"}),
		family("expect", uniform(integer, nil, "$val `,` $expected attr-dict `:` type($val)", "val", "expected")),
		family("assume", payload.OpDef{
			Doc: "which promises that a condition holds.", Operands: []payload.Slot{slot("cond", payload.BoolOnly), bundleOperands},
			Attrs:  []payload.AttrSlot{bundleSizesSlot, bundleTagsSlot},
			Format: "$cond (custom<Bundles>($op_bundle_tags, $op_bundle_sizes)^)? `:` type($cond) attr-dict",
			Impls:  directives(grammar.Directive{Name: "Bundles", Parse: parseBundles, Print: printBundles}),
			Verify: verifyBundles,
		}),
	)
}
