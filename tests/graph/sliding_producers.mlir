// A stencil computes its input in registers, whichever way it slides, while that repeats few enough ops.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @down_then_across(
// CHECK-NOT:   linalg.generic
// CHECK:       return
func.func @down_then_across(%in: tensor<11x23xf32>, %first: tensor<3xf32>, %second: tensor<3xf32>, %c: tensor<9x23xf32>, %d: tensor<9x21xf32>)
    -> tensor<9x21xf32> {
  %t = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%in, %first : tensor<11x23xf32>, tensor<3xf32>) outs(%c : tensor<9x23xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<9x23xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%t, %second : tensor<9x23xf32>, tensor<3xf32>) outs(%d : tensor<9x21xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<9x21xf32>
  return %r : tensor<9x21xf32>
}

// CHECK-LABEL: func @eleven_taps_then_down(
// CHECK-NOT:   linalg.generic
// CHECK:       return
func.func @eleven_taps_then_down(%in: tensor<11x31xf32>, %first: tensor<11xf32>, %second: tensor<3xf32>, %c: tensor<11x21xf32>, %d: tensor<9x21xf32>)
    -> tensor<9x21xf32> {
  %t = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%in, %first : tensor<11x31xf32>, tensor<11xf32>) outs(%c : tensor<11x21xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<11x21xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%t, %second : tensor<11x21xf32>, tensor<3xf32>) outs(%d : tensor<9x21xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<9x21xf32>
  return %r : tensor<9x21xf32>
}

// CHECK-LABEL: func @too_much_repeated(
// CHECK:       linalg.generic
func.func @too_much_repeated(%in: tensor<13x23xf32>, %first: tensor<5xf32>, %second: tensor<3xf32>, %c: tensor<9x23xf32>, %d: tensor<9x21xf32>)
    -> tensor<9x21xf32> {
  %t = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y + k, x)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%in, %first : tensor<13x23xf32>, tensor<5xf32>) outs(%c : tensor<9x23xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<9x23xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(y, x, k) -> (y, x + k)>, affine_map<(y, x, k) -> (k)>, affine_map<(y, x, k) -> (y, x)>],
      iterator_types = ["parallel", "parallel", "reduction"]} ins(%t, %second : tensor<9x23xf32>, tensor<3xf32>) outs(%d : tensor<9x21xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  } -> tensor<9x21xf32>
  return %r : tensor<9x21xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %returns = transform.structured.match ops{["func.return"]} in %root : (!op) -> !op
    %last = transform.get_producer_of_operand %returns[0] : (!op) -> !op
    transform.tinytile.vectorize_loops %last sizes [4, 8, 1] {most_repeated = 12} : !op
    transform.yield
  }
}
