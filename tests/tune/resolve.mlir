// The tuned schedule has no choice or constraint left, and gives what the selections give: here, in `opt` and in mlir-opt.
// REQUIRES: mlir-opt-22
// DEFINE: %{choices} = --set=pair=[4,6] --set=loop=1 --set=mode=disabled --set=part=2
// RUN: tinytile-interp tune %s --entry=main --search=exhaustive --measure-with='echo 1 #' --retune %{choices} -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir --implicit-check-not=transform.tune --implicit-check-not=smt --implicit-check-not=split_handle --implicit-check-not=unused
// RUN: tinytile-interp %s --entry=main %{choices} -o %t.want
// RUN: tinytile-interp %t.mlir | diff %t.want -
// RUN: tinytile-interp %t.mlir --entry=main | diff %t.want -
// RUN: tinytile-interp %s --schedule=%t.mlir | diff %t.want -
// RUN: mlir-opt %t.mlir --transform-interpreter | FileCheck %s --check-prefix=APPLIED
// RUN: mlir-opt-22 %t.mlir --transform-interpreter | FileCheck %s --check-prefix=APPLIED

// CHECK:     func.func @kernel
// CHECK:     @__transform_main
// CHECK-NEXT:  transform.include @main
// CHECK:     @main
// CHECK:       %pair.tuned = transform.param.constant [4, 6]
// CHECK-NOT:   tile_using_forall
// CHECK:       transform.include @divide failures
// CHECK:       transform.include @divide_2 failures
// CHECK:       transform.include @divide failures
// CHECK:     named_sequence @divide(
// CHECK:       transform.param.constant 2
// CHECK-NEXT:  transform.param.constant 2
// CHECK:     named_sequence @divide_2(
// CHECK:       transform.param.constant 3

// APPLIED: scf.for
// APPLIED: linalg.exp {{.*}} -> tensor<2x3xf32>
!op = !transform.any_op
!n = !transform.param<i64>
func.func @kernel(%a: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %r = linalg.exp ins(%a : tensor<8x12xf32>) outs(%a : tensor<8x12xf32>) -> tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @unused() {
    %n = transform.tune.knob<"never"> options = range<1, 3> -> !n
    transform.yield
  }
  transform.named_sequence @divide(%whole: !n {transform.readonly}) -> !n {
    %part = transform.tune.knob<"part"> options = range<1, 3> -> !n
    %q = transform.smt.constrain_params(%whole, %part) : (!n, !n) -> !n {
    ^bb0(%x: !smt.int, %y: !smt.int):
      %times = smt.int.div %x, %y
      smt.yield %times : !smt.int
    }
    transform.yield %q : !n
  }
  transform.named_sequence @main(%root: !op) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %pair = transform.tune.knob<"pair"> options = [[4, 6], [2, 2]] -> !transform.any_param
    %m, %n = transform.param.split_handle %pair : (!transform.any_param) -> (!n, !n)
    transform.tune.alternatives<"loop"> {
      %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [%m, %n] : (!op, !n, !n) -> (!op, !op)
    }, {
      %rows = transform.include @divide failures(propagate) (%m) : (!n) -> !n
      %columns = transform.include @divide failures(propagate) (%n) : (!n) -> !n
      %again = transform.include @divide failures(propagate) (%m) : (!n) -> !n
      %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [%rows, %columns] : (!op, !n, !n) -> (!op, !op, !op)
    }
    %mode = transform.tune.knob<"mode"> options = ["normal", "disabled"] -> !transform.any_param
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.apply_registered_pass "canonicalize" with options = {"region-simplify" = %mode} to %f : (!op, !transform.any_param) -> !op
    transform.yield
  }
}
