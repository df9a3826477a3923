// The simplifications of TOSA, each of which keeps the values.
// RUN: tinytile-interp %s --check | FileCheck %s --implicit-check-not='tosa.{{(clamp|transpose|pad|concat|reshape|add|abs|negate|max_pool2d)}}'
!op = !transform.any_op
!t = tensor<2x3x4xf32>
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @clamps
  // CHECK-NEXT:  tosa.clamp %arg0 {max_val = 3 : i8, min_val = 0 : i8}
  func.func @clamps(%x: tensor<9xi8>) -> tensor<9xi8> {
    %0 = tosa.clamp %x {min_val = 0 : i8, max_val = 100 : i8} : (tensor<9xi8>) -> tensor<9xi8>
    %1 = tosa.clamp %0 {min_val = -5 : i8, max_val = 3 : i8} : (tensor<9xi8>) -> tensor<9xi8>
    %2 = tosa.clamp %1 {min_val = -128 : i8, max_val = 127 : i8} : (tensor<9xi8>) -> tensor<9xi8>
    return %2 : tensor<9xi8>
  }

  // CHECK-LABEL: func @transposes
  // CHECK-NEXT:  tosa.transpose %arg0 {perms = array<i32: 2, 1, 0>}
  func.func @transposes(%x: !t) -> tensor<4x3x2xf32> {
    %0 = tosa.transpose %x {perms = array<i32: 1, 2, 0>} : (!t) -> tensor<3x4x2xf32>
    %1 = tosa.transpose %0 {perms = array<i32: 1, 0, 2>} : (tensor<3x4x2xf32>) -> tensor<4x3x2xf32>
    return %1 : tensor<4x3x2xf32>
  }

  // CHECK-LABEL: func @moved_unit_dimension
  // CHECK:       tosa.reshape %arg0, {{.*}} -> tensor<1x2x3xf32>
  func.func @moved_unit_dimension(%x: tensor<6xf32>) -> tensor<1x2x3xf32> {
    %shape = tosa.const_shape {values = dense<[2, 1, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
    %0 = tosa.reshape %x, %shape : (tensor<6xf32>, !tosa.shape<3>) -> tensor<2x1x3xf32>
    %1 = tosa.transpose %0 {perms = array<i32: 1, 0, 2>} : (tensor<2x1x3xf32>) -> tensor<1x2x3xf32>
    return %1 : tensor<1x2x3xf32>
  }

  // CHECK-LABEL: func @pad_into_convolution
  // CHECK:       tosa.conv2d %arg0, {{.*}} pad = array<i64: 2, 0, 0, 1>
  func.func @pad_into_convolution(%x: tensor<1x3x3x1xf32>, %w: tensor<1x2x2x1xf32>, %b: tensor<1xf32>) -> tensor<1x4x3x1xf32> {
    %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %amounts = tosa.const_shape {values = dense<[0, 0, 1, 0, 0, 1, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
    %0 = tosa.pad %x, %amounts, %zero : (tensor<1x3x3x1xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
    %1 = tosa.conv2d %0, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>}
        : (tensor<1x4x4x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x3x1xf32>
    return %1 : tensor<1x4x3x1xf32>
  }

  // CHECK-LABEL: func @slice_of_concats
  // CHECK:       tosa.slice %arg1
  func.func @slice_of_concats(%x: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<2xf32> {
    %start = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
    %size = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
    %0 = tosa.concat %x, %y {axis = 0 : i32} : (tensor<3xf32>, tensor<4xf32>) -> tensor<7xf32>
    %1 = tosa.concat %x, %0 {axis = 0 : i32} : (tensor<3xf32>, tensor<7xf32>) -> tensor<10xf32>
    %2 = tosa.slice %1, %start, %size : (tensor<10xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xf32>
    return %2 : tensor<2xf32>
  }

  // CHECK-LABEL: func @identities
  // CHECK-NEXT:  tosa.abs %arg0
  // CHECK-NEXT:  return
  func.func @identities(%x: !t) -> !t {
    %point = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %zero = "tosa.const"() <{values = dense<0.0> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>
    %0 = tosa.add %zero, %x : (tensor<1x1x1xf32>, !t) -> !t
    %1 = tosa.negate %0, %point, %point : (!t, tensor<1xf32>, tensor<1xf32>) -> !t
    %2 = tosa.negate %1, %point, %point : (!t, tensor<1xf32>, tensor<1xf32>) -> !t
    %3 = tosa.abs %2 : (!t) -> !t
    %4 = tosa.abs %3 : (!t) -> !t
    return %4 : !t
  }

  // CHECK-LABEL: func @pool_of_one
  // CHECK-NEXT:  return %arg0
  func.func @pool_of_one(%x: tensor<2x1x1x3xf32>) -> tensor<2x1x1x3xf32> {
    %0 = tosa.max_pool2d %x {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<2x1x1x3xf32>) -> tensor<2x1x1x3xf32>
    return %0 : tensor<2x1x1x3xf32>
  }

  // CHECK-LABEL: func @open_shapes
  // CHECK-NEXT:  tosa.exp {{.*}} -> tensor<2x3x4xf32>
  // CHECK-NEXT:  tosa.reduce_sum {{.*}} -> tensor<2x1x4xf32>
  // CHECK-NEXT:  tensor.cast {{.*}} to tensor<?x1x?xf32>
  func.func @open_shapes(%x: !t) -> tensor<?x1x?xf32> {
    %0 = tosa.exp %x : (!t) -> tensor<*xf32>
    %1 = tosa.reduce_sum %0 {axis = 1 : i32} : (tensor<*xf32>) -> tensor<?x1x?xf32>
    return %1 : tensor<?x1x?xf32>
  }

  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    %simple = transform.apply_registered_pass "canonicalize" to %root : (!op) -> !op
    %shaped = transform.apply_registered_pass "tosa-infer-shapes" to %simple : (!op) -> !op
    transform.yield
  }
}
