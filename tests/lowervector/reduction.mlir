// Multi-reductions lower to rows or to 1-D reductions, masks included; scans lower to slices.
// RUN: tinytile-interp --entry=rows --check %s | FileCheck %s --check-prefix=ROWS
// RUN: tinytile-interp --entry=inner --check %s | FileCheck %s --check-prefix=INNER
// RUN: tinytile-interp --entry=scan --check %s | FileCheck %s --check-prefix=SCAN
// RUN: mlir-opt %s --lower-vector-multi-reduction=lowering-strategy=inner-reduction | FileCheck %s --check-prefix=INNER

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // ROWS-COUNT-6:  arith.select {{.*}} vector<4xi32>
  // INNER-COUNT-4: vector.mask {{.*}} vector.reduction <maxsi>, {{.*}} vector<6xi32>
  func.func @masked(%a: vector<2x4x3xi32>, %acc: vector<4xi32>, %m: vector<2x4x3xi1>) -> vector<4xi32> {
    %r = vector.mask %m { vector.multi_reduction <maxsi>, %a, %acc [0, 2] : vector<2x4x3xi32> to vector<4xi32> } : vector<2x4x3xi1> -> vector<4xi32>
    return %r : vector<4xi32>
  }

  // ROWS-COUNT-6: arith.addi {{.*}} vector<1xi32>
  // INNER:        vector.reduction <add>, {{.*}} vector<6xi32>
  func.func @to_scalar(%a: vector<2x3xi32>, %acc: i32) -> i32 {
    %r = vector.multi_reduction <add>, %a, %acc [0, 1] : vector<2x3xi32> to i32
    return %r : i32
  }

  // SCAN-COUNT-2: arith.muli {{.*}} vector<2x1xi32>
  func.func @exclusive_scan(%a: vector<2x3xi32>, %first: vector<2xi32>) -> vector<2x3xi32> {
    %r, %last = vector.scan <mul>, %a, %first {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
    return %r : vector<2x3xi32>
  }

  transform.named_sequence @rows(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_multi_reduction
    } : !op
    transform.yield
  }

  transform.named_sequence @inner(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_multi_reduction lowering_strategy = innerreduction
    } : !op
    transform.yield
  }

  transform.named_sequence @scan(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_scan
    } : !op
    transform.yield
  }
}
