// A map stays valid when an induction variable takes the place of a symbol, and when a symbol is composed with dimensions.
// RUN: mlir-opt %s --expand-strided-metadata | mlir-opt | FileCheck %s
// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// CHECK: func @product(
func.func @views(%a: memref<12x12xi32>, %x: i32) {
  affine.for %i = 0 to 5 {
    %column = memref.subview %a[0, %i] [11, 1] [1, 1] : memref<12x12xi32> to memref<11xi32, strided<[12], offset: ?>>
    %any = memref.cast %column : memref<11xi32, strided<[12], offset: ?>> to memref<?xi32, strided<[?], offset: ?>>
    %part = memref.subview %any[%i] [3] [1] : memref<?xi32, strided<[?], offset: ?>> to memref<3xi32, strided<[?], offset: ?>>
    linalg.fill ins(%x : i32) outs(%part : memref<3xi32, strided<[?], offset: ?>>)
  }
  return
}

func.func @product(%out: memref<?xindex>) {
  scf.forall (%i, %j) in (4, 4) {
    %size = affine.apply affine_map<(d0) -> (d0 ceildiv 2)>(%j)
    %offset = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%i)[%size]
    memref.store %offset, %out[%i] : memref<?xindex>
  }
  return
}
