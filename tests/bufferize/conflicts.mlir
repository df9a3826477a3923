// A write happens in place unless something later needs the old elements, and copies only what it does not overwrite.
// RUN: tinytile-interp --check %s 2>%t | FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.copy
// RUN: grep -c checked: %t | FileCheck --check-prefix=CHECKED %s
// CHECKED: 6
!t = tensor<4xf32>

// CHECK-LABEL: func @in_place
func.func @in_place(%a: !t, %b: !t) -> !t {
  %r = linalg.add ins(%a, %b : !t, !t) outs(%a : !t) -> !t
  return %r : !t
}

// CHECK-LABEL: func @read_later
// CHECK: memref.alloc
// CHECK: memref.copy %arg0
func.func @read_later(%a: !t, %x: f32) -> (!t, f32) {
  %c1 = arith.constant 1 : index
  %r = tensor.insert %x into %a[%c1] : !t
  %old = tensor.extract %a[%c1] : !t
  return %r, %old : !t, f32
}

// CHECK-LABEL: func @overwritten
// CHECK: memref.alloc
func.func @overwritten(%a: !t, %x: f32) -> (!t, !t) {
  %r = linalg.fill ins(%x : f32) outs(%a : !t) -> !t
  return %r, %a : !t, !t
}

// CHECK-LABEL: func @diagonal
// CHECK: memref.alloc
// CHECK: memref.copy %arg1
func.func @diagonal(%a: !t, %b: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%a : !t) outs(%b : tensor<4x4xf32>) {
  ^bb0(%x: f32, %unused: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return %r, %b : tensor<4x4xf32>, tensor<4x4xf32>
}

// The copy that stays is of a view onto itself, which canonicalization removes.
// CHECK-LABEL: func @matching_slices
// CHECK: linalg.fill {{.*}} outs(%subview
// CHECK: memref.copy %subview, %subview
func.func @matching_slices(%a: !t, %x: f32) -> !t {
  %part = tensor.extract_slice %a[1] [2] [1] : !t to tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%part : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %filled into %a[1] [2] [1] : tensor<2xf32> into !t
  return %r : !t
}

// CHECK-LABEL: func @constant
// CHECK: memref.get_global
// CHECK: memref.alloc
// CHECK: memref.copy
func.func @constant(%x: f32) -> !t {
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : !t
  %r = tensor.insert %x into %table[%c1] : !t
  return %r : !t
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    %0 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root {bufferize_function_boundaries = true}
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
