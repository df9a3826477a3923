// opt has mlir-opt's own flags, and names as a flag one that it lacks.
// RUN: split-file %s %t
// DEFINE: %{opt} = mlir-opt %t/k.mlir -o /dev/null -p 'builtin.module(func.func(cse,canonicalize))'
// RUN: %{opt} --mlir-print-ir-before=cse --mlir-print-ir-after=cse --mlir-print-ir-after canonicalize 2>&1 | FileCheck %s --check-prefix=SOME
// SOME:      // -----// IR Dump Before CSE (cse) //----- //
// SOME-NEXT: func.func @twice
// SOME-COUNT-2: arith.muli
// SOME:      IR Dump After CSE (cse)
// SOME:      arith.muli
// SOME-NOT:  {{arith.muli|Before}}
// SOME:      IR Dump After Canonicalizer (canonicalize)
// SOME:      IR Dump Before CSE (cse)
// SOME-NEXT: func.func @constants
// RUN: %{opt} --mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-print-ir-module-scope 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHANGE --implicit-check-not=Dump
// CHANGE:      IR Dump After CSE (cse) ('func.func' operation: @twice)
// CHANGE-NEXT: module {
// RUN: not mlir-opt %t/k.mlir --cse --transform-interpreter --mlir-print-ir-after-failure 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAILURE --implicit-check-not=Dump
// FAILURE: IR Dump After InterpreterPass Failed (transform-interpreter)
// RUN: %{opt} --mlir-print-ir-after-all --mlir-print-ir-tree-dir=%t/tree
// RUN: grep 'func.func @twice' %t/tree/builtin_module_no-symbol-name/func_func_twice/0_1_canonicalize.mlir
// RUN: not %{opt} --mlir-print-ir-after=csee 2>&1 | grep 'did you mean "cse"'

// RUN: %{opt} --mlir-timing 2>&1 | FileCheck %s --check-prefix=TIME
// TIME:      Total Execution Time: {{[0-9.]+}} seconds
// TIME:      %)  Parser
// TIME-NEXT: %)  CSE
// TIME-NEXT: %)  Canonicalizer
// TIME-NEXT: %)  Output
// TIME:      (100.0%)  Total
// RUN: %{opt} --mlir-timing --mlir-output-format=json 2>&1 | grep '"percentage": 100.0}, "name": "Total"}'

// RUN: mlir-opt %t/k.mlir --mlir-elide-elementsattrs-if-larger=2 --mlir-elide-resource-strings-if-larger=8 --verify-roundtrip \
// RUN:   | FileCheck %s --check-prefix=ELIDE
// ELIDE:     dense_resource<__elided__> : tensor<3xi32>
// ELIDE:     dense<[1, 2]> : tensor<2xi32>
// ELIDE:     dense<7> : tensor<9xi32>
// ELIDE:     dense_resource<blob>
// ELIDE-NOT: 0x04
// A dump does not lose what it elides.
// RUN: mlir-opt %t/element.mlir --mlir-elide-elementsattrs-if-larger=2 --mlir-print-ir-before-all --canonicalize -o %t/out 2>&1 | grep __elided__
// RUN: grep 'arith.constant 30 : i32' %t/out

// RUN: echo "--cse '--canonicalize=top-down=false max-iterations=3' @%t/more" > %t/args && echo --mlir-print-op-generic > %t/more
// RUN: mlir-opt @%t/args %t/k.mlir | grep -c '"arith.muli"' | grep 1
// RUN: echo @%t/loop > %t/loop && not mlir-opt @%t/loop 2>&1 | grep 'includes itself'
// RUN: mlir-opt --version %t/k.mlir | grep 'MLIR 22'
// RUN: mlir-opt --show-dialects | grep 'affine,arith,'
// RUN: not mlir-opt --mlir-print-value-users %t/k.mlir 2>&1 | grep 'the flag --mlir-print-value-users is not built in'
// RUN: not mlir-opt --mlir-such-thing %t/k.mlir 2>&1 | grep 'unknown flag --mlir-such-thing'
// RUN: mlir-opt %t/parts.mlir --split-input-file --output-split-marker='// next' | grep '// next'
// RUN: mlir-opt %t/two_faults.mlir --verify-diagnostics=lines

//--- k.mlir
func.func @twice(%x: i32) -> (i32, i32) {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  return %a, %b : i32, i32
}
func.func @constants() -> (tensor<3xi32>, tensor<2xi32>, tensor<9xi32>, tensor<2xi32>) {
  %a = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = arith.constant dense<[1, 2]> : tensor<2xi32>
  %c = arith.constant dense<7> : tensor<9xi32>
  %d = arith.constant dense_resource<blob> : tensor<2xi32>
  return %a, %b, %c, %d : tensor<3xi32>, tensor<2xi32>, tensor<9xi32>, tensor<2xi32>
}
{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000" } } #-}
//--- element.mlir
func.func @element() -> i32 {
  %all = arith.constant dense<[10, 20, 30]> : tensor<3xi32>
  %last = arith.constant 2 : index
  %one = tensor.extract %all[%last] : tensor<3xi32>
  return %one : i32
}
//--- parts.mlir
// -----
//--- two_faults.mlir
func.func @f(%x: f32) {
  // expected-error @below {{one}}
  return %x : f32
}
func.func @g(%x: f32) {
  // expected-error @below {{another}}
  return %x : f32
}
