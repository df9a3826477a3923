// The custom form of each affine and scf op is printed as it is read, also by way of the generic form.
// RUN: split-file %s %t
// RUN: mlir-opt %t/ops.mlir --mlir-print-op-generic | mlir-opt --mlir-print-local-scope | diff -b %t/ops.mlir -

//--- ops.mlir
module {
  func.func @f(%arg0: index, %arg1: memref<?x?xf32>, %arg2: tensor<?xf32>, %arg3: i1, %arg4: f32, %arg5: i32) {
    %0 = affine.for %arg6 = max affine_map<(d0) -> (d0, 1)>(%arg0) to %arg0 step 2 iter_args(%arg7 = %arg4) -> (f32) {
      %10 = affine.load %arg1[%arg6 + 1, symbol(%arg0)] : memref<?x?xf32>
      affine.store %10, %arg1[%arg6, %arg0] : memref<?x?xf32>
      affine.prefetch %arg1[%arg6, %arg0], read, locality<3>, data : memref<?x?xf32>
      %11 = affine.vector_load %arg1[%arg6, 0] : memref<?x?xf32>, vector<2xf32>
      affine.vector_store %11, %arg1[%arg6, 0] : memref<?x?xf32>, vector<2xf32>
      affine.if affine_set<(d0)[s0] : (d0 >= 0)>(%arg6)[%arg0] {
      } else {
      } {a}
      affine.dma_start %arg1[%arg6, 0], %arg1[0, %arg6], %arg1[0, 0], %arg0, %arg0, %arg0 : memref<?x?xf32>, memref<?x?xf32>, memref<?x?xf32>
      affine.dma_wait %arg1[0, 0], %arg0 : memref<?x?xf32>
      affine.yield %10 : f32
    } {b}
    %1 = affine.parallel (%arg6, %arg7) = (0, max(%arg0, 1)) to (min(symbol(%arg0), 4), 10) step (1, 2) reduce ("addf") -> (f32) {
      affine.yield %arg4 : f32
    }
    %2 = affine.linearize_index disjoint [%arg0, %arg0] by (2, %arg0) : index
    %3 = affine.linearize_index [%arg0, %arg0] by (2, %arg0) : index
    %4:2 = affine.delinearize_index %arg0 into (2, %arg0) : index, index
    %5 = affine.min affine_map<(d0) -> (d0, 1)>(%arg0) {a}
    %6 = scf.forall (%arg6, %arg7) = (0, %arg0) to (%arg0, 3) step (1, 2) shared_outs(%arg8 = %arg2) -> (tensor<?xf32>) {
      scf.forall.in_parallel {
      }
    } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
    scf.for unsigned %arg6 = %arg5 to %arg5 step %arg5  : i32 {
    } {a}
    %7 = scf.parallel (%arg6) = (%arg0) to (%arg0) step (%arg0) init (%arg4) -> f32 {
      scf.reduce(%arg4 : f32) {
      ^bb0(%arg7: f32, %arg8: f32):
        scf.reduce.return %arg7 : f32
      }
    }
    %8 = scf.execute_region -> f32 no_inline {
      scf.yield %arg4 : f32
    }
    scf.index_switch %arg0
    case 1 {
      scf.yield
    }
    default {
    }
    %9 = scf.while (%arg6 = %arg4) : (f32) -> f32 {
      scf.condition(%arg3) %arg6 : f32
    } do {
    ^bb0(%arg6: f32):
      scf.yield %arg6 : f32
    } attributes {a}
    return
  }
}
