// Each stage of @cpu can be run alone, and takes only the ops that are its own.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning --check-prefix
// RUN: tinytile-interp --check --schedule=fuse_elementwise %s 2>&1 | %{check}=FUSE
// RUN: tinytile-interp --check --schedule=tile_products %s 2>&1 | %{check}=PRODUCTS
// RUN: tinytile-interp --check --schedule=tile_the_rest %s 2>&1 | %{check}=REST

// FUSE-LABEL:     func @chain(
// FUSE:           linalg.generic
// FUSE-NEXT:      ^bb0
// FUSE-NEXT:      math.absf
// FUSE-NEXT:      arith.negf
// PRODUCTS-LABEL: func @chain(
// PRODUCTS-NOT:   scf.
// REST-LABEL:     func @chain(
// REST:           scf.forall
// REST:           linalg.abs
// REST:           linalg.negf
// REST:           scf.forall.in_parallel
func.func @chain(%a: tensor<64x256xf32>) -> tensor<64x256xf32> {
  %empty = tensor.empty() : tensor<64x256xf32>
  %magnitudes = linalg.abs ins(%a : tensor<64x256xf32>) outs(%empty : tensor<64x256xf32>) -> tensor<64x256xf32>
  %r = linalg.negf ins(%magnitudes : tensor<64x256xf32>) outs(%empty : tensor<64x256xf32>) -> tensor<64x256xf32>
  return %r : tensor<64x256xf32>
}

// FUSE-LABEL:     func @product(
// FUSE-NEXT:      linalg.matmul
// PRODUCTS-LABEL: func @product(
// PRODUCTS:       scf.forall
// PRODUCTS:       linalg.copy
// PRODUCTS:       linalg.matmul
// REST-LABEL:     func @product(
func.func @product(%a: tensor<20x2xf32>, %b: tensor<2x600xf32>, %c: tensor<20x600xf32>) -> tensor<20x600xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<20x2xf32>, tensor<2x600xf32>) outs(%c : tensor<20x600xf32>) -> tensor<20x600xf32>
  return %r : tensor<20x600xf32>
}
