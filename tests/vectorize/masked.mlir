// The lanes beyond a partial tile reach no result, and do not divide by zero.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @sum_of_quotients
  // CHECK:       %[[MASK:.*]] = vector.create_mask {{.*}} : vector<2x4xi1>
  // CHECK:       %[[SAFE:.*]] = arith.select %[[MASK]]
  // CHECK:       arith.divui %{{.*}}, %[[SAFE]]
  // CHECK:       vector.mask %[[MASK]] { vector.multi_reduction <add>
  func.func @sum_of_quotients(%a: tensor<5x7xi32>, %b: tensor<7xi32>, %out: tensor<5xi32>) -> tensor<5xi32> {
    %one = arith.constant 1 : i32
    %r = linalg.generic {
        indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>],
        iterator_types = ["parallel", "reduction"]}
        ins(%a, %b : tensor<5x7xi32>, tensor<7xi32>) outs(%out : tensor<5xi32>) {
    ^bb0(%x: i32, %y: i32, %acc: i32):
      %odd = arith.ori %y, %one : i32
      %q = arith.divui %x, %odd : i32
      %sum = arith.addi %acc, %q : i32
      linalg.yield %sum : i32
    } -> tensor<5xi32>
    return %r : tensor<5xi32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tiles, %loops:2 = transform.structured.tile_using_for %ops tile_sizes [2, 4] : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %tiles vector_sizes [2, 4] : !op
    transform.yield
  }
}
