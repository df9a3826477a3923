// Every strategy lowers every contraction, by unrolling the ones that it does not fit.
// RUN: tinytile-interp --entry=outer --check %s | FileCheck %s --check-prefix=OUTER
// RUN: tinytile-interp --entry=dot --check %s | FileCheck %s --check-prefix=DOT
// RUN: tinytile-interp --entry=arith --check %s | FileCheck %s --check-prefix=ARITH

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // OUTER-LABEL:   func @matmul
  // OUTER-COUNT-6: vector.fma {{.*}} : vector<4xf32>
  // DOT-LABEL:     func @matmul
  // DOT-COUNT-8:   vector.reduction <add>
  func.func @matmul(%a: vector<2x3xf32>, %b: vector<3x4xf32>, %c: vector<2x4xf32>) -> vector<2x4xf32> {
    %r = vector.contract {
        indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3x4xf32> into vector<2x4xf32>
    return %r : vector<2x4xf32>
  }

  // OUTER-LABEL: func @masked_transposed_result
  // OUTER:       vector.transpose %arg3, [2, 1, 0]
  func.func @masked_transposed_result(%a: vector<2x3xi32>, %b: vector<4x3xi32>, %c: vector<4x2xi32>, %m: vector<2x4x3xi1>) -> vector<4x2xi32> {
    %r = vector.mask %m { vector.contract {
        indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (n, m)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xi32>, vector<4x3xi32> into vector<4x2xi32> } : vector<2x4x3xi1> -> vector<4x2xi32>
    return %r : vector<4x2xi32>
  }

  // OUTER-NOT: vector.contract
  // DOT-NOT:   vector.contract
  func.func @batch_and_two_sums(%a: vector<2x3x2x2xf32>, %b: vector<2x2x2xf32>, %c: vector<3x2xf32>) -> vector<3x2xf32> {
    %r = vector.contract {
        indexing_maps = [affine_map<(k, b, l, m) -> (k, m, b, l)>, affine_map<(k, b, l, m) -> (l, b, k)>, affine_map<(k, b, l, m) -> (m, b)>],
        iterator_types = ["reduction", "parallel", "reduction", "parallel"]} %a, %b, %c : vector<2x3x2x2xf32>, vector<2x2x2xf32> into vector<3x2xf32>
    return %r : vector<3x2xf32>
  }

  // ARITH-LABEL: func @one_term
  // ARITH:       vector.fma {{.*}} : vector<2x3xf32>
  func.func @one_term(%a: vector<1x2xf32>, %b: vector<3x1xf32>, %c: vector<2x3xf32>) -> vector<2x3xf32> {
    %r = vector.contract {
        indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<1x2xf32>, vector<3x1xf32> into vector<2x3xf32>
    return %r : vector<2x3xf32>
  }

  transform.named_sequence @outer(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction
      transform.apply_patterns.vector.lower_outerproduct
    } : !op
    transform.yield
  }

  transform.named_sequence @dot(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = dot
    } : !op
    transform.yield
  }

  transform.named_sequence @arith(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = parallelarith
    } : !op
    transform.yield
  }
}
