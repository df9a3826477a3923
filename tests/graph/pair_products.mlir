// Products of narrow integers, signed or not, become contractions of pairs of 16 bits.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @signed(
// CHECK:       vector.contract {{.*}}x2xi16>, vector<{{.*}}x2xi16> into vector<{{.*}}xi32>
func.func @signed(%a: tensor<13x6xi8>, %b: tensor<6x21xi16>, %c: tensor<13x21xi32>) -> tensor<13x21xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<13x6xi8>, tensor<6x21xi16>) outs(%c : tensor<13x21xi32>) -> tensor<13x21xi32>
  return %r : tensor<13x21xi32>
}

// CHECK-LABEL: func @unsigned_convolution(
// CHECK:       arith.extui {{.*}}xi16>
// CHECK:       vector.contract
func.func @unsigned_convolution(%x: tensor<11x10xi8>, %f: tensor<3x10x17xi8>, %c: tensor<9x17xi32>) -> tensor<9x17xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(w, f, k, c) -> (w + k, c)>, affine_map<(w, f, k, c) -> (k, c, f)>, affine_map<(w, f, k, c) -> (w, f)>],
      iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%x, %f : tensor<11x10xi8>, tensor<3x10x17xi8>) outs(%c : tensor<9x17xi32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %wa = arith.extui %a : i8 to i32
    %wb = arith.extsi %b : i8 to i32
    %p = arith.muli %wa, %wb : i32
    %s = arith.addi %sum, %p : i32
    linalg.yield %s : i32
  } -> tensor<9x17xi32>
  return %r : tensor<9x17xi32>
}

// CHECK-LABEL: func @dynamic_rows_and_odd_depth(
// CHECK:       tensor.pad {{.*}} low[0, 0] high[0, 1]
// CHECK:       vector.contract {{.*}}x2xi16>
func.func @dynamic_rows_and_odd_depth(%a: tensor<?x7xi16>, %b: tensor<7x9xi8>, %c: tensor<?x9xi32>) -> tensor<?x9xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x7xi16>, tensor<7x9xi8>) outs(%c : tensor<?x9xi32>) -> tensor<?x9xi32>
  return %r : tensor<?x9xi32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.tinytile.pair_products %ops : !op
    transform.include @vectorize failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
