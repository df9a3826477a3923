package main

import (
	"fmt"
	"strings"
)

// stressed has one long function, or one long loop, for each kind of step that looks beyond its target.
// Only its growth is measured.
var stressed = []workload{
	{name: "tile", size: 1000, module: tiledAdditions()},
	{name: "canonicalize", size: 1000, module: tiledAdditions(pass("canonicalize"), pass("cse"), pass("loop-invariant-code-motion"))},
	{name: "vectorize", size: 500, module: tiledAdditions(vectorize, patterns("vector.lower_transfer", "vector.transfer_to_scf"))},
	{
		name:   "to-loops",
		size:   300,
		module: tiledAdditions(bufferize, pass("convert-linalg-to-loops"), pass("fold-memref-alias-ops"), pass("lower-affine")),
	},
	{name: "fuse", size: 1000, module: func(n int) string {
		return module(temporaries(n), lastOp+"%tiles:2 = transform.structured.fuse %last tile_sizes [4] : (!h) -> (!h, !h)\n")
	}},
	{name: "fuse-shared", size: 1000, module: func(n int) string { // Each value is used twice, so 2^n paths lead to the first.
		return module(endingInMul(additions(n)), lastOp+"%tiles:2 = transform.structured.fuse %last tile_sizes [4] : (!h) -> (!h, !h)\n")
	}},
	{name: "fuse-into", size: 1000, module: func(n int) string {
		return module(temporaries(n), lastOp+"%tiles:2 = transform.structured.tile_using_forall %last tile_sizes [4] : (!h) -> (!h, !h)\n"+
			match("rest", "linalg.add")+"%0:2 = transform.structured.fuse_into_containing_op %rest into %tiles#1 : (!h, !h) -> (!h, !h)\n")
	}},
	{name: "tile-and-fuse", size: 1000, module: func(n int) string {
		return module(temporaries(n), lastOp+"%tiles:4 = transform.tinytile.tile_and_fuse %last tile_sizes [4] : (!h) -> (!h, !h, !h, !h)\n")
	}},
	{name: "fuse-elementwise", size: 1000, module: func(n int) string {
		return module(temporaries(n), onFunctions(pass("linalg-generalize-named-ops"), pass("linalg-fuse-elementwise-ops")))
	}},
	{name: "pad", size: 500, module: func(n int) string {
		return module(additions(n), match("all", "linalg.add")+
			"%0:3 = transform.structured.pad %all pad_to_multiple_of [5] {padding_dimensions = [0], copy_back_op = \"none\"} : (!h) -> (!h, !h, !h)\n"+onFunctions(pass("canonicalize"), bufferize))
	}},
	{name: "deallocate", size: 1000, module: func(n int) string {
		return module("module {\n"+temporaries(n)+"}\n", onFunctions(pass("eliminate-empty-tensors"), bufferizeWithBoundaries,
			pass("buffer-hoisting"), pass("buffer-deallocation-pipeline"), pass("optimize-allocation-liveness")))
	}},
	{name: "forward-stores", size: 1000, module: func(n int) string {
		return module(temporaries(n), onFunctions(vectorize, bufferize)+"transform.memref.erase_dead_alloc_and_stores %f2 : (!h) -> ()\n")
	}},
	{name: "hoist-transfers", size: 2000, module: func(n int) string {
		return module(accumulators(n, false), onFunctions("%f1 = transform.structured.hoist_redundant_vector_transfers %f0 : (!h) -> !h\n"))
	}},
	{name: "hoist-subsets", size: 2000, module: func(n int) string {
		return module(accumulators(n, true), onFunctions(pass("loop-invariant-subset-hoisting")))
	}},
	{name: "fold-transfers", size: 2000, module: func(n int) string {
		return module(accumulators(n, true), onFunctions(pass("canonicalize")))
	}},
	{name: "branches", size: 1000, module: func(n int) string {
		return loweredToLLVM("func.func @kernel(%a: memref<16xf32>) {\n" +
			strings.Repeat("linalg.add ins(%a, %a : memref<16xf32>, memref<16xf32>) outs(%a : memref<16xf32>)\n", n) + "return\n}\n")
	}},
	{name: "outline", size: 1000, module: func(n int) string {
		return module(additions(n),
			match("all", "linalg.add")+tile("all")+"%0:2 = transform.loop.outline %tiles#1 {func_name = \"loop\"} : (!h) -> (!h, !h)\n")
	}},
	{name: "unroll", size: 500, module: func(n int) string {
		return module(strings.ReplaceAll(additions(1), "!t", fmt.Sprintf("tensor<%dxf32>", 4*n)), match("op", "linalg.add")+tile("op")+
			fmt.Sprintf("transform.loop.unroll %%tiles#1 {factor = %d} : !h\n", n)+onFunctions(pass("canonicalize"), bufferize))
	}},
	{name: "calls", size: 1000, module: func(n int) string {
		callers := repeat(n, "func.func @f$J(%a: !t) -> !t {\n%r = call @f$I(%a) : (!t) -> !t\nreturn %r : !t\n}\n")
		return module("module {\nfunc.func @f0(%a: !t) -> !t {\nreturn %a : !t\n}\n"+callers+"}\n", match("f", "func.func")+
			"%m = transform.get_parent_op %f {deduplicate} : (!h) -> !h\n"+
			"%0 = transform.bufferization.one_shot_bufferize %m {bufferize_function_boundaries = true} : (!h) -> !h\n"+
			"%1 = transform.apply_registered_pass \"drop-equivalent-buffer-results\" to %0 : (!h) -> !h\n")
	}},
}

