// The options choose what a function's signature becomes, and how much of its body stays on tensors.
// RUN: mlir-opt %s --one-shot-bufferize | FileCheck --check-prefix=BODY %s
// BODY: func private @scale(%arg0: tensor<4xf32>) -> tensor<4xf32>
// BODY:   bufferization.to_buffer %arg0
// BODY:   bufferization.to_tensor
//
// RUN: mlir-opt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck --check-prefix=INFERRED %s
// INFERRED: func @kernel(%arg0: memref<4xf32, strided<[?], offset: ?>>) -> memref<8xf32> {
//
// RUN: mlir-opt %s --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=fully-dynamic-layout-map" \
// RUN:   | FileCheck --check-prefix=DYNAMIC %s
// DYNAMIC: func @kernel({{.*}}) -> memref<8xf32, strided<[?], offset: ?>> {
//
// RUN: mlir-opt %s --one-shot-bufferize="dialect-filter=linalg,bufferization copy-before-write" | FileCheck --check-prefix=PARTIAL %s
// PARTIAL: linalg.mul {{.*}} memref<4xf32>)
// PARTIAL: tensor.concat
//
// DEFINE: %{identity} = --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
// RUN: mlir-opt %s %{identity} --drop-equivalent-buffer-results | FileCheck --check-prefix=DROPPED %s
// DROPPED: func private @scale(%arg0: memref<4xf32>) {
//
// RUN: mlir-opt %s %{identity} --buffer-results-to-out-params="modify-public-functions hoist-static-allocs" | FileCheck --check-prefix=OUT %s
// OUT:     func @kernel(%arg0: memref<4xf32>, %arg1: memref<8xf32>) {
// OUT-NOT:   memref<8xf32>{{$}}
// OUT:       memref.subview %arg1[0]
func.func private @scale(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.mul ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @kernel(%a: tensor<4xf32>) -> tensor<8xf32> {
  %scaled = call @scale(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.concat dim(0) %scaled, %scaled : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
