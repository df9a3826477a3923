// Random integers that index something stay inside it, however small it is. The evaluator would stop at one that did not.
// RUN: tinytile-interp --schedule=cpu --check --strict %s -o %t 2>&1 | FileCheck %s
// CHECK: checked: @embedding {{.*}} sets of inputs: 4
// CHECK: checked: @window {{.*}} sets of inputs: 4
// RUN: tinytile-interp run --engine=eval --function=embedding %s | FileCheck %s --check-prefix=RUN1
// RUN1: output 0: 32x4xf32
// RUN: tinytile-interp run --engine=eval --function=window %s | FileCheck %s --check-prefix=RUN2
// RUN2: output 0: 7xf32
#row = affine_map<(i, j) -> (i)>
#all = affine_map<(i, j) -> (i, j)>
func.func @embedding(%tokens: tensor<2x16xi32>, %table: tensor<3x4xf32>) -> tensor<32x4xf32> {
  %flat = tensor.collapse_shape %tokens [[0, 1]] : tensor<2x16xi32> into tensor<32xi32>
  %empty = tensor.empty() : tensor<32x4xf32>
  %r = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%flat : tensor<32xi32>) outs(%empty : tensor<32x4xf32>) {
  ^bb0(%token: i32, %out: f32):
    %i = arith.index_cast %token : i32 to index
    %j = linalg.index 1 : index
    %x = tensor.extract %table[%i, %j] : tensor<3x4xf32>
    linalg.yield %x : f32
  } -> tensor<32x4xf32>
  return %r : tensor<32x4xf32>
}
func.func @window(%x: tensor<8xf32>, %start: i64) -> tensor<7xf32> {
  %i = arith.index_cast %start : i64 to index
  %r = tensor.extract_slice %x[%i] [7] [1] : tensor<8xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}
