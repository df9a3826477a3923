package builtin

import (
	"errors"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/rewrite/conversion"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/convert/llvm"
)

const (
	conversionSetPrefix = "transform.apply_conversion_patterns."
	llvmTypeConverter   = conversionSetPrefix + "memref.memref_to_llvm_type_converter"
)

// conversionSet is the capability of an op that may stand in transform.apply_conversion_patterns.
type conversionSet struct {
	// needsLLVMTypes is set if it works only with the type converter for LLVM.
	needsLLVMTypes bool
	add            func(set *payload.Op, options *llvm.Options)
}

func dialectSet(dialect string, needsLLVMTypes bool) []any {
	return []any{&conversionSet{needsLLVMTypes, func(_ *payload.Op, options *llvm.Options) {
		options.Dialects = append(options.Dialects, dialect)
	}}}
}

func conversionOps() []*payload.OpDef {
	names := func(name string) payload.AttrSlot {
		return payload.AttrSlot{Name: name, Kind: payload.StringList, Optional: true}
	}
	off := func(name string) payload.AttrSlot {
		return payload.AttrSlot{Name: name, Kind: payload.Boolean, Optional: true, Default: payload.Bool(false)}
	}
	return []*payload.OpDef{
		{
			Name: "transform.apply_conversion_patterns",
			Doc: "Converts each target and the ops in it with the listed sets. Legal ops stay as they are. Illegal ones must go; so must " +
				"all others, unless partial_conversion is set. It consumes the handle, unless preserve_handles makes handles follow. " +
				"Silenceable if no set takes an op that must go; definite if a set refuses one, since others were converted by then.",
			Operands: targetOperand,
			Attrs: []payload.AttrSlot{
				names("legal_ops"), names("illegal_ops"), names("legal_dialects"), names("illegal_dialects"),
				{Name: "partial_conversion", Kind: payload.Unit}, {Name: "preserve_handles", Kind: payload.Unit},
			},
			Regions: []payload.RegionSlot{
				{Name: "patterns", Blocks: payload.Optional}, {Name: "type_converter", Arity: payload.Variadic, Blocks: payload.Optional},
			},
			Format: "`to` $target $patterns (`with` `type_converter` $type_converter^)? attr-dict `:` type($target)",
			Traits: payload.NoTerminator | payload.GraphRegions,
			Verify: verifyConversionSets,
			Impls: []any{&transform.Semantics{
				ConsumesIf:    func(op *payload.Op, _ int, _ *payload.Symbols) bool { return !op.Flag("preserve_handles") },
				WritesPayload: true, DropsLostOps: true, Apply: applyConversionPatterns,
			}},
		},
		{
			Name: conversionSetPrefix + "dialect_to_llvm", Format: "$dialect_name attr-dict",
			Doc:   "Converts the ops of one dialect to the LLVM dialect: " + strings.Join(llvmSources, ", ") + ".",
			Attrs: []payload.AttrSlot{{Name: "dialect_name", Kind: payload.AnyString}},
			Verify: func(op *payload.Op) error {
				if err := checkLLVMSource(op.Text("dialect_name")); err != nil {
					return op.Errorf("%v", err)
				}
				return nil
			},
			Impls: []any{&conversion.Table{HasRule: llvm.Supports}, &conversionSet{true, func(set *payload.Op, options *llvm.Options) {
				options.Dialects = append(options.Dialects, set.Text("dialect_name"))
			}}},
		},
		{
			Name: conversionSetPrefix + "func.func_to_llvm", Doc: "Converts functions and calls to the LLVM dialect.", Format: "attr-dict",
			Impls: dialectSet("func", true),
		},
		{
			Name: conversionSetPrefix + "vector.vector_to_llvm", Doc: "Converts vector ops to the LLVM dialect.", Format: "attr-dict",
			Attrs: []payload.AttrSlot{
				switchSlot("reassociate_fp_reductions", false), switchSlot("force_32bit_vector_indices", true),
				switchSlot("use_vector_alignment", false),
			},
			Impls: []any{&conversionSet{true, func(set *payload.Op, options *llvm.Options) {
				options.Dialects = append(options.Dialects, "vector")
				options.Reassociate = set.Flag("reassociate_fp_reductions")
				options.WideMasks = !set.Flag("force_32bit_vector_indices")
				options.VectorAlignment = set.Flag("use_vector_alignment")
			}}},
		},
		{
			Name: conversionSetPrefix + "scf.scf_to_control_flow", Doc: "Lowers scf ops to branches.", Format: "attr-dict",
			Impls: dialectSet("scf", false),
		},
		{
			Name: conversionSetPrefix + "scf.structural_conversions", Doc: "Converts the values that scf ops carry, and keeps the ops.",
			Format: "attr-dict",
			Impls: []any{&conversionSet{add: func(set *payload.Op, options *llvm.Options) {
				options.RetypeSCF = typeConverterOf(set.Parent()).Is(llvmTypeConverter)
			}}},
		},
		{
			Name: llvmTypeConverter, Format: "attr-dict",
			Doc: "The type converter for LLVM, with the options of the conversions of memref and func. " +
				"Sizes and alignments are left to LLVM, so data_layout changes nothing.",
			Attrs: []payload.AttrSlot{
				off("use_aligned_alloc"), off("use_generic_functions"), off("use_bare_ptr_call_conv"),
				{Name: "index_bitwidth", Kind: payload.NaturalInt, Optional: true, Default: payload.Int(payload.I64, 64)},
				{Name: "data_layout", Kind: payload.AnyString, Optional: true},
			},
		},
	}
}

