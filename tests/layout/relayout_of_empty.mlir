// Packing or unpacking a tensor.empty moves nothing, unless the pack pads: the padding is defined.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @plain(
// CHECK-NOT:   linalg.{{pack|unpack}}
// CHECK:       linalg.fill {{.*}} outs(%arg1 :
// CHECK-NEXT:  linalg.fill {{.*}} outs(%arg2 :
func.func @plain(%x: f32, %tiles: tensor<2x4xf32>, %flat: tensor<8xf32>) -> (tensor<2x4xf32>, tensor<8xf32>) {
  %no_elements = tensor.empty() : tensor<8xf32>
  %no_tiles = tensor.empty() : tensor<2x4xf32>
  %packed = linalg.pack %no_elements inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xf32> -> tensor<2x4xf32>
  %unpacked = linalg.unpack %no_tiles inner_dims_pos = [0] inner_tiles = [4] into %flat : tensor<2x4xf32> -> tensor<8xf32>
  %first = linalg.fill ins(%x : f32) outs(%packed : tensor<2x4xf32>) -> tensor<2x4xf32>
  %second = linalg.fill ins(%x : f32) outs(%unpacked : tensor<8xf32>) -> tensor<8xf32>
  return %first, %second : tensor<2x4xf32>, tensor<8xf32>
}

// CHECK-LABEL: func @padded(
// CHECK:       linalg.pack
func.func @padded(%x: f32, %tiles: tensor<2x4xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %empty = tensor.empty() : tensor<7xf32>
  %packed = linalg.pack %empty padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %tiles
      : tensor<7xf32> -> tensor<2x4xf32>
  %padding = tensor.extract %packed[%c1, %c3] : tensor<2x4xf32>
  return %padding : f32
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_pack_unpack_into_empty
    } : !op
    transform.yield
  }
}
