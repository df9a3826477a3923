// A pass that is not built in runs in upstream's tool, on the target alone, and what comes back keeps its locations.
// REQUIRES: mlir-opt-22
// DEFINE: %{tool} = tinytile-interp %s --mlir-opt=mlir-opt-22
// RUN: %{tool} --check 2>&1 | FileCheck %s
// RUN: %{tool} --entry=on_module | FileCheck %s --check-prefix=MODULE
// RUN: %{tool} --entry=own_pipeline | FileCheck %s --check-prefix=LLVM
// RUN: not %{tool} --entry=misspelt 2>&1 | FileCheck %s --check-prefix=MISSPELT
// RUN: not %{tool} --entry=bad_option 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: not %{tool} --entry=failing 2>&1 | FileCheck %s --check-prefix=FAILING
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s --check-prefix=NO-FLAG
// RUN: not tinytile-interp %s --mlir-opt=%t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: mlir-opt %s --test-transform-dialect-erase-schedule --affine-loop-tile=tile-size=2 --mlir-opt=mlir-opt-22 | FileCheck %s --check-prefix=MODULE

// CHECK-DAG:   mlir_opt.mlir:[[#@LINE+21]]:{{[0-9]+}}: remark: still here
// CHECK-DAG:   checked: @fill
// CHECK-DAG:   affine.for {{.*}} = 0 to 8 step 4
// CHECK-DAG:   affine.for {{.*}} = 0 to 6 {
// MODULE:      affine.for {{.*}} = 0 to 8 step 2
// MODULE:      affine.for {{.*}} = 0 to 6 step 2
// LLVM:        llvm.func @fill(
// MISSPELT:    error: the pass affine-loop-tyle is not built in, and mlir-opt-22 refuses it: {{.*}}affine-loop-tyle
// OPTION:      error: {{.*}} refuses it: no such option size
// FAILING:     error: the pass convert-async-to-llvm {{.*}} restricted to 'builtin.module'
// NO-FLAG:     error: no built-in pass is named "affine-loop-tile"
// NO-FLAG:     --mlir-opt=PATH
// MISSING:     is not a program that can be run
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  memref.global "private" constant @seven : memref<f32> = dense<7.0>
  func.func @fill(%a: memref<8xf32>) {
    %global = memref.get_global @seven : memref<f32>
    %seven = memref.load %global[] : memref<f32>
    func.call @other(%a, %seven) : (memref<8xf32>, f32) -> ()
    affine.for %i = 0 to 8 {
      affine.store %seven, %a[%i] : memref<8xf32>
    }
    return
  }
  func.func private @other(%a: memref<8xf32>, %x: f32) {
    affine.for %i = 0 to 6 {
      affine.store %x, %a[%i] : memref<8xf32>
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %fill = transform.structured.match attributes {sym_name = "fill"} in %root : (!op) -> !op
    %tiled = transform.apply_registered_pass "affine-loop-tile" with options = {"tile-size" = 4} to %fill : (!op) -> !op
    %store = transform.structured.match ops{["affine.store"]} in %tiled : (!op) -> !op
    transform.debug.emit_remark_at %store, "still here" : !op
    transform.yield
  }
  transform.named_sequence @on_module(%root: !op {transform.consumed}) {
    %tiled = transform.apply_registered_pass "affine-loop-tile" with options = {"tile-size" = 2} to %root : (!op) -> !op
    transform.yield
  }
  transform.named_sequence @own_pipeline(%root: !op {transform.consumed}) {
    %done = transform.apply_registered_pass "mlir-opt" with options = {pipeline = "lower-affine,convert-scf-to-cf,convert-to-llvm"} to %root : (!op) -> !op
    transform.yield
  }
  transform.named_sequence @misspelt(%root: !op {transform.consumed}) {
    transform.sequence %root : !op failures(suppress) {
    ^bb0(%module: !op):
      %tiled = transform.apply_registered_pass "affine-loop-tyle" to %module : (!op) -> !op
    }
    transform.yield
  }
  transform.named_sequence @bad_option(%root: !op {transform.consumed}) {
    %tiled = transform.apply_registered_pass "affine-loop-tile" with options = {size = 2} to %root : (!op) -> !op
    transform.yield
  }
  transform.named_sequence @failing(%root: !op {transform.readonly}) {
    %fill = transform.structured.match attributes {sym_name = "fill"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "convert-async-to-llvm" to %fill : (!op) -> !op
    transform.yield
  }
}
