// An element that fills a row is loaded once, not once for each lane.
// RUN: tinytile-interp opt --tinytile-split-broadcast-reads %s | FileCheck %s
// RUN: tinytile-interp --schedule=lower_to_llvm %s | FileCheck %s --check-prefix=LLVM

// CHECK-LABEL: func @column(
// CHECK:       %[[ONCE:.*]] = vector.transfer_read {{.*}} : memref<?x8xf32>, vector<2x1xf32>
// CHECK:       vector.broadcast %[[ONCE]] : vector<2x1xf32> to vector<2x64xf32>
// LLVM-NOT:    llvm.mlir.constant(64 : index)
// LLVM:        llvm.shufflevector {{.*}} : vector<64xf32>
func.func @column(%m: memref<?x8xf32>, %i: index, %j: index, %padding: f32) -> vector<2x64xf32> {
  %v = vector.transfer_read %m[%i, %j], %padding {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>}
      : memref<?x8xf32>, vector<2x64xf32>
  return %v : vector<2x64xf32>
}
