// A hoisted pad fills a buffer ahead of the loops. That of an accumulator is carried through its loop and read
// back from its start, whatever the offset of the tile.
// RUN: tinytile-interp --entry=input --check %s | FileCheck %s --check-prefix=INPUT
// RUN: tinytile-interp --entry=accumulator --check %s | FileCheck %s --check-prefix=ACCUMULATOR
// RUN: not tinytile-interp --entry=moving %s 2>&1 | FileCheck %s --check-prefix=MOVING
!op = !transform.any_op
func.func @matmul(%a: tensor<7x9xf32>, %b: tensor<9x6xf32>, %c: tensor<7x6xf32>) -> tensor<7x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x9xf32>, tensor<9x6xf32>) outs(%c : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

module attributes {transform.with_named_sequence} {
  // INPUT: tensor.empty() : tensor<3x3x4x3xf32>
  // INPUT: tensor.pad
  // INPUT: linalg.transpose
  // INPUT: linalg.matmul
  transform.named_sequence @input(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %t, %rows, %steps = transform.structured.tile_using_for %mm tile_sizes [3, 0, 4] : (!op) -> (!op, !op, !op)
    %p:3 = transform.structured.pad %t {padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %p#0[0] : (!op) -> !op
    %h = transform.structured.hoist_pad %pad by 2 loops, transpose by [1, 0] : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !op
    transform.yield
  }

  // ACCUMULATOR: %[[SUM:.*]] = scf.for {{.*}} -> (tensor<3x6xf32>)
  // ACCUMULATOR: tensor.extract_slice %[[SUM]][0, 0]
  transform.named_sequence @accumulator(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %t, %rows, %steps = transform.structured.tile_using_for %mm tile_sizes [3, 0, 4] : (!op) -> (!op, !op, !op)
    %p:3 = transform.structured.pad %t {padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %p#0[2] : (!op) -> !op
    %h = transform.structured.hoist_pad %pad by 1 loops : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !op
    transform.yield
  }

  // MOVING: error: the tensor that is sliced and padded changes inside the loops
  transform.named_sequence @moving(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %t, %rows, %steps = transform.structured.tile_using_for %mm tile_sizes [3, 0, 4] : (!op) -> (!op, !op, !op)
    %p:3 = transform.structured.pad %t {padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %p#0[2] : (!op) -> !op
    %h = transform.structured.hoist_pad %pad by 2 loops : (!op) -> !op
    transform.yield
  }
}
