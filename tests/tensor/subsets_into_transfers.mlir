// A write that fills a tile goes straight to where the tile is inserted. One that fills a part must bring the rest of the tile
// along, so it stays.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @whole(
// CHECK-NOT:   tensor.extract_slice
// CHECK:       %[[V:.*]] = vector.transfer_read %arg0[%c1]
// CHECK-NEXT:  vector.transfer_write %[[V]], %arg0[%c5]
// CHECK-NOT:   tensor.insert_slice
func.func @whole(%a: tensor<9xf32>, %x: f32) -> tensor<9xf32> {
  %c0 = arith.constant 0 : index
  %tile = tensor.extract_slice %a[1] [4] [1] : tensor<9xf32> to tensor<4xf32>
  %v = vector.transfer_read %tile[%c0], %x {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %written = vector.transfer_write %v, %empty[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %r = tensor.insert_slice %written into %a[5] [4] [1] : tensor<4xf32> into tensor<9xf32>
  return %r : tensor<9xf32>
}

// CHECK-LABEL: func @part(
// CHECK:       vector.transfer_write %arg0, %arg1
// CHECK-NEXT:  tensor.insert_slice
func.func @part(%v: vector<2xf32>, %tile: tensor<4xf32>, %into: tensor<9xf32>) -> tensor<9xf32> {
  %c0 = arith.constant 0 : index
  %written = vector.transfer_write %v, %tile[%c0] {in_bounds = [true]} : vector<2xf32>, tensor<4xf32>
  %r = tensor.insert_slice %written into %into[3] [4] [1] : tensor<4xf32> into tensor<9xf32>
  return %r : tensor<9xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !op
    transform.yield
  }
}
