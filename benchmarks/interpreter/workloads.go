package main

import (
	"fmt"
	"strings"
)

// A workload is a module, with its schedule, of any size.
type workload struct {
	name string
	// size is that at which it is measured. Its growth is measured at ten times as much, unless it is capped.
	size   int
	capped bool
	module func(size int) string
}

// compared is what is timed beside mlir-opt.
var compared = []workload{
	{name: "functions", size: 1000, module: func(n int) string {
		return module(repeat(n, denseLayer), match("adds", "linalg.add")+
			"%tiles:3 = transform.structured.fuse %adds tile_sizes [4, 8] : (!h) -> (!h, !h, !h)\n"+onFunctions(vectorize, bufferize))
	}},
	{name: "to-llvm", size: 1000, module: func(n int) string { return loweredToLLVM(repeat(n, bufferedLayer)) }},
	{name: "foreach", size: 3000, module: func(n int) string {
		return module(additions(n), match("all", "linalg.add")+"transform.foreach %all : !h {\n^bb0(%op: !h):\n"+tile("op")+"}\n")
	}},
	{name: "one-function", size: 1000, module: tiledAdditions(bufferize)},
	{name: "handles", size: 2000, module: func(n int) string {
		return module(additions(n), match("all", "linalg.add")+
			fmt.Sprintf("%%op:%d = transform.split_handle %%all : (!h) -> (!h%s)\n", n, strings.Repeat(", !h", n-1))+
			repeat(n, "%t$I:2 = transform.structured.tile_using_for %op#$I tile_sizes [4] : (!h) -> (!h, !h)\n")+
			repeat(n, "transform.annotate %t$I#1 \"seen\" : !h\n"))
	}},
	{name: "includes", size: 900, capped: true, module: func(n int) string { // mlir-opt's stack holds no more.
		const opening, include = "transform.named_sequence @s$I(%root: !h {transform.readonly}) {\n", "transform.include @s$J failures(propagate) (%root) : (!h) -> ()\n"
		sequences := repeat(n-1, opening+include+"transform.yield\n}\n") + numbered(n-1, opening) + "transform.yield\n}\n"
		return module(additions(1)+sequences, numbered(-1, include))
	}},
	{name: "constant", size: 10, module: func(megabytes int) string {
		kernel := `func.func @kernel(%a: !t) -> !t {
%c = arith.constant dense<"0x` + strings.Repeat("0000803F00000040", megabytes*62_500) + `"> : !t
%r = linalg.add ins(%a, %c : !t, !t) outs(%a : !t) -> !t
return %r : !t
}
`
		return module(strings.ReplaceAll(kernel, "!t", fmt.Sprintf("tensor<%dxf32>", megabytes*125_000)), match("op", "linalg.add")+tile("op"))
	}},
}

const denseLayer = `func.func @layer$I(%a: !t, %b: !t) -> !t {
%zero = arith.constant 0.0 : f32
%empty = tensor.empty() : !t
%zeros = linalg.fill ins(%zero : f32) outs(%empty : !t) -> !t
%product = linalg.matmul ins(%a, %b : !t, !t) outs(%zeros : !t) -> !t
%sum = linalg.add ins(%product, %b : !t, !t) outs(%empty : !t) -> !t
return %sum : !t
}
`

const bufferedLayer = `func.func @layer$I(%a: memref<16x16xf32>, %b: memref<16x?xf32>, %c: memref<16x?xf32>, %n: index) {
%zero = arith.constant 0.0 : f32
%c0 = arith.constant 0 : index
%c8 = arith.constant 8 : index
%product = memref.alloc(%n) : memref<16x?xf32>
linalg.fill ins(%zero : f32) outs(%product : memref<16x?xf32>)
linalg.matmul ins(%a, %b : memref<16x16xf32>, memref<16x?xf32>) outs(%product : memref<16x?xf32>)
scf.for %j = %c0 to %n step %c8 {
%row = vector.transfer_read %product[%c0, %j], %zero : memref<16x?xf32>, vector<8xf32>
%grown = math.exp %row : vector<8xf32>
vector.transfer_write %grown, %c[%c0, %j] : vector<8xf32>, memref<16x?xf32>
}
memref.dealloc %product : memref<16x?xf32>
return
}
`

// loweredToLLVM applies upstream's passes, one by one, to a module of its own that holds the functions.
func loweredToLLVM(functions string) string {
	schedule := match("all", "func.func") + "%f0 = transform.get_parent_op %all {deduplicate} : (!h) -> !h\n"
	for i, name := range []string{
		"convert-linalg-to-loops", "convert-scf-to-cf", "convert-vector-to-llvm", "convert-math-to-llvm", "finalize-memref-to-llvm",
		"convert-func-to-llvm", "convert-arith-to-llvm", "convert-cf-to-llvm", "convert-ub-to-llvm", "reconcile-unrealized-casts",
	} {
		schedule += numbered(i, pass(name))
	}
	return module("module {\n"+functions+"}\n", schedule)
}

// These steps take the functions from %f$I to %f$J.
const (
	vectorize               = "%f$J = transform.structured.vectorize_children_and_apply_patterns %f$I : (!h) -> !h\n"
	bufferizeWithBoundaries = `%m$I = transform.get_parent_op %f$I : (!h) -> !h
%m$J = transform.bufferization.one_shot_bufferize %m$I {bufferize_function_boundaries = true} : (!h) -> !h
%f$J = transform.structured.match ops{["func.func"]} in %m$J : (!h) -> !h
`
	bufferize = "%f$J = transform.bufferization.one_shot_bufferize %f$I : (!h) -> !h\n"
)

// numbered puts i in place of $I, and the next number in place of $J.
func numbered(i int, text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "$I", fmt.Sprint(i)), "$J", fmt.Sprint(i+1))
}

func repeat(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(numbered(i, text))
	}
	return all.String()
}

func module(payload, schedule string) string {
	return "!h = !transform.any_op\n!t = tensor<16x16xf32>\nmodule attributes {transform.with_named_sequence} {\n" + payload +
		"transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {\n" + schedule + "transform.yield\n}\n}\n"
}

// chain is a function of n links, each of which makes %v$J from %v$I and %b.
func chain(n int, link string) string {
	return "func.func @kernel(%v0: !t, %b: !t) -> !t {\n" + repeat(n, link) + numbered(n, "return %v$I : !t\n}\n")
}

func additions(n int) string {
	return chain(n, "%v$J = linalg.add ins(%v$I, %b : !t, !t) outs(%v$I : !t) -> !t\n")
}

// tiledAdditions tiles a chain of additions, and then applies steps to their function.
func tiledAdditions(steps ...string) func(int) string {
	return func(n int) string {
		return module(additions(n), match("all", "linalg.add")+tile("all")+onFunctions(steps...))
	}
}

func match(handle, op string) string {
	return fmt.Sprintf("%%%s = transform.structured.match ops{[%q]} in %%root : (!h) -> !h\n", handle, op)
}

func tile(handle string) string {
	return "%tiles:2 = transform.structured.tile_using_for %" + handle + " tile_sizes [4] : (!h) -> (!h, !h)\n"
}

func onFunctions(steps ...string) string {
	text := match("f0", "func.func")
	for i, step := range steps {
		text += numbered(i, step)
	}
	return text
}
