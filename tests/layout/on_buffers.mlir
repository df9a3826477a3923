// Packing, promotion and lowering to loops keep the values of an op on memrefs of dynamic shape.
// RUN: tinytile-interp --entry=packed --check %s | FileCheck %s --check-prefix=PACKED
// RUN: tinytile-interp --entry=promoted --check %s | FileCheck %s --check-prefix=PROMOTED
// RUN: not tinytile-interp --entry=no_subview %s 2>&1 | FileCheck %s --check-prefix=NO-SUBVIEW
// RUN: tinytile-interp --entry=loops --check %s | FileCheck %s --check-prefix=LOOPS
// RUN: tinytile-interp --entry=parallel --check %s | FileCheck %s --check-prefix=PARALLEL
// RUN: tinytile-interp --entry=affine --check %s | FileCheck %s --check-prefix=AFFINE
!op = !transform.any_op
func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

module attributes {transform.with_named_sequence} {
  // PACKED: %[[PANEL:.*]] = memref.alloc() : memref<2x4x4xf32>
  // PACKED: linalg.matmul
  // PACKED: memref.dealloc %[[PANEL]]
  transform.named_sequence @packed(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block, %columns, %depth = transform.structured.tile_using_for %mm tile_sizes [0, 8, 4] : (!op) -> (!op, !op, !op)
    %tile, %panels, %rows = transform.structured.tile_using_for %block tile_sizes [3, 4] interchange = [1, 0] : (!op) -> (!op, !op, !op)
    %b:3 = transform.tinytile.pack_operand %tile[1] at %depth : (!op, !op) -> (!op, !op, !op)
    transform.yield
  }

  // PROMOTED: linalg.matmul ins({{.*}} : memref<3x4xf32>, memref<4x4xf32>)
  // PROMOTED-NEXT: linalg.copy
  // PROMOTED-COUNT-3: memref.dealloc
  transform.named_sequence @promoted(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block, %columns, %depth = transform.structured.tile_using_for %mm tile_sizes [0, 8, 4] : (!op) -> (!op, !op, !op)
    %tile, %panels, %rows = transform.structured.tile_using_for %block tile_sizes [3, 4] interchange = [1, 0] : (!op) -> (!op, !op, !op)
    %p = transform.structured.promote %tile {use_full_tiles_by_default} : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !op
    transform.yield
  }

  // NO-SUBVIEW: error: none of the operands to promote is a memref.subview
  transform.named_sequence @no_subview(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p = transform.structured.promote %mm : (!op) -> !op
    transform.yield
  }

  // LOOPS-COUNT-3: scf.for
  // LOOPS-COUNT-3: memref.load
  // LOOPS: memref.store
  transform.named_sequence @loops(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %l = transform.structured.convert_to_loops %mm : (!op) -> !op
    transform.yield
  }

  // PARALLEL: scf.parallel (%{{.*}}, %{{.*}}) =
  // PARALLEL-NEXT: scf.for
  transform.named_sequence @parallel(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "convert-linalg-to-parallel-loops" to %f : (!op) -> !op
    transform.yield
  }

  // AFFINE-COUNT-3: affine.for
  // AFFINE: affine.store
  transform.named_sequence @affine(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "convert-linalg-to-affine-loops" to %f : (!op) -> !op
    transform.yield
  }
}
