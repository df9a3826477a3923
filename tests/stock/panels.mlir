// The sequences that a schedule for products is made of: the fill and the consumer join the parallel tiles, the reduction runs
// in steps, and the right operand is copied for each.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @product(
// CHECK:       scf.forall
// CHECK:       linalg.fill {{.*}} -> tensor<4x8xf32>
// CHECK:       scf.for
// CHECK:       %[[PACKED:.*]] = linalg.copy {{.*}} -> tensor<5x8xf32>
// CHECK:       linalg.matmul ins(%{{.*}}, %[[PACKED]] : tensor<4x5xf32>, tensor<5x8xf32>)
// CHECK:       scf.yield
// CHECK:       linalg.abs {{.*}} -> tensor<4x8xf32>
// CHECK:       scf.forall.in_parallel
func.func @product(%a: tensor<8x10xf32>, %b: tensor<10x16xf32>, %out: tensor<8x16xf32>) -> tensor<8x16xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x16xf32>) -> tensor<8x16xf32>
  %sums = linalg.matmul ins(%a, %b : tensor<8x10xf32>, tensor<10x16xf32>) outs(%zeros : tensor<8x16xf32>) -> tensor<8x16xf32>
  %r = linalg.abs ins(%sums : tensor<8x16xf32>) outs(%out : tensor<8x16xf32>) -> tensor<8x16xf32>
  return %r : tensor<8x16xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %lanes = transform.param.constant 8 -> !n
    %rows = transform.param.constant 2 -> !n
    %points = transform.param.constant 32 -> !n
    %panel = transform.include @tile_and_fuse failures(propagate) (%op, %lanes, %rows, %points) : (!op, !n, !n, !n) -> !op
    %depth = transform.param.constant 5 -> !n
    %step = transform.include @tile_reduction failures(propagate) (%panel, %depth) : (!op, !n) -> !op
    %right = transform.param.constant 1 -> !n
    %packed = transform.include @pack failures(propagate) (%step, %right) : (!op, !n) -> !op
    transform.yield
  }
}
