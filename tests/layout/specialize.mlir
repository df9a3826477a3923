// A specialized matrix product keeps its transposed operands and its unsigned casts.
// RUN: tinytile-interp --entry=named --check %s | FileCheck %s --check-prefix=NAMED
!op = !transform.any_op
func.func @product(%a: tensor<4x4xi8>, %b: tensor<4x4xi8>, %c: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(k, m, n) -> (m, k)>, affine_map<(k, m, n) -> (n, k)>, affine_map<(k, m, n) -> (m, n)>],
      iterator_types = ["reduction", "parallel", "parallel"]}
      ins(%a, %b : tensor<4x4xi8>, tensor<4x4xi8>) outs(%c : tensor<4x4xi32>) {
  ^bb0(%x: i8, %y: i8, %acc: i32):
    %wide_x = arith.extui %x : i8 to i32
    %wide_y = arith.extui %y : i8 to i32
    %term = arith.muli %wide_y, %wide_x : i32
    %s = arith.addi %term, %acc : i32
    linalg.yield %s : i32
  } -> tensor<4x4xi32>
  return %r : tensor<4x4xi32>
}

module attributes {transform.with_named_sequence} {
  // NAMED: affine_map<(d0, d1, d2) -> (d1, d2)>
  // NAMED: linalg.matmul indexing_maps = {{.*}} {cast = #linalg.type_fn<cast_unsigned>}
  transform.named_sequence @named(%root: !op) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %s = transform.structured.specialize %g : (!op) -> !op
    transform.yield
  }
}
