// Ops of MLIR 18 to 21 are read as today's, and a schedule still finds them by their old names.
// RUN: tinytile-interp --entry=found --check %s | FileCheck %s --check-prefix=FOUND
!op = !transform.any_op
!t = tensor<4x4xf32>
func.func @old(%a: !t, %h: tensor<4x4xf16>, %s: f32, %tiles: tensor<2x4x2xf32>) -> tensor<2x4x2xf32> {
  %p = linalg.matmul_transpose_a ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  %q = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>} ins(%p, %s : !t, f32) outs(%a : !t) -> !t
  %r = linalg.elemwise_binary ins(%q, %h : !t, tensor<4x4xf16>) outs(%a : !t) -> !t
  %m = linalg.map ins(%r : !t) outs(%a : !t) (%in: f32) {
    %n = arith.negf %in : f32
    linalg.yield %n : f32
  }
  %packed = tensor.pack %m inner_dims_pos = [0] inner_tiles = [2] into %tiles : !t -> tensor<2x4x2xf32>
  return %packed : tensor<2x4x2xf32>
}

module attributes {transform.with_named_sequence} {
  // FOUND: affine_map<(d0, d1, d2) -> (d2, d0)>
  // FOUND: linalg.matmul indexing_maps = {{.*}} {found}
  // FOUND: linalg.elementwise kind=#linalg.elementwise_kind<mul> {{.*}} {found}
  // FOUND: linalg.generic {{.*}} {found}
  // FOUND: arith.extf
  // FOUND: linalg.map { arith.negf }
  // FOUND: linalg.pack
  transform.named_sequence @found(%root: !op) {
    %old = transform.structured.match ops{["linalg.elemwise_binary", "linalg.matmul_transpose_a"]} in %root : (!op) -> !op
    transform.annotate %old "found" : !op
    transform.yield
  }
}
