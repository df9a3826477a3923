// Steps on operands that they rarely meet.
// RUN: tinytile-interp opt --split-input-file --transform-interpreter --verify-diagnostics %s | FileCheck %s

// A tile that is larger than its loop is still padded to its full size.
// CHECK-LABEL: @short_loop
// CHECK: linalg.exp {{.*}} -> tensor<8xf32>
func.func @short_loop(%a: tensor<5xf32>) -> tensor<5xf32> {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c5 step %c8 iter_args(%t = %a) -> tensor<5xf32> {
    %n = affine.min affine_map<(i) -> (8, 5 - i)>(%i)
    %s = tensor.extract_slice %t[%i] [%n] [1] : tensor<5xf32> to tensor<?xf32>
    %e = linalg.exp ins(%s : tensor<?xf32>) outs(%s : tensor<?xf32>) -> tensor<?xf32>
    %u = tensor.insert_slice %e into %t[%i] [%n] [1] : tensor<?xf32> into tensor<5xf32>
    scf.yield %u : tensor<5xf32>
  }
  return %r : tensor<5xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %op {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// A maximum that assumes finite operands starts from a finite number, and the merge agrees with its init on what is static.
// CHECK-LABEL: @finite_maximum
// CHECK: arith.constant -3.40282347E+38 : f32
// CHECK: linalg.reduce ins({{.*}} : tensor<?x4xf32>) outs({{.*}} : tensor<?xf32>)
func.func @finite_maximum(%a: tensor<6x10xf32>, %init: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<6x10xf32>) outs(%init : tensor<?xf32>) {
  ^bb0(%x: f32, %most: f32):
    %m = arith.maximumf %x, %most fastmath<ninf> : f32
    linalg.yield %m : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %r:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 4] : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: @read_of_pad
// CHECK-NOT: tensor.pad
// CHECK: vector.transfer_read %arg0[{{.*}}], %arg1 : tensor<5xf32>, vector<8xf32>
func.func @read_of_pad(%a: tensor<5xf32>, %value: f32) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %p = tensor.pad %a low[0] high[3] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<5xf32> to tensor<8xf32>
  %v = vector.transfer_read %p[%c0], %zero {in_bounds = [true]} : tensor<8xf32>, vector<8xf32>
  return %v : vector<8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.linalg.pad_vectorization } : !op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @wider_than_source
// CHECK: %[[VIEW:.*]] = memref.expand_shape
// CHECK: vector.load %[[VIEW]]
func.func @wider_than_source(%a: memref<32xf32>, %i: index) -> vector<1x4xf32> {
  %view = memref.expand_shape %a [[0, 1]] output_shape [4, 8] : memref<32xf32> into memref<4x8xf32>
  %v = vector.load %view[%i, %i] : memref<4x8xf32>, vector<1x4xf32>
  return %v : vector<1x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.apply_registered_pass "fold-memref-alias-ops" to %f : (!op) -> !op
    transform.yield
  }
}

// -----

func.func @zero_stride(%x: tensor<1x3x3x1xf32>, %w: tensor<3x3x1x2xf32>, %y: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<0> : tensor<2xi64>} ins(%x, %w : tensor<1x3x3x1xf32>, tensor<3x3x1x2xf32>)
      outs(%y : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!op) -> !op
    // expected-error @below {{img2col needs them to be positive}}
    %r:2 = transform.structured.convert_conv2d_to_img2col %op : (!op) -> (!op, !op)
    transform.yield
  }
}
