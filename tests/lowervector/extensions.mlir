// A contraction takes the narrow operands when both were widened, and still accumulates in the wide type.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @dot(
// CHECK-NOT:   arith.extsi
// CHECK:       vector.contract {{.*}} %arg0, %arg1, %arg2 : vector<4xi8>, vector<4xi8> into i32
func.func @dot(%a: vector<4xi8>, %b: vector<4xi8>, %sum: i32) -> i32 {
  %wide_a = arith.extsi %a : vector<4xi8> to vector<4xi32>
  %wide_b = arith.extsi %b : vector<4xi8> to vector<4xi32>
  %r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"]} %wide_a, %wide_b, %sum : vector<4xi32>, vector<4xi32> into i32
  return %r : i32
}

// A contraction widens by the sign, so an unsigned extension must stay.
// CHECK-LABEL: func @unsigned_dot(
// CHECK-COUNT-2: arith.extui
func.func @unsigned_dot(%a: vector<4xi8>, %b: vector<4xi8>, %sum: i32) -> i32 {
  %wide_a = arith.extui %a : vector<4xi8> to vector<4xi32>
  %wide_b = arith.extui %b : vector<4xi8> to vector<4xi32>
  %r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"]} %wide_a, %wide_b, %sum : vector<4xi32>, vector<4xi32> into i32
  return %r : i32
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.fold_arith_extension
    } : !op
    transform.yield
  }
}
