// Padding gives partial tiles a static shape, and checks its arguments before it changes anything.
// RUN: tinytile-interp --entry=multiples --check %s | FileCheck %s --check-prefix=MULTIPLES
// RUN: tinytile-interp --entry=tile_bound --check %s | FileCheck %s --check-prefix=TILE-BOUND
// RUN: tinytile-interp --entry=forced_copy --check %s | FileCheck %s --check-prefix=FORCED-COPY
// RUN: tinytile-interp --entry=former_multiples --check %s | FileCheck %s --check-prefix=FORMER-MULTIPLES
// RUN: tinytile-interp --entry=by_sizes --check %s | FileCheck %s --check-prefix=BY-SIZES
// RUN: not tinytile-interp --entry=not_neutral %s 2>&1 | FileCheck %s --check-prefix=NOT-NEUTRAL
// RUN: not tinytile-interp --entry=wrong_type %s 2>&1 | FileCheck %s --check-prefix=WRONG-TYPE
// RUN: not tinytile-interp --entry=negative %s 2>&1 | FileCheck %s --check-prefix=NEGATIVE
!op = !transform.any_op
func.func @matmul(%a: tensor<7x5xf32>, %b: tensor<5x6xf32>, %c: tensor<7x6xf32>) -> tensor<7x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x6xf32>) outs(%c : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

module attributes {transform.with_named_sequence} {
  // MULTIPLES: linalg.matmul ins({{.*}} : tensor<8x8xf32>, tensor<8x6xf32>)
  // MULTIPLES: bufferization.materialize_in_destination
  transform.named_sequence @multiples(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %mm pad_to_multiple_of [4, 4] {padding_dimensions = [0, 2]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // TILE-BOUND: linalg.matmul {{.*}} -> tensor<4x6xf32>
  // TILE-BOUND: linalg.copy
  transform.named_sequence @tile_bound(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %t, %l = transform.structured.tile_using_for %mm tile_sizes [4] : (!op) -> (!op, !op)
    %p:3 = transform.structured.pad %t {padding_dimensions = [0], copy_back_op = "linalg.copy"} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // FORCED-COPY: bufferization.alloc_tensor() : tensor<5x6xf32>
  // FORCED-COPY-NEXT: linalg.copy
  transform.named_sequence @forced_copy(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %mm {padding_dimensions = [1], pack_paddings = [0, 1], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %c = transform.structured.rewrite_in_destination_passing_style %p#1 : (!op) -> !op
    transform.yield
  }

  // FORMER-MULTIPLES: linalg.matmul {{.*}} -> tensor<8x6xf32>
  transform.named_sequence @former_multiples(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %mm {padding_dimensions = [0], pad_to_multiple_of = [4]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // BY-SIZES: linalg.matmul ins({{.*}} : tensor<8x16xf32>, tensor<16x6xf32>)
  transform.named_sequence @by_sizes(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p:2 = transform.structured.pad_tiling_interface %mm to padding_sizes [8, 0, 16] : (!op) -> (!op, !op)
    transform.yield
  }

  // NOT-NEUTRAL: error: {{.*}} feeds 2.000000e+00 : f32 to arith.addf
  transform.named_sequence @not_neutral(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %mm pad_to_multiple_of [4] {padding_dimensions = [2], padding_values = ["1.0", "2.0", "0.0"]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // WRONG-TYPE: error: padding value 0 is 0 : i32, but that operand has elements of f32
  transform.named_sequence @wrong_type(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %mm {padding_dimensions = [0], padding_values = [0 : i32]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  // NEGATIVE: error: pad_to_multiple_of is [-4]
  transform.named_sequence @negative(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p:3 = transform.structured.pad %mm pad_to_multiple_of [-4] {padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
