package linalg

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

const iteratorType = "linalg.iterator_type"

// UnsignedCast is the value of the attribute "cast" that makes integer inputs unsigned.
var UnsignedCast payload.Attr = payload.DialectAttr{Name: "linalg.type_fn", Body: "cast_unsigned"}

// ElementwiseKind is the kind of the attribute that picks the function of a linalg.elementwise.
var ElementwiseKind = &payload.AttrKind{Dialect: "linalg.elementwise_kind", Cases: []string{
	"exp", "log", "abs", "ceil", "floor", "negf", "reciprocal", "round", "sqrt", "rsqrt", "square", "tanh", "erf",
	"add", "sub", "mul", "div", "div_unsigned", "max_signed", "min_signed", "max_unsigned", "min_unsigned", "powf", "select",
}}

var (
	castKind     = &payload.AttrKind{Dialect: "linalg.type_fn", Cases: []string{"cast_signed", "cast_unsigned"}}
	iteratorKind = &payload.AttrKind{Dialect: iteratorType, Cases: []string{"parallel", "reduction"}}
	iteratorList = &payload.AttrKind{Name: `an array of "parallel" and "reduction"`, Match: func(a payload.Attr) bool {
		array, ok := a.(*payload.ArrayAttr)
		return ok && !slices.ContainsFunc(array.Elems(), func(kind payload.Attr) bool { return !iteratorKind.Allows(kind) })
	}}
	stepsKind = &payload.AttrKind{Name: "a dense list of i64", Match: func(a payload.Attr) bool {
		dense, ok := a.(payload.DenseAttr)
		return ok && dense.Type().Rank() == 1 && dense.Type().Elem() == payload.I64
	}}
	tensorOrMemRef = &payload.Constraint{
		Name: "a ranked tensor or memref", Match: func(t *payload.Type) bool { return IsIndexed(t) && t.IsRanked() },
	}

	insAndOuts = []payload.Slot{
		{Name: "inputs", Arity: payload.Variadic, Access: payload.Reads},
		{Name: "outputs", Arity: payload.Variadic, Type: payload.AnyShaped, Access: payload.Reads | payload.Writes},
	}
	inputAndInit = []payload.Slot{
		{Name: "input", Type: tensorOrMemRef, Access: payload.Reads},
		{Name: "init", Type: tensorOrMemRef, Access: payload.Writes},
	}
	tensorResults = []payload.Slot{{Name: "result_tensors", Arity: payload.Variadic, Type: payload.RankedTensor}}
	scalarBody    = []payload.RegionSlot{{Name: "region", Terminator: YieldName}}

	castAttr     = []payload.AttrSlot{{Name: "cast", Kind: castKind, Optional: true}}
	productAttrs = []payload.AttrSlot{
		{Name: "indexing_maps", Kind: payload.MapList, Optional: true}, {Name: "cast", Kind: castKind, Optional: true},
	}
	functionAttrs = []payload.AttrSlot{
		{Name: "indexing_maps", Kind: payload.MapList, Optional: true}, {Name: "kind", Kind: ElementwiseKind},
	}
	windowAttrs = []payload.AttrSlot{
		{Name: "strides", Kind: stepsKind, Optional: true}, {Name: "dilations", Kind: stepsKind, Optional: true},
	}

	writesOutputs  = trait.DestinationPassing{Inits: "outputs"}
	writesInit     = trait.DestinationPassing{Inits: "init"}
	shapesOfLoops  = trait.ResultShapes{Size: resultSize}
	structuredTile = payload.Tiling{
		Loops: func(op *payload.Op) []payload.LoopKind { return Structured{op}.Loops() },
		Maps: func(op *payload.Op) []*payload.AffineMap {
			maps := Structured{op}.Maps()
			return append(maps, maps[len(maps)-op.NumResults():]...)
		},
	}
)

// Ops returns the dialect's definitions.
func Ops() []*payload.OpDef {
	defs := append(make([]*payload.OpDef, 0, len(table)+16),
		&genericDef, &yieldDef, &indexDef, &mapDef, &reduceDef, &transposeDef, &broadcastDef,
		&packDef, &unpackDef, &softmaxDef, &winogradFilterDef, &winogradInputDef, &winogradOutputDef)
	named := make([]namedDef, len(table))
	for i := range named {
		defs = append(defs, named[i].define(&table[i]))
	}
	return defs
}

// namedDef holds all that a row's definition points to, so that the whole table takes one allocation.
type namedDef struct {
	def       payload.OpDef
	structure structure
	impls     [5]any
}

