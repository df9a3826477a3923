package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/ir/rewrite/conversion"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/convert/expand"
	"github.com/tinytile/tinytile/transform/internal/convert/llvm"
	"github.com/tinytile/tinytile/transform/internal/memory/placement"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
)

// llvmSources lists the dialects that convert to LLVM's.
var llvmSources = []string{"arith", "cf", "func", "index", "math", "memref", "ub", "vector"}

func checkLLVMSource(dialect string) error {
	if !slices.Contains(llvmSources, dialect) {
		return fmt.Errorf("converting the dialect %q to LLVM is not supported; those that convert are %s", dialect,
			strings.Join(llvmSources, ", "))
	}
	return nil
}

func checkIndexWidth(bits int64) error {
	if bits < 0 || bits > int64(payload.I64.Width()) {
		return fmt.Errorf("an index of %d bits is not supported; it has from 1 to 64, or 0 for the module's own", bits)
	}
	return nil
}

func boolOption(name, doc string) payload.PassOption {
	return payload.PassOption{Name: name, Kind: payload.BoolOption, Default: "false", Doc: doc}
}

var (
	indexWidthOption = payload.PassOption{
		Name: "index-bitwidth", Kind: payload.IntOption, Default: "0",
		Doc: "The bits of an index. With 0, what the module's dlti.dl_spec says, or else 64.",
	}
	rollbackOption = payload.PassOption{
		Name: "allow-pattern-rollback", Kind: payload.BoolOption, Default: "true", Doc: "Changes nothing: no rule needs to be undone.",
	}
	reassociateOption = boolOption("reassociate-fp-reductions", "Let LLVM add or multiply the lanes of a vector in any order.")
)

// conversionPass defines the pass that converts a dialect. It leaves the ops that it cannot convert, as upstream's does.
func conversionPass(name, dialect, doc string, options ...payload.PassOption) *payload.Pass {
	run := func(rw *payload.Rewriter, op *payload.Op, given payload.PassOptions) error {
		return convertToLLVM(rw, op, given, dialect)
	}
	return &payload.Pass{Name: name, Doc: doc, Options: options, Run: run}
}

// convertToLLVM reads the options of any of the conversions. One that a pass lacks has its default.
func convertToLLVM(rw *payload.Rewriter, op *payload.Op, given payload.PassOptions, dialects ...string) error {
	if err := checkIndexWidth(given.Int("index-bitwidth")); err != nil {
		return err
	}
	options := llvm.Options{
		Dialects: dialects, IndexWidth: int(given.Int("index-bitwidth")),
		BarePointers: given.Bool("use-bare-ptr-memref-call-conv"),
		AlignedAlloc: given.Bool("use-aligned-alloc"), GenericAlloc: given.Bool("use-generic-functions"),
		ExactNearZero: given["approximate-log1p"] == "false",
		Reassociate:   given.Bool("reassociate-fp-reductions"), VectorAlignment: given.Bool("use-vector-alignment"),
		WideMasks:   given["force-32bit-vector-indices"] == "false",
		Contraction: lowervector.ContractionStrategy(given["vector-contract-lowering"]),
		Transpose: map[string]lowervector.TransposeStrategy{
			"shuffle1d": lowervector.OneShuffle, "shuffle16x16": lowervector.Shuffle16x16,
		}[given["vector-transpose-lowering"]],
	}
	options.Simplify = options.Contraction != ""
	return llvm.Convert(rw, op, options)
}

// vendorSwitches are the options of convert-vector-to-llvm that add the conversions of a vendor's dialect.
var vendorSwitches = []string{"enable-amx", "enable-arm-neon", "enable-arm-sve", "enable-x86vector"}

func convertVectors(rw *payload.Rewriter, op *payload.Op, given payload.PassOptions) error {
	for _, name := range vendorSwitches {
		if given.Bool(name) && pipeline.HoldsForeignOps(rw.Context(), op) {
			return payload.Errorf(op.Loc(), "%s is not supported on ops that are not built in", name).
				Helpf("--mlir-opt=PATH hands the pass to upstream's tool")
		}
	}
	return convertToLLVM(rw, op, given, "vector")
}

func vectorConversionOptions() []payload.PassOption {
	options := []payload.PassOption{
		reassociateOption,
		{Name: "force-32bit-vector-indices", Kind: payload.BoolOption, Default: "true",
			Doc: "Compare lane numbers in 32 bits to make a mask."},
		boolOption("use-vector-alignment", "Promise that each vector in memory is aligned to its size."),
		{
			Name: "vector-contract-lowering", Kind: payload.TextOption, Default: "dot",
			Choices: []string{"dot", "outerproduct", "parallelarith"},
			Doc:     "What a vector.contract becomes first.",
		},
		{
			Name: "vector-transpose-lowering", Kind: payload.TextOption, Default: "eltwise",
			Choices: []string{"eltwise", "shuffle1d", "shuffle16x16"},
			Doc:     "Shuffle each row of a transpose together from its lanes, or first make shuffles of the whole matrix.",
		},
	}
	for _, name := range vendorSwitches {
		options = append(options, boolOption(name, "Concerns only the vendor's own ops, which need --mlir-opt."))
	}
	return options
}

func convertAllToLLVM(rw *payload.Rewriter, op *payload.Op, given payload.PassOptions) error {
	dialects := given.List("filter-dialects")
	for _, dialect := range dialects {
		if err := checkLLVMSource(dialect); err != nil {
			return err
		}
	}
	if len(dialects) == 0 {
		dialects = llvmSources
	}
	return convertToLLVM(rw, op, given, dialects...)
}

