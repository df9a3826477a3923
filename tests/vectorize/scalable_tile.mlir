// A tile of 4 * vscale fits a vector of [4], and one of 8 * vscale may not.
// RUN: mlir-opt %s --transform-interpreter --verify-diagnostics | grep 'vector<\[4\]xf32>'

!h = !transform.any_op
func.func @negate(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %a = linalg.negf ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  %b = linalg.abs ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %a, %b : tensor<?xf32>, tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %a = transform.structured.match ops{["linalg.negf"]} in %root : (!h) -> !h
    %fits, %loop = transform.structured.tile_using_for %a tile_sizes [[4]] : (!h) -> (!h, !h)
    transform.structured.vectorize %fits vector_sizes [[4]] : !h
    %b = transform.structured.match ops{["linalg.abs"]} in %root : (!h) -> !h
    %large, %other = transform.structured.tile_using_for %b tile_sizes [[8]] : (!h) -> (!h, !h)
    // expected-warning @below {{is not known to be at most its vector size}}
    transform.structured.vectorize %large vector_sizes [[4]] : !h
    transform.yield
  }
}
