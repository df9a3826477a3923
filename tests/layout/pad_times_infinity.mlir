// A padding of 0 cancels only a finite factor.
// RUN: not tinytile-interp --entry=logarithm %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not tinytile-interp --entry=quotient %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: tinytile-interp --entry=exponential %s 2>&1 | FileCheck %s --check-prefix=DOUBTED
// RUN: tinytile-interp --strict --check --entry=cosine %s | FileCheck %s

// REFUSED: error: this step would change the result: loop 0 is a reduction
// DOUBTED: warning: {{.*}}math.exp may give infinity or NaN
// CHECK:   tensor.pad
#each = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>
func.func @logarithm(%p: tensor<5xf32>, %y: f32, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [#each, #all], iterator_types = ["reduction"], logarithm}
      ins(%p : tensor<5xf32>) outs(%init : tensor<f32>) {
  ^bb0(%x: f32, %sum: f32):
    %factor = math.log %x : f32
    %term = arith.mulf %x, %factor : f32
    %new = arith.addf %sum, %term : f32
    linalg.yield %new : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

func.func @quotient(%p: tensor<5xf32>, %y: f32, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [#each, #all], iterator_types = ["reduction"], quotient}
      ins(%p : tensor<5xf32>) outs(%init : tensor<f32>) {
  ^bb0(%x: f32, %sum: f32):
    %factor = arith.divf %y, %x : f32
    %term = arith.mulf %x, %factor : f32
    %new = arith.addf %sum, %term : f32
    linalg.yield %new : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

func.func @exponential(%p: tensor<5xf32>, %y: f32, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [#each, #all], iterator_types = ["reduction"], exponential}
      ins(%p : tensor<5xf32>) outs(%init : tensor<f32>) {
  ^bb0(%x: f32, %sum: f32):
    %power = arith.subf %x, %y : f32
    %factor = math.exp %power : f32
    %term = arith.mulf %x, %factor : f32
    %new = arith.addf %sum, %term : f32
    linalg.yield %new : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

func.func @cosine(%p: tensor<5xf32>, %y: f32, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [#each, #all], iterator_types = ["reduction"], cosine}
      ins(%p : tensor<5xf32>) outs(%init : tensor<f32>) {
  ^bb0(%x: f32, %sum: f32):
    %factor = math.cos %x : f32
    %term = arith.mulf %x, %factor : f32
    %new = arith.addf %sum, %term : f32
    linalg.yield %new : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @logarithm(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {logarithm} in %root : (!h) -> !h
    %made:3 = transform.structured.pad %op pad_to_multiple_of [8]
        {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]} : (!h) -> (!h, !h, !h)
    transform.yield
  }

  transform.named_sequence @quotient(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {quotient} in %root : (!h) -> !h
    %made:3 = transform.structured.pad %op pad_to_multiple_of [8]
        {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]} : (!h) -> (!h, !h, !h)
    transform.yield
  }

  transform.named_sequence @exponential(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {exponential} in %root : (!h) -> !h
    %made:3 = transform.structured.pad %op pad_to_multiple_of [8]
        {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]} : (!h) -> (!h, !h, !h)
    transform.yield
  }

  transform.named_sequence @cosine(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {cosine} in %root : (!h) -> !h
    %made:3 = transform.structured.pad %op pad_to_multiple_of [8]
        {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]} : (!h) -> (!h, !h, !h)
    transform.yield
  }
}
