// Packs move up and unpacks down until they cancel, and the values stay.
// RUN: tinytile-interp %s --check --engine=eval 2>&1 | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: tinytile-interp %s --entry=padding --check --engine=eval 2>&1 | FileCheck %s --check-prefixes=CHECK,PADDED
// RUN: mlir-opt %s --test-linalg-data-layout-propagation | FileCheck %s --check-prefix=PADDED

// CHECK-COUNT-6: checked: @
#id = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func @between
// CHECK-NOT:     linalg.unpack
// CHECK:         linalg.pack %arg1 {{.*}} tensor<6xf32> -> tensor<2x3xf32>
// CHECK:         linalg.generic {{.*}} ins(%arg0,
// CHECK:         tensor.pad %{{.*}} low[0, 1, 0] high[0, 2, 0]
// CHECK-NEXT:    ^bb0
// CHECK-NOT:     pack
func.func @between(%packed: tensor<2x4x3xf32>, %bias: tensor<6xf32>) -> tensor<2x7x3xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<4x6xf32>
  %plain = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3] into %e : tensor<2x4x3xf32> -> tensor<4x6xf32>
  %sum = linalg.generic {indexing_maps = [#id, affine_map<(i, j) -> (j)>, #id], iterator_types = ["parallel", "parallel"]}
      ins(%plain, %bias : tensor<4x6xf32>, tensor<6xf32>) outs(%e : tensor<4x6xf32>) {
  ^bb0(%x: f32, %b: f32, %o: f32):
    %s = arith.addf %x, %b : f32
    linalg.yield %s : f32
  } -> tensor<4x6xf32>
  %padded = tensor.pad %sum low[1, 0] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<4x6xf32> to tensor<7x6xf32>
  %d = tensor.empty() : tensor<2x7x3xf32>
  %r = linalg.pack %padded outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3] into %d : tensor<7x6xf32> -> tensor<2x7x3xf32>
  return %r : tensor<2x7x3xf32>
}

// The loops change places, and the reduction with them.
// CHECK-LABEL: func @reduction
// CHECK:         iterator_types = ["reduction", "parallel", "parallel"]} ins(%arg0 :
func.func @reduction(%packed: tensor<5x2x4xi32>, %init: tensor<8xi32>) -> tensor<8xi32> {
  %e = tensor.empty() : tensor<8x5xi32>
  %plain = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<5x2x4xi32> -> tensor<8x5xi32>
  %r = linalg.generic {indexing_maps = [#id, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%plain : tensor<8x5xi32>) outs(%init : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    %s = arith.addi %x, %o : i32
    linalg.yield %s : i32
  } -> tensor<8xi32>
  return %r : tensor<8xi32>
}

// CHECK-LABEL: func @reshapes_before
// CHECK:         linalg.pack %arg0 {{.*}} tensor<2x4x6xf32> -> tensor<6x2x2x2xf32>
// CHECK:         linalg.pack %arg1 {{.*}} tensor<24xf32> -> tensor<6x4xf32>
func.func @reshapes_before(%a: tensor<2x4x6xf32>, %b: tensor<24xf32>) -> (tensor<6x4x2xf32>, tensor<3x2x4xf32>) {
  %merged = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x4x6xf32> into tensor<8x6xf32>
  %d = tensor.empty() : tensor<6x4x2xf32>
  %p = linalg.pack %merged outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2] into %d : tensor<8x6xf32> -> tensor<6x4x2xf32>
  %split = tensor.expand_shape %b [[0, 1]] output_shape [3, 8] : tensor<24xf32> into tensor<3x8xf32>
  %e = tensor.empty() : tensor<3x2x4xf32>
  %q = linalg.pack %split inner_dims_pos = [1] inner_tiles = [4] into %e : tensor<3x8xf32> -> tensor<3x2x4xf32>
  return %p, %q : tensor<6x4x2xf32>, tensor<3x2x4xf32>
}

// CHECK-LABEL: func @reshape_after
// CHECK:         tensor.expand_shape %arg0 {{.*}} into tensor<3x2x4xf32>
func.func @reshape_after(%packed: tensor<6x4xf32>) -> tensor<3x8xf32> {
  %e = tensor.empty() : tensor<24xf32>
  %plain = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<6x4xf32> -> tensor<24xf32>
  %r = tensor.expand_shape %plain [[0, 1]] output_shape [3, 8] : tensor<24xf32> into tensor<3x8xf32>
  return %r : tensor<3x8xf32>
}

// WHOLE-LABEL:  func @partial
// WHOLE:          linalg.unpack %arg0
// PADDED-LABEL: func @partial
// PADDED:         linalg.pack %arg1 padding_value
// PADDED:         linalg.generic {{.*}} ins(%arg0,
func.func @partial(%packed: tensor<2x4xi32>, %other: tensor<7xi32>) -> tensor<7xi32> {
  %e = tensor.empty() : tensor<7xi32>
  %plain = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<2x4xi32> -> tensor<7xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%plain, %other : tensor<7xi32>, tensor<7xi32>) outs(%e : tensor<7xi32>) {
  ^bb0(%x: i32, %y: i32, %o: i32):
    %s = arith.subi %x, %y : i32
    linalg.yield %s : i32
  } -> tensor<7xi32>
  return %r : tensor<7xi32>
}

// A division might trap on the padding.
// CHECK-LABEL: func @divides
// CHECK:         linalg.unpack %arg0
func.func @divides(%packed: tensor<2x4xi32>) -> tensor<7xi32> {
  %one = arith.constant 1 : i32
  %e = tensor.empty() : tensor<7xi32>
  %plain = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<2x4xi32> -> tensor<7xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%plain : tensor<7xi32>) outs(%e : tensor<7xi32>) {
  ^bb0(%x: i32, %o: i32):
    %odd = arith.ori %x, %one : i32
    %q = arith.divui %x, %odd : i32
    linalg.yield %q : i32
  } -> tensor<7xi32>
  return %r : tensor<7xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // !pdl.operation is the oldest name for a handle to any op.
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !pdl.operation
    transform.apply_patterns to %functions {
      transform.apply_patterns.linalg.data_layout_propagation
      transform.apply_patterns.canonicalization
    } : !pdl.operation
    transform.yield
  }
  transform.named_sequence @padding(%root: !transform.any_op {transform.readonly}) {
    // A name after any_op means nothing.
    transform.apply_patterns to %root {
      transform.apply_patterns.linalg.data_layout_propagation {poison_padding = true}
      transform.apply_patterns.canonicalization
    } : !transform.any_op<"builtin.module">
    transform.yield
  }
}