// temporaries is a chain in which each op has a new destination, and the last is a linalg.mul.
func temporaries(n int) string {
	return endingInMul(chain(n, "%e$I = tensor.empty() : !t\n%v$J = linalg.add ins(%v$I, %b : !t, !t) outs(%e$I : !t) -> !t\n"))
}

func endingInMul(text string) string {
	last := strings.LastIndex(text, "linalg.add")
	return text[:last] + "linalg.mul" + text[last+len("linalg.add"):]
}

var lastOp = match("last", "linalg.mul")

// accumulators is a loop that doubles n parts of a memref, or of a tensor that it carries.
func accumulators(n int, onTensor bool) string {
	var constants strings.Builder
	for i := range n + 3 {
		fmt.Fprintf(&constants, "%%at%d = arith.constant %d : index\n", i, 4*i)
	}
	positions := constants.String()
	update := `%old$I = vector.transfer_read %t$I[%at$I], %x {in_bounds = [true]} : !m, vector<4xf32>
%new$I = arith.addf %old$I, %old$I : vector<4xf32>
%t$J = vector.transfer_write %new$I, %t$I[%at$I] {in_bounds = [true]} : vector<4xf32>, !m
`
	if onTensor {
		return strings.ReplaceAll(
			"func.func @kernel(%m: !m, %x: f32) -> !m {\n"+positions+"%r = scf.for %i = %at0 to %at2 step %at1 iter_args(%t0 = %m) -> !m {\n"+
				repeat(n, update)+numbered(n, "scf.yield %t$I : !m\n}\nreturn %r : !m\n}\n"),
			"!m",
			"tensor<?xf32>",
		)
	}
	update = strings.NewReplacer("%t$J = ", "", "%t$I", "%m", "!m", "memref<?xf32>").Replace(update)
	return "func.func @kernel(%m: memref<?xf32>, %x: f32) {\n" + positions + "scf.for %i = %at0 to %at2 step %at1 {\n" + repeat(n,
		update) + "}\nreturn\n}\n"
}

func pass(name string) string {
	return fmt.Sprintf("%%f$J = transform.apply_registered_pass %q to %%f$I : (!h) -> !h\n", name)
}

func patterns(sets ...string) string {
	return "transform.apply_patterns to %f$I {\ntransform.apply_patterns." + strings.Join(sets, "\ntransform.apply_patterns.") + "\n} : !h\n"
}