func (n *namedDef) define(r *row) *payload.OpDef {
	n.structure = structure{maps: namedMaps, loops: namedLoops, row: r}
	n.impls = [...]any{&n.structure, &writesOutputs, &shapesOfLoops, &structuredTile, r.syntax()}
	n.def = payload.OpDef{
		Name: r.name, Doc: r.doc(), Operands: insAndOuts, Results: tensorResults, Regions: scalarBody,
		Effects: payload.NestedEffects, Impls: n.impls[:], Complete: completeNamed, Verify: verifyNamed, FoldInPlace: memref.FoldCasts,
	}
	switch {
	case r.name == ElementwiseName:
		n.def.Attrs = functionAttrs
	case r.userMaps:
		n.def.Attrs = productAttrs
	case r.casts:
		n.def.Attrs = castAttr
	case r.slides() && !r.unitSteps:
		n.def.Attrs = windowAttrs
	}
	return &n.def
}

func (r *row) doc() string {
	switch {
	case r.name == ElementwiseName:
		return "Applies the function that `kind` picks to each element, under optional indexing maps."
	case r.name == ContractName:
		return "Adds to the init a sum of products, as the indexing maps describe."
	case r.form == product && r.slides():
		return "Adds to the init the convolution of an image with a filter, in the layouts that its name gives."
	}
	return [...]string{
		fill:      "Sets every element of the init to a scalar.",
		convert:   "Copies each element to the init, converting it to the init's element type.",
		random:    "Fills a matrix with pseudo-random numbers, given their bounds and a seed.",
		pointwise: "Applies the function that it is named for to each element of operands of one shape.",
		product:   "Adds to the init the product of the vectors or matrices that its name gives.",
		quantized: "Is the product or convolution that its name gives, on inputs less their zero points.",
		pooling:   "Combines each window of an image into the init. The second input gives only the window's shape.",
	}[r.form]
}

var genericDef = payload.OpDef{
	Name:     GenericName,
	Doc:      "A loop nest given by indexing maps, loop kinds and a scalar body.",
	Operands: insAndOuts, Results: tensorResults, Regions: scalarBody,
	Attrs: []payload.AttrSlot{
		{Name: "indexing_maps", Kind: payload.MapList}, {Name: "iterator_types", Kind: iteratorList},
		{Name: "doc", Kind: payload.AnyString, Optional: true}, {Name: "library_call", Kind: payload.AnyString, Optional: true},
	},
	Effects: payload.NestedEffects,
	Impls:   []any{&structure{maps: statedMaps, loops: statedLoops}, &writesOutputs, &shapesOfLoops, &structuredTile, &genericSyntax},
	Verify:  verifyStructured, FoldInPlace: memref.FoldCasts,
}

func statedMaps(s Structured) []*payload.AffineMap {
	elems := s.Elems("indexing_maps")
	maps := make([]*payload.AffineMap, len(elems))
	for i, m := range elems {
		maps[i] = m.(*payload.AffineMap)
	}
	return maps
}

func statedLoops(s Structured) []payload.LoopKind {
	kinds := s.Elems("iterator_types")
	return reductionsWhere(len(kinds), func(loop int) bool { return iteratorKind.Keyword(kinds[loop]) == "reduction" })
}

func loopsOfInit(s Structured) []payload.LoopKind { return ParallelLoops(lastRank(s)) }

var yieldDef = payload.OpDef{
	Name:     YieldName,
	Doc:      "Ends the body of a structured op, with the new element of each init.",
	Operands: []payload.Slot{{Name: "values", Arity: payload.Variadic}},
	Format:   "($values^)? attr-dict (`:` type($values)^)?",
	Traits:   payload.Terminator, Effects: payload.Pure, Verify: verifyYield,
}

var indexDef = payload.OpDef{
	Name:    IndexName,
	Doc:     "The current index of one loop of the structured op around it.",
	Attrs:   []payload.AttrSlot{{Name: "dim", Kind: payload.NaturalInt}},
	Results: []payload.Slot{{Name: "result", Type: payload.IndexOnly}},
	Format:  "$dim attr-dict `:` type($result)",
	Effects: payload.Pure,
	Impls:   []any{&trait.ReadsParent{}},
	Verify: func(op *payload.Op) error {
		if !IsStructured(op.Parent()) {
			return op.Errorf("it must stand directly in the body of a structured op")
		}
		return nil
	},
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded { // The index of a loop of one iteration is 0.
		s, ok := AsStructured(op.Parent())
		if !ok {
			return nil
		}
		if operand, dim, ok := s.DimOfLoop(int(op.Int("dim"))); ok && s.Operand(operand).Type().Dim(dim) == 1 {
			return payload.FoldedTo(payload.Int(payload.Index, 0))
		}
		return nil
	},
}

