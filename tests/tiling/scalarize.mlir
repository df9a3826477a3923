// Every dynamic loop is tiled by 1.
// RUN: tinytile-interp --entry=__transform_main --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

!h = !transform.any_op
!t = tensor<?x?xi32>

// CHECK-COUNT-3: scf.for
// CHECK: linalg.matmul {{.*}} -> tensor<1x1xi32>
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: !t, %b: !t, %c: !t) -> !t {
    %product = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
    return %product : !t
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tiled = transform.structured.scalarize %op : (!h) -> !h
    transform.yield
  }
}
