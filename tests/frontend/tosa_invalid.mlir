// TOSA that is malformed, or that cannot be lowered, is a located error.
// RUN: mlir-opt %s --split-input-file --verify-diagnostics --tosa-to-linalg

func.func @f(%v0: tensor<2x3xf32>, %v1: tensor<3xf32>) -> tensor<2x3xf32> {
  // expected-error @+1 {{differ in rank}}
  %r = tosa.add %v0, %v1 : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>, %v1: tensor<3xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{only 1 is broadcast}}
  %r = tosa.add %v0, %v1 : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>, %v1: tensor<2xi32>) -> tensor<2xf32> {
  // expected-error @+1 {{the same element type}}
  %r = tosa.add %v0, %v1 : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{its operands give tensor<2xf32>}}
  %r = tosa.exp %v0 : (tensor<2xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @f(%v0: tensor<0xf32>) -> tensor<0xf32> {
  // expected-error @+1 {{not empty}}
  %r = tosa.exp %v0 : (tensor<0xf32>) -> tensor<0xf32>
  return %r : tensor<0xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>, %v1: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{it gives i1}}
  %r = tosa.greater %v0, %v1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{is empty}}
  %r = tosa.clamp %v0 {min_val = 2.0 : f32, max_val = 1.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>, %v1: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{one of PROPAGATE, IGNORE}}
  %r = tosa.maximum %v0, %v1 {nan_mode = SKIP} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>, %v1: tensor<2xf32>) -> tensor<2xf32> {
  %v2 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @+1 {{cannot be shifted}}
  %r = tosa.mul %v0, %v1, %v2 : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @f(%v0: tensor<2xf32>) -> tensor<1xf32> {
  // expected-error @+1 {{has no axis 1}}
  %r = tosa.reduce_sum %v0 {axis = 1 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// -----

func.func @f(%v0: tensor<1x2x3xf32>, %v1: tensor<1x4x2xf32>) -> tensor<1x2x2xf32> {
  %v2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %v3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @+1 {{the inner size: 3 and 4}}
  %r = tosa.matmul %v0, %v1, %v2, %v3 : (tensor<1x2x3xf32>, tensor<1x4x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  return %r : tensor<1x2x2xf32>
}

// -----

func.func @f(%v0: tensor<1x2x3xf32>, %v1: tensor<1x3x2xf32>) -> tensor<1x2x2xf32> {
  %v2 = "tosa.const"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %v3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @+1 {{zero point of floats must be 0}}
  %r = tosa.matmul %v0, %v1, %v2, %v3 : (tensor<1x2x3xf32>, tensor<1x3x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  return %r : tensor<1x2x2xf32>
}

// -----

func.func @f(%v0: tensor<1x6x6x1xf32>, %v1: tensor<2x3x3x1xf32>, %v2: tensor<2xf32>) -> tensor<1x2x2x2xf32> {
  %v3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %v4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @+1 {{does not end where the padded input of 6 does}}
  %r = tosa.conv2d %v0, %v1, %v2, %v3, %v4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x6x6x1xf32>, tensor<2x3x3x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}

// -----

func.func @f(%v0: tensor<1x6x6x1xf32>, %v1: tensor<2x3x3x1xf32>, %v2: tensor<2xf32>) -> tensor<1x2x2x2xf32> {
  %v3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %v4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @+1 {{must be positive}}
  %r = tosa.conv2d %v0, %v1, %v2, %v3, %v4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 0, 1>} : (tensor<1x6x6x1xf32>, tensor<2x3x3x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}

// -----

func.func @f(%v0: tensor<1x3x3x1xf32>, %v1: tensor<2x3x3x1xf32>, %v2: tensor<3xf32>) -> tensor<1x1x1x2xf32> {
  %v3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %v4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @+1 {{2 output channels, but 3 biases}}
  %r = tosa.conv2d %v0, %v1, %v2, %v3, %v4 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x1xf32>, tensor<2x3x3x1xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x2xf32>
  return %r : tensor<1x1x1x2xf32>
}

// -----

func.func @f(%v0: tensor<2x3xf32>) -> tensor<4x?xf32> {
  %v1 = tosa.const_shape {values = dense<[4,-1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @+1 {{do not fill that shape}}
  %r = tosa.reshape %v0, %v1 : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<4x?xf32>
  return %r : tensor<4x?xf32>
}

// -----

func.func @f(%v0: tensor<4xf32>) -> tensor<2xf32> {
  %v1 = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %v2 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @+1 {{leaves dimension 0}}
  %r = tosa.slice %v0, %v1, %v2 : (tensor<4xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @f(%v0: tensor<4xf32>) -> tensor<5xf32> {
  %v1 = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %v2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @+1 {{must have 2 entries}}
  %r = tosa.pad %v0, %v1, %v2 : (tensor<4xf32>, !tosa.shape<1>, tensor<1xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}

// -----

func.func @f(%v0: tensor<2x2xf32>) -> tensor<2x2xf32> {
  // expected-error @+1 {{not a permutation}}
  %r = tosa.transpose %v0 {perms = array<i32: 1, 1>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

func.func @f(%v0: tensor<2x2xf32>, %v1: tensor<3x2xf32>) -> tensor<2x4xf32> {
  // expected-error @+1 {{dimension 0: 2 and 3}}
  %r = tosa.concat %v0, %v1 {axis = 1 : i32} : (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// -----

func.func @f(%v0: tensor<2xi32>) -> tensor<2xi32> {
  // expected-error @+1 {{it cannot be lowered: it is not defined on i32}}
  %r = tosa.exp %v0 : (tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

func.func @f(%v0: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{the rank of an operand is not known}}
  %r = tosa.exp %v0 : (tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// -----

func.func @f(%v0: tensor<2xi8>, %v1: tensor<100xi8>) -> tensor<2xi8> {
  // expected-error @+1 {{by 256 entries}}
  %r = tosa.table %v0, %v1 : (tensor<2xi8>, tensor<100xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}

// -----

func.func @f(%x: tensor<1x2x2xf32>) {
  // expected-error @+1 {{this op has no built-in lowering}}
  %r:2 = "tosa.rfft2d"(%x) : (tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{its values are of tensor<2xi8>, not tensor<2xi32>}}
  %0 = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<2xi32>
  return
}

// -----

!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @f() -> !q {
  %0 = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> !q
  // expected-error @+1 {{is not an integer or float of at most 64 bits}}
  %1 = tosa.clamp %0 {min_val = 0 : i8, max_val = 9 : i8} : (!q) -> !q
  return %1 : !q
}
