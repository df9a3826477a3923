// pack_operand lays tiles out as the inner loops read them, pads partial rows and columns but not a partial
// reduction, and refuses what it cannot copy ahead.
// RUN: tinytile-interp --entry=both --check %s | FileCheck %s --check-prefix=BOTH
// RUN: tinytile-interp --entry=whole --check %s | FileCheck %s --check-prefix=WHOLE
// RUN: not tinytile-interp --entry=init %s 2>&1 | FileCheck %s --check-prefix=INIT
// RUN: not tinytile-interp --entry=bad_order %s 2>&1 | FileCheck %s --check-prefix=BAD-ORDER
!op = !transform.any_op
func.func @matmul(%a: tensor<7x9xf32>, %b: tensor<9x13xf32>, %c: tensor<7x13xf32>) -> tensor<7x13xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x9xf32>, tensor<9x13xf32>) outs(%c : tensor<7x13xf32>) -> tensor<7x13xf32>
  return %r : tensor<7x13xf32>
}

module attributes {transform.with_named_sequence} {
  // BOTH: bufferization.alloc_tensor() : tensor<2x4x4xf32>
  // BOTH: linalg.copy
  // BOTH: bufferization.alloc_tensor() : tensor<3x4x3xf32>
  // BOTH: linalg.transpose
  // BOTH: linalg.matmul indexing_maps {{.*}} : tensor<?x3xf32>, tensor<?x4xf32>) {{.*}} -> tensor<3x4xf32>
  transform.named_sequence @both(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block, %columns, %depth = transform.structured.tile_using_for %mm tile_sizes [0, 8, 4] : (!op) -> (!op, !op, !op)
    %tile, %panels, %rows = transform.structured.tile_using_for %block tile_sizes [3, 4] interchange = [1, 0] : (!op) -> (!op, !op, !op)
    %b:3 = transform.tinytile.pack_operand %tile[1] at %depth : (!op, !op) -> (!op, !op, !op)
    %a:3 = transform.tinytile.pack_operand %b#0[0] at %depth : (!op, !op) -> (!op, !op, !op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !op
    transform.yield
  }

  // WHOLE: bufferization.alloc_tensor() : tensor<2x3x2x4x4xf32>
  // WHOLE-NOT: tensor.pad
  // WHOLE: linalg.matmul
  transform.named_sequence @whole(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block, %columns, %depth = transform.structured.tile_using_for %mm tile_sizes [0, 8, 4] : (!op) -> (!op, !op, !op)
    %tile, %panels, %rows = transform.structured.tile_using_for %block tile_sizes [3, 4] interchange = [1, 0] : (!op) -> (!op, !op, !op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %b:3 = transform.tinytile.pack_operand %tile[1] at %f inner_perm = [1, 0] {no_padding} : (!op, !op) -> (!op, !op, !op)
    transform.yield
  }

  // INIT: error: operand 2 is not a tensor or memref among the 2 inputs
  transform.named_sequence @init(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block, %columns, %depth = transform.structured.tile_using_for %mm tile_sizes [0, 8, 4] : (!op) -> (!op, !op, !op)
    %tile, %panels, %rows = transform.structured.tile_using_for %block tile_sizes [3, 4] interchange = [1, 0] : (!op) -> (!op, !op, !op)
    %c:3 = transform.tinytile.pack_operand %tile[2] at %depth : (!op, !op) -> (!op, !op, !op)
    transform.yield
  }

  // BAD-ORDER: error: inner_perm is [0 2 1], and must be a permutation of the 2 dimensions
  transform.named_sequence @bad_order(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block, %columns, %depth = transform.structured.tile_using_for %mm tile_sizes [0, 8, 4] : (!op) -> (!op, !op, !op)
    %tile, %panels, %rows = transform.structured.tile_using_for %block tile_sizes [3, 4] interchange = [1, 0] : (!op) -> (!op, !op, !op)
    %c:3 = transform.tinytile.pack_operand %tile[0] at %depth inner_perm = [0, 2, 1] : (!op, !op) -> (!op, !op, !op)
    transform.yield
  }
}
