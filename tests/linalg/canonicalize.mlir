// Fills, transposes and broadcasts merge, sizes spread between operands, and a copy to a diagonal is not taken
// for an identity.
// RUN: tinytile-interp --entry=followed --check %s | FileCheck %s --check-prefix=FOLLOWED
// RUN: tinytile-interp --entry=tidied --check %s | FileCheck %s --check-prefix=TIDIED
!op = !transform.any_op
func.func @moves(%x: tensor<2x3xf32>, %v: f32) -> (tensor<3x4x2xf32>, f32) {
  %wide = tensor.empty() : tensor<2x3x4xf32>
  %b = linalg.broadcast ins(%x : tensor<2x3xf32>) outs(%wide : tensor<2x3x4xf32>) dimensions = [2]
  %out = tensor.empty() : tensor<3x4x2xf32>
  %t = linalg.transpose ins(%b : tensor<2x3x4xf32>) outs(%out : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %filled = linalg.fill ins(%v : f32) outs(%x : tensor<2x3xf32>) -> tensor<2x3xf32>
  %flat = tensor.collapse_shape %filled [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %c1 = arith.constant 1 : index
  %e = tensor.extract %flat[%c1] : tensor<6xf32>
  return %t, %e : tensor<3x4x2xf32>, f32
}
func.func @sizes(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<?xf32> {
  %any = tensor.cast %y : tensor<4xf32> to tensor<?xf32>
  %r = linalg.negf ins(%x : tensor<4xf32>) outs(%any : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
#diagonal = affine_map<(i) -> (i, i)>
func.func @diagonal(%x: tensor<3x3xf32>, %y: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %r = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]}
      ins(%x : tensor<3x3xf32>) outs(%y : tensor<3x3xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}

module attributes {transform.with_named_sequence} {
  // FOLLOWED: linalg.negf {kept} {{.*}} -> tensor<4xf32>
  transform.named_sequence @followed(%root: !op) {
    %n = transform.structured.match ops{["linalg.negf"]} in %root : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !op
    transform.annotate %n "kept" : !op
    transform.yield
  }

  // TIDIED: linalg.transpose ins(%arg0 : tensor<2x3xf32>)
  // TIDIED-NEXT: %[[B:.*]] = linalg.broadcast {{.*}} dimensions = [1]
  // TIDIED-NEXT: return %[[B]], %arg1
  // TIDIED: linalg.negf {{.*}} -> tensor<4xf32>
  // TIDIED: linalg.generic
  transform.named_sequence @tidied(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !op
    transform.yield
  }
}
