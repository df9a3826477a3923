// The hand-written forms print as MLIR's do and survive the generic form; older spellings read as today's ops.
// RUN: mlir-opt %s | FileCheck %s
// RUN: mlir-opt %s --mlir-print-op-generic | mlir-opt | FileCheck %s

// CHECK-LABEL: func @custom
// CHECK-NEXT:  vector.contract {indexing_maps = [#map, #map, #map1], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg1 {note} : vector<4xf32>, vector<4xf32> into f32
// CHECK-NEXT:  vector.outerproduct %arg0, %arg1, %arg0 {kind = #vector.kind<add>} : vector<4xf32>, f32
// CHECK-NEXT:  vector.transfer_read %arg2[%arg3, %arg3], %arg1, %arg4 : memref<?x?xf32>, vector<4xf32>
// CHECK-NEXT:  vector.mask %arg4 { vector.transfer_write %arg0, %arg2[%arg3, %arg3] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
// CHECK-NEXT:  vector.mask %arg4, %arg0 { vector.yield %arg0 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
// CHECK-NEXT:  %vscale = vector.vscale
// CHECK-NEXT:  vector.print %arg1 : f32 punctuation <comma>
func.func @custom(%v: vector<4xf32>, %s: f32, %a: memref<?x?xf32>, %i: index, %m: vector<4xi1>) {
  %0 = vector.contract {note, indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"]} %v, %v, %s : vector<4xf32>, vector<4xf32>, f32 into f32
  %1 = vector.outerproduct %v, %s, %v : vector<4xf32>, f32
  %2 = vector.transfer_read %a[%i, %i], %s, %m {in_bounds = [false], permutation_map = affine_map<(i, j) -> (j)>} : memref<?x?xf32>, vector<4xf32>
  vector.mask %m { vector.transfer_write %v, %a[%i, %i] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
  %3 = vector.mask %m, %v { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %4 = vector.vscale
  vector.print %s : f32 punctuation <comma>
  return
}

// CHECK-LABEL: func @older
// CHECK-NEXT:  %[[I:.*]] = arith.index_cast %arg1 : i32 to index
// CHECK-NEXT:  %[[X:.*]] = vector.extract %arg0[%[[I]]] : f32 from vector<4xf32>
// CHECK-NEXT:  vector.insert %[[X]], %arg0 [%arg2] : f32 into vector<4xf32>
// CHECK-NEXT:  vector.broadcast %[[X]] : f32 to vector<2x2xf32>
// CHECK-NEXT:  vector.interleave %arg0, %arg0 : vector<4xf32> -> vector<8xf32>
// CHECK-NEXT:  vector.constant_mask [2] : vector<4xi1>
func.func @older(%v: vector<4xf32>, %i: i32, %j: index) {
  %x = vector.extractelement %v[%i : i32] : vector<4xf32>
  %0 = vector.insertelement %x, %v[%j : index] : vector<4xf32>
  %1 = vector.splat %x : vector<2x2xf32>
  %2 = vector.interleave %v, %v : vector<4xf32>
  %3 = "vector.constant_mask"() <{mask_dim_sizes = [2]}> : () -> vector<4xi1>
  return
}

// CHECK: transform.structured.vectorize %arg0 vector_sizes [4, %arg1] {vectorize_nd_extract} : !transform.any_op, !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @older_sizes(%ops: !transform.any_op {transform.consumed}, %size: !transform.any_op {transform.readonly}) {
    transform.structured.vectorize %ops vector_sizes [4, %size : !transform.any_op] vectorize_nd_extract : !transform.any_op
    transform.yield
  }
}