// listedIn returns the ops in a region of at most one block.
func listedIn(region *payload.Region) []*payload.Op {
	if region.Entry() == nil {
		return nil
	}
	return slices.Collect(region.Entry().Ops())
}

// typeConverterOf is the op in the second region, or nil.
func typeConverterOf(op *payload.Op) *payload.Op {
	if len(op.Regions()) < 2 || op.Region(1).Entry() == nil {
		return nil
	}
	return op.Region(1).Entry().First()
}

func verifyConversionSets(op *payload.Op) error {
	converter := typeConverterOf(op)
	if len(op.Regions()) > 1 && (len(op.Regions()) > 2 || len(listedIn(op.Region(1))) != 1) {
		return op.Errorf("it takes exactly one type converter")
	}
	if converter != nil && !converter.Is(llvmTypeConverter, tensorCasts) && !converter.Has(payload.Unregistered) {
		return op.Errorf("its second region may hold only a type converter").Note(converter.Loc(), "%s is not one", converter.Name())
	}
	for _, listed := range listedIn(op.Region(0)) {
		set := payload.Impl[conversionSet](listed.Def())
		if set == nil && !listed.Has(payload.Unregistered) {
			return op.Errorf("it may hold only sets of conversions").Note(listed.Loc(), "%s is not one", listed.Name())
		}
		if set != nil && set.needsLLVMTypes && converter != nil && !converter.Is(llvmTypeConverter) {
			return listed.Errorf("it needs the type converter %s", llvmTypeConverter)
		}
	}
	return nil
}

func stringsOf(op *payload.Op, name string) []string {
	var list []string
	for _, elem := range op.Elems(name) {
		list = append(list, string(elem.(payload.StringAttr)))
	}
	return list
}

func conversionOptions(op *payload.Op) (llvm.Options, error) {
	options := llvm.Options{Target: conversion.Target{
		LegalOps: stringsOf(op, "legal_ops"), IllegalOps: stringsOf(op, "illegal_ops"),
		LegalDialects: stringsOf(op, "legal_dialects"), IllegalDialects: stringsOf(op, "illegal_dialects"),
		Partial: op.Flag("partial_conversion"),
	}}
	converter := typeConverterOf(op)
	for _, listed := range listedIn(op.Region(0)) {
		set := payload.Impl[conversionSet](listed.Def())
		if set == nil {
			return options, payload.Errorf(listed.Loc(), "%s is not supported", listed.Name())
		}
		if set.needsLLVMTypes && !converter.Is(llvmTypeConverter) {
			return options, payload.Errorf(listed.Loc(), "%s needs a type converter", listed.Name()).
				Helpf("add `with type_converter { %s }`", llvmTypeConverter)
		}
		set.add(listed, &options)
	}
	if !converter.Is(llvmTypeConverter) {
		return options, nil
	}
	options.AlignedAlloc = converter.Flag("use_aligned_alloc")
	options.GenericAlloc = converter.Flag("use_generic_functions")
	options.BarePointers = converter.Flag("use_bare_ptr_call_conv")
	options.IndexWidth = int(converter.Int("index_bitwidth"))
	return options, checkIndexWidth(converter.Int("index_bitwidth"))
}

func applyConversionPatterns(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	options, err := conversionOptions(op)
	if err != nil {
		return nil, err
	}
	if op.Flag("preserve_handles") {
		options.Replacing = s.Follow
	}
	targets := s.Ops(op.Operand(0))
	for _, target := range targets {
		if err := refuseOwnSchedule(op, target); err != nil {
			return nil, err
		}
	}
	err = llvm.ConvertWhole(s.Rewriter(), targets, options)
	if errors.Is(err, llvm.ErrUntouched) {
		return nil, transform.Silenceable(nil, "the conversion failed: %w", err)
	}
	if err != nil {
		return nil, transform.Definite(nil, "the conversion failed: %w", err)
	}
	return nil, nil
}
