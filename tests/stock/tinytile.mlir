// @tinytile tiles an op by both levels of its own config, and ends with the accumulator of a tile in vectors, on buffers.
// RUN: tinytile-interp --check --schedule=tinytile %s 2>&1 | FileCheck %s --implicit-check-not=warning --implicit-check-not=linalg.

// CHECK-LABEL: func @product(
// CHECK-SAME:  memref<8x6xf32>
// CHECK:       scf.forall
// CHECK:       scf.for {{.*}} to %c6 step %c2 iter_args({{.*}}) -> (vector<
// CHECK-NOT:   vector.transfer_write
// CHECK:       scf.yield
// CHECK:       vector.transfer_write
func.func @product(%a: tensor<8x6xf32>, %b: tensor<6x16xf32>, %c: tensor<8x16xf32>) -> tensor<8x16xf32> {
  %r = linalg.matmul {lowering_config = {parallel = [4, 8], reduction = [0, 0, 2]}}
      ins(%a, %b : tensor<8x6xf32>, tensor<6x16xf32>) outs(%c : tensor<8x16xf32>) -> tensor<8x16xf32>
  return %r : tensor<8x16xf32>
}
