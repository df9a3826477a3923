// Kernels for the stock schedule, in sizes that no tile divides.
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @dense(%a: tensor<70x37xf32>, %b: tensor<37x67xf32>) -> tensor<70x67xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<70x67xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<70x67xf32>) -> tensor<70x67xf32>
  %product = linalg.matmul ins(%a, %b : tensor<70x37xf32>, tensor<37x67xf32>) outs(%zeros : tensor<70x67xf32>) -> tensor<70x67xf32>
  %result = linalg.abs ins(%product : tensor<70x67xf32>) outs(%empty : tensor<70x67xf32>) -> tensor<70x67xf32>
  return %result : tensor<70x67xf32>
}
func.func @softmax(%x: tensor<3x300xf32>) -> tensor<3x300xf32> {
  %empty = tensor.empty() : tensor<3x300xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<3x300xf32>) outs(%empty : tensor<3x300xf32>) -> tensor<3x300xf32>
  return %y : tensor<3x300xf32>
}
// Its rows do not fit workgroup memory.
func.func @long_softmax(%x: tensor<2x9000xf32>) -> tensor<2x9000xf32> {
  %empty = tensor.empty() : tensor<2x9000xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<2x9000xf32>) outs(%empty : tensor<2x9000xf32>) -> tensor<2x9000xf32>
  %z = linalg.softmax dimension(1) ins(%y : tensor<2x9000xf32>) outs(%empty : tensor<2x9000xf32>) -> tensor<2x9000xf32>
  return %z : tensor<2x9000xf32>
}
func.func @dynamic(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %product = linalg.matmul ins(%a, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %product : tensor<?x?xi32>
}
// The host reads a kernel's result, and writes the next one's input.
func.func @host_between(%x: tensor<500xf32>, %start: tensor<f32>) -> tensor<500xf32> {
  %c7 = arith.constant 7 : index
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<500xf32>) outs(%start : tensor<f32>) dimensions = [0]
  %total = tensor.extract %sum[] : tensor<f32>
  %marked = tensor.insert %total into %x[%c7] : tensor<500xf32>
  %squares = linalg.mul ins(%marked, %marked : tensor<500xf32>, tensor<500xf32>) outs(%marked : tensor<500xf32>) -> tensor<500xf32>
  return %squares : tensor<500xf32>
}