func lowerToLLVMForTests(rw *payload.Rewriter, op *payload.Op, given payload.PassOptions) error {
	return pipeline.RunText(rw, op, "convert-vector-to-scf,convert-linalg-to-loops,lower-affine,convert-scf-to-cf,canonicalize,cse,"+
		"convert-vector-to-llvm{reassociate-fp-reductions="+given["reassociate-fp-reductions"]+"},expand-strided-metadata,lower-affine,"+
		"convert-to-llvm,reconcile-unrealized-casts")
}

func llvmPasses() []*payload.Pass {
	functions := conversionPass("convert-func-to-llvm", "func",
		"Converts functions and calls to the LLVM dialect. A memref is passed as the fields of its descriptor.", indexWidthOption,
		boolOption("use-bare-ptr-memref-call-conv", "Pass each memref, which must have a static layout, as one pointer."))
	functions.Anchor = "builtin.module"
	return []*payload.Pass{
		functions,
		conversionPass("convert-scf-to-cf", "scf", "Lowers loops and conditionals to branches. Parallel loops run in order.",
			rollbackOption),
		conversionPass("convert-cf-to-llvm", "cf", "Converts branches and assertions to the LLVM dialect.", indexWidthOption),
		conversionPass("convert-arith-to-llvm", "arith", "Converts arithmetic on scalars and vectors to the LLVM dialect.",
			indexWidthOption),
		conversionPass("convert-index-to-llvm", "index", "Converts the index dialect to the LLVM dialect.", indexWidthOption),
		conversionPass("convert-ub-to-llvm", "ub", "Converts the ub dialect to the LLVM dialect.", indexWidthOption),
		conversionPass("convert-math-to-llvm", "math", "Converts the math ops for which LLVM has intrinsics.", payload.PassOption{
			Name: "approximate-log1p", Kind: payload.BoolOption, Default: "true",
			Doc: "Compute log1p as log(1 + x) and expm1 as exp(x) - 1. Otherwise the first is left, and the second keeps its precision.",
		}),
		conversionPass("finalize-memref-to-llvm", "memref", "Converts the ops on buffers to the LLVM dialect.", indexWidthOption,
			boolOption("use-aligned-alloc", "Allocate with aligned_alloc, and not malloc."),
			boolOption("use-generic-functions", "Allocate and free with the functions whose names start with _mlir_memref_to_llvm_.")),
		{
			Name: "convert-vector-to-llvm", Options: vectorConversionOptions(), Run: convertVectors,
			Doc: "Converts vector ops to the LLVM dialect, except the transfers and prints that convert-vector-to-scf takes apart.",
		},
		{
			Name: "convert-to-llvm", Run: convertAllToLLVM,
			Doc: "Converts all of " + strings.Join(llvmSources, ", ") + " to the LLVM dialect at once.",
			Options: []payload.PassOption{
				{Name: "filter-dialects", Kind: payload.TextListOption, Doc: "Convert only these."}, rollbackOption,
				boolOption("dynamic", "Changes nothing: a module's dlti.dl_spec always counts."),
			},
		},
		plainPass("convert-math-to-libm", "builtin.module", "Replaces math ops by calls of the C library, one for each lane.",
			llvm.CallLibm),
		plainPass("reconcile-unrealized-casts", "", "Removes the casts that the conversions have left and that undo each other.",
			infallible(conversion.Reconcile)),
		plainPass("llvm-request-c-wrappers", "func.func",
			"Asks convert-func-to-llvm to give each function a wrapper, _mlir_ciface_NAME, that takes pointers to descriptors.",
			infallible(func(rw *payload.Rewriter, op *payload.Op) { rw.SetAttr(op, llvm.WrapperAttr, payload.UnitAttr{}) })),
		{
			Name: "arith-expand", Doc: "Rewrites rounding divisions, minima, maxima and scaled conversions as simpler arithmetic.",
			Options: []payload.PassOption{
				boolOption("include-bf16", "Also conversions between bf16 and f32."),
				boolOption("include-f8e8m0", "Also conversions to and from f8E8M0FNU."),
				boolOption("include-f4e2m1", "Also conversions to and from f4E2M1FN."),
			},
			Run: func(rw *payload.Rewriter, op *payload.Op, given payload.PassOptions) error {
				expand.Arith(rw, op, expand.Options{
					BF16: given.Bool("include-bf16"), F8E8M0: given.Bool("include-f8e8m0"), F4E2M1: given.Bool("include-f4e2m1"),
				})
				return nil
			},
		},
		{
			Name: "test-lower-to-llvm", Anchor: "builtin.module", Options: []payload.PassOption{reassociateOption},
			Run: lowerToLLVMForTests,
			Doc: "Lowers linalg ops on buffers, and all below them, to the LLVM dialect, as the pipeline of LLVM's own tests does.",
		},
		plainPass("tinytile-own-results", "builtin.module",
			"Copies each buffer that a function returns and did not allocate, so that its caller may free all its results. "+
				"It leaves a function that frees buffers itself, and one that the module calls and that returns only views.",
			infallible(placement.OwnResults)),
		plainPass("tinytile-hoist-allocas", "",
			"Moves each memref.alloca of static size out of sequential loops and conditionals, "+
				"since LLVM frees none before its function returns.",
			infallible(placement.HoistAllocas)),
		plainPass("tinytile-allow-fma", "",
			"Marks each product of floats that is added or subtracted, and that sum, with fastmath<contract>, so that LLVM may fuse them.",
			infallible(llvm.AllowFMA)),
		plainPass("tinytile-expand-copies", "",
			"Rewrites each memref.copy that has gaps as loops, so that it needs no runtime. Whole rows remain copies.",
			infallible(llvm.ExpandCopies)),
	}
}
