// Products of bytes become contractions of four unsigned by four signed bytes, whichever kinds the payload has.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: tinytile-interp --check --engine=native --strict %s -o %t
// RUN: tinytile-interp --check --engine=native --strict --schedule=cpu %s -o %t

// CHECK-LABEL: func @signed(
// CHECK-DAG:   arith.constant dense<-128> : vector<{{.*}}xi32>
// CHECK:       arith.xori
// CHECK:       arith.extsi {{.*}}x4xi8> to
// CHECK:       arith.extui {{.*}}x4xi8> to
// CHECK:       vector.contract {{.*}}x4xi16>, vector<{{.*}}x4xi16> into vector<{{.*}}xi32>
func.func @signed(%a: tensor<21x12xi8>, %b: tensor<12x69xi8>, %c: tensor<21x69xi32>) -> tensor<21x69xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<21x12xi8>, tensor<12x69xi8>) outs(%c : tensor<21x69xi32>) -> tensor<21x69xi32>
  return %r : tensor<21x69xi32>
}

// CHECK-LABEL: func @unsigned_from_a_fill(
// CHECK-DAG:   arith.constant dense<128> : vector<{{.*}}xi32>
// CHECK:       arith.xori
// CHECK:       vector.contract
func.func @unsigned_from_a_fill(%a: tensor<2x19x8xi8>, %b: tensor<2x8x67xi8>) -> tensor<2x19x67xi32> {
  %seven = arith.constant 7 : i32
  %empty = tensor.empty() : tensor<2x19x67xi32>
  %c = linalg.fill ins(%seven : i32) outs(%empty : tensor<2x19x67xi32>) -> tensor<2x19x67xi32>
  %r = linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<2x19x8xi8>, tensor<2x8x67xi8>) outs(%c : tensor<2x19x67xi32>) -> tensor<2x19x67xi32>
  return %r : tensor<2x19x67xi32>
}

// CHECK-LABEL: func @strided_convolution(
// CHECK:       arith.xori
// CHECK:       vector.contract
func.func @strided_convolution(%x: tensor<1x9x13x8xi8>, %f: tensor<3x3x8x70xi8>, %c: tensor<1x4x6x70xi32>) -> tensor<1x4x6x70xi32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %f : tensor<1x9x13x8xi8>, tensor<3x3x8x70xi8>) outs(%c : tensor<1x4x6x70xi32>) -> tensor<1x4x6x70xi32>
  return %r : tensor<1x4x6x70xi32>
}

// CHECK-LABEL: func @already_mixed(
// CHECK-NOT:   arith.xori
// CHECK:       vector.contract
func.func @already_mixed(%a: tensor<20x8xi8>, %b: tensor<65x8xi8>, %c: tensor<20x65xi32>) -> tensor<20x65xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<20x8xi8>, tensor<65x8xi8>) outs(%c : tensor<20x65xi32>) {
  ^bb0(%x: i8, %y: i8, %sum: i32):
    %wx = arith.extui %x : i8 to i32
    %wy = arith.extsi %y : i8 to i32
    %p = arith.muli %wx, %wy : i32
    %s = arith.addi %sum, %p : i32
    linalg.yield %s : i32
  } -> tensor<20x65xi32>
  return %r : tensor<20x65xi32>
}

// CHECK-LABEL: func @dynamic_rows_and_odd_depth(
// CHECK:       tensor.pad {{.*}} low[0, 0] high[0, 1]
// CHECK:       vector.contract {{.*}}x4xi16>
func.func @dynamic_rows_and_odd_depth(%a: tensor<?x7xi8>, %b: tensor<7x66xi8>, %c: tensor<?x66xi32>) -> tensor<?x66xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x7xi8>, tensor<7x66xi8>) outs(%c : tensor<?x66xi32>) -> tensor<?x66xi32>
  return %r : tensor<?x66xi32>
}

// CHECK-LABEL: func @constant_weights(
// CHECK:       arith.constant dense<{{\[\[}}1, -2, 3, -128], [5, 6, 127, 8], [-9, 10, 11, 12], [0, 0, 0, 0]]>
// CHECK:       vector.contract {{.*}}x4xi16>
func.func @constant_weights(%a: tensor<5x3xi8>, %c: tensor<5x4xi32>) -> tensor<5x4xi32> {
  %b = arith.constant dense<[[1, -2, 3, -128], [5, 6, 127, 8], [-9, 10, 11, 12]]> : tensor<3x4xi8>
  %r = linalg.matmul ins(%a, %b : tensor<5x3xi8>, tensor<3x4xi8>) outs(%c : tensor<5x4xi32>) -> tensor<5x4xi32>
  return %r : tensor<5x4xi32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.matmul", "linalg.batch_matmul", "linalg.conv_2d_nhwc_hwcf", "linalg.generic"]}
        in %root : (!op) -> !op
    transform.tinytile.quad_products %ops : !op
    transform.include @vectorize failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