var mapDef = payload.OpDef{
	Name: MapName,
	Doc:  "Applies its body to each element of operands of one shape.",
	Operands: []payload.Slot{
		{Name: "inputs", Type: tensorOrMemRef, Arity: payload.Variadic, Access: payload.Reads},
		{Name: "init", Type: tensorOrMemRef, Access: payload.Reads | payload.Writes},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, Arity: payload.Variadic, Hint: "mapped"}},
	Regions: scalarBody, Effects: payload.NestedEffects, Verify: verifyMap,
	Impls: []any{&structure{
		maps:  func(s Structured) []*payload.AffineMap { return IdentityMaps(s.NumOperands(), lastRank(s)) },
		loops: loopsOfInit,
	}, &writesInit, &shapesOfLoops, &structuredTile, &mapSyntax},
}

var reduceDef = payload.OpDef{
	Name: ReduceName,
	Doc:  "Combines the listed dimensions of each input into its init, by its body.",
	Operands: []payload.Slot{
		{Name: "inputs", Type: tensorOrMemRef, Arity: payload.Variadic, Access: payload.Reads},
		{Name: "inits", Type: tensorOrMemRef, Arity: payload.Variadic, Access: payload.Reads | payload.Writes},
	},
	Attrs:   []payload.AttrSlot{{Name: "dimensions", Kind: payload.DenseI64s}},
	Results: []payload.Slot{{Name: "results", Type: payload.RankedTensor, Arity: payload.Variadic, Hint: "reduced"}},
	Regions: scalarBody, Traits: payload.EqualGroups, Effects: payload.NestedEffects, Verify: verifyReduce,
	Impls: []any{&structure{
		maps: func(s Structured) []*payload.AffineMap {
			rank := s.Operand(0).Type().Rank()
			return append(IdentityMaps(s.NumInputs(), rank),
				slices.Repeat([]*payload.AffineMap{mapWithoutDims(rank, s.Ints("dimensions"))}, s.NumInits())...)
		},
		loops: func(s Structured) []payload.LoopKind {
			dims := s.Ints("dimensions")
			return reductionsWhere(s.Operand(0).Type().Rank(), func(loop int) bool { return slices.Contains(dims, int64(loop)) })
		},
	}, &trait.DestinationPassing{Inits: "inits"}, &shapesOfLoops, &structuredTile, &reduceSyntax},
}

func mapWithoutDims(rank int, dims []int64) *payload.AffineMap {
	return payload.ProjectionMap(rank, slices.DeleteFunc(lists.Iota(0, rank), func(dim int64) bool { return slices.Contains(dims, dim) }))
}

var transposeDef = payload.OpDef{
	Name:     TransposeName,
	Doc:      "Permutes dimensions: dimension i of the init is dimension permutation[i] of the input.",
	Operands: inputAndInit,
	Attrs:    []payload.AttrSlot{{Name: "permutation", Kind: payload.DenseI64s}},
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedTensor, Arity: payload.Variadic, Hint: "transposed"}},
	Regions:  scalarBody, Effects: payload.NestedEffects, Verify: verifyTranspose,
	Impls: []any{&structure{
		maps: func(s Structured) []*payload.AffineMap {
			return []*payload.AffineMap{
				payload.ProjectionMap(lastRank(s), InversePermutation(s.Ints("permutation"))), payload.IdentityMap(lastRank(s)),
			}
		},
		loops: loopsOfInit,
	}, &writesInit, &shapesOfLoops, &structuredTile, &rearrangeSyntax},
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		if op.NumResults() == 1 && slices.IsSorted(op.Ints("permutation")) {
			return op.Operand(0).Folded()
		}
		return nil
	},
}

var broadcastDef = payload.OpDef{
	Name:     BroadcastName,
	Doc:      "Repeats its input along the listed dimensions of the init.",
	Operands: inputAndInit,
	Attrs:    []payload.AttrSlot{{Name: "dimensions", Kind: payload.DenseI64s}},
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedTensor, Arity: payload.Variadic, Hint: "broadcasted"}},
	Regions:  scalarBody, Effects: payload.NestedEffects, Verify: verifyBroadcast,
	Impls: []any{&structure{
		maps: func(s Structured) []*payload.AffineMap {
			return []*payload.AffineMap{mapWithoutDims(lastRank(s), s.Ints("dimensions")), payload.IdentityMap(lastRank(s))}
		},
		loops: loopsOfInit,
	}, &writesInit, &shapesOfLoops, &structuredTile, &rearrangeSyntax},
}

// StructuredNames lists the structured ops, for the roots of a pattern.
func StructuredNames() []string {
	names := append(make([]string, 0, len(table)+5), GenericName, MapName, ReduceName, TransposeName, BroadcastName)
	for i := range table {
		names = append(names, table[i].name)
	}
	return names
}
