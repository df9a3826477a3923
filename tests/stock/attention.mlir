// Batched attention with a causal mask and a ragged length becomes the online form: the 300x300 scores never exist.
// RUN: tinytile-interp --schedule=cpu --check %s 2>&1 | FileCheck %s --implicit-check-not=300x300 --implicit-check-not=warning
// CHECK: scf.forall
// CHECK: math.exp {{.*}} vector<
!rows = tensor<2x300x8xf32>
!scores = tensor<2x300x300xf32>
#id = affine_map<(b, i, j) -> (b, i, j)>
func.func @attention(%q: !rows, %k: !rows, %v: !rows, %residual: !rows) -> !rows {
  %zero = arith.constant 0.0 : f32
  %never = arith.constant 0xFF800000 : f32
  %empty = tensor.empty() : !scores
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !scores) -> !scores
  %products = linalg.contract indexing_maps = [affine_map<(b, i, j, d) -> (b, i, d)>, affine_map<(b, i, j, d) -> (b, j, d)>, affine_map<(b, i, j, d) -> (b, i, j)>]
      ins(%q, %k : !rows, !rows) outs(%zeros : !scores) -> !scores
  // Each query sees only the later keys, so whole blocks at the start are masked.
  %masked = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel", "parallel"]} ins(%products : !scores) outs(%empty : !scores) {
  ^bb0(%score: f32, %unused: f32):
    %i = linalg.index 1 : index
    %j = linalg.index 2 : index
    %seen = arith.cmpi sge, %j, %i : index
    %kept = arith.select %seen, %score, %never : f32
    linalg.yield %kept : f32
  } -> !scores
  %weights = linalg.softmax dimension(2) ins(%masked : !scores) outs(%empty : !scores) -> !scores
  %out = linalg.batch_matmul ins(%weights, %v : !scores, !rows) outs(%residual : !rows) -> !rows
  return %out : !rows
}
