// A dense layer and a softmax in TOSA. The schedule uses the steps of convnet.mlir in another order:
// it bufferizes first, and then tiles and vectorizes on memrefs.
//
//   tinytile-interp run examples/classifier_head.mlir
!op = !transform.any_op
!features = tensor<1x48x64xf32>
!weights = tensor<1x64x40xf32>
!bias = tensor<1x1x40xf32>
!scores = tensor<1x48x40xf32>
!column = tensor<1x48x1xf32>

module attributes {transform.with_named_sequence} {
  func.func @head(%features: !features, %weights: !weights, %bias: !bias) -> !scores {
    %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %no_shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %product = tosa.matmul %features, %weights, %zero, %zero : (!features, !weights, tensor<1xf32>, tensor<1xf32>) -> !scores
    %logits = tosa.add %product, %bias : (!scores, !bias) -> !scores

    %top = tosa.reduce_max %logits {axis = 2 : i32} : (!scores) -> !column
    %lowered = tosa.sub %logits, %top : (!scores, !column) -> !scores
    %powers = tosa.exp %lowered : (!scores) -> !scores
    %total = tosa.reduce_sum %powers {axis = 2 : i32} : (!scores) -> !column
    %share = tosa.reciprocal %total : (!column) -> !column
    %scores = tosa.mul %powers, %share, %no_shift : (!scores, !column, tensor<1xi8>) -> !scores
    return %scores : !scores
  }

  transform.named_sequence @__transform_main(%module: !op {transform.consumed}) {
    transform.include @lower_to_linalg failures(propagate) (%module) : (!op) -> ()
    %buffers = transform.include @bufferize_module failures(propagate) (%module) : (!op) -> !op
    %product = transform.structured.match ops{["linalg.batch_matmul"]} in %buffers : (!op) -> !op
    %band, %bands = transform.structured.tile_using_forall %product tile_sizes [0, 12] : (!op) -> (!op, !op)
    transform.include @vectorize failures(propagate) (%buffers) : (!op) -> ()
    transform.yield
  }
}
