// One dense layer, relu(x w + b), for a batch of any size. call.c and call.py use it once it is built:
//
//   tinytile-interp build --schedule=cpu -o libdense.so examples/embed/dense.mlir
func.func @dense(%x: tensor<?x3xf32>, %w: tensor<3x4xf32>, %b: tensor<4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %batch = tensor.dim %x, %c0 : tensor<?x3xf32>
  %empty = tensor.empty(%batch) : tensor<?x4xf32>
  %biased = linalg.broadcast ins(%b : tensor<4xf32>) outs(%empty : tensor<?x4xf32>) dimensions = [0]
  %sum = linalg.matmul ins(%x, %w : tensor<?x3xf32>, tensor<3x4xf32>) outs(%biased : tensor<?x4xf32>) -> tensor<?x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %relu = linalg.max ins(%sum, %zeros : tensor<?x4xf32>, tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %relu : tensor<?x4xf32>
}
