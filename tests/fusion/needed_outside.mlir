// cheap_only reads a producer that is computed outside the loop anyway, and fuses one whose other users are fused too.
// RUN: tinytile-interp --check %s | FileCheck %s
!t = tensor<10xf32>

// CHECK-LABEL: @returned
// CHECK:     linalg.exp {{.*}} -> tensor<10xf32>
// CHECK:     scf.for
// CHECK-NOT: linalg.exp
// CHECK:     linalg.mul
func.func @returned(%a: !t) -> (!t, !t) {
  %empty = tensor.empty() : !t
  %exp = linalg.exp ins(%a : !t) outs(%empty : !t) -> !t
  %other = linalg.abs ins(%exp : !t) outs(%empty : !t) -> !t
  %last = linalg.mul ins(%exp, %a : !t, !t) outs(%empty : !t) -> !t
  return %last, %other : !t, !t
}

// CHECK-LABEL: @diamond
// CHECK-NOT: linalg.
// CHECK:     scf.for
// CHECK:     linalg.exp
// CHECK-NOT: linalg.exp
// CHECK:     linalg.mul
func.func @diamond(%a: !t) -> !t {
  %empty = tensor.empty() : !t
  %exp = linalg.exp ins(%a : !t) outs(%empty : !t) -> !t
  %other = linalg.abs ins(%exp : !t) outs(%empty : !t) -> !t
  %last = linalg.mul ins(%exp, %other : !t, !t) outs(%empty : !t) -> !t
  return %last : !t
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %last = transform.structured.match ops{["linalg.mul"]} in %root : (!op) -> !op
    %fused:4 = transform.tinytile.tile_and_fuse %last tile_sizes [4] {cheap_only} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
