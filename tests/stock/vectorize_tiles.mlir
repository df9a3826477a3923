// @vectorize_tiles makes a small static op one vector with no loop around it, and gives any other op loops.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @small(
// CHECK-NOT:   scf.for
// CHECK:       math.absf {{.*}} : vector<
// CHECK-NOT:   scf.for
func.func @small(%a: tensor<3x5xf32>) -> tensor<3x5xf32> {
  %r = linalg.abs ins(%a : tensor<3x5xf32>) outs(%a : tensor<3x5xf32>) -> tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}

// CHECK-LABEL: func @dynamic(
// CHECK:       scf.for
// CHECK:       math.absf {{.*}} : vector<
func.func @dynamic(%a: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.abs ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.include @vectorize_tiles failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
