// @vectorize runs the elementwise ops around a reduction on its accumulators, where their results have no other use.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=linalg. --implicit-check-not=warning

// CHECK-LABEL: func @bias_and_relu
// CHECK-NOT:   memref.alloc
// CHECK:       %[[BIAS:.*]] = vector.transfer_read %arg2
// CHECK:       %[[SUM:.*]] = scf.for {{.*}} = %[[BIAS]])
// CHECK:       %[[RELU:.*]] = arith.maximumf %[[SUM]]
// CHECK-NEXT:  vector.transfer_write %[[RELU]], %arg3
// CHECK-NEXT:  return
func.func @bias_and_relu(%a: tensor<4x9xf32>, %b: tensor<9x4xf32>, %bias: tensor<4xf32>, %out: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4x4xf32>
  %init = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%empty : tensor<4x4xf32>) dimensions = [0]
  %sum = linalg.matmul ins(%a, %b : tensor<4x9xf32>, tensor<9x4xf32>) outs(%init : tensor<4x4xf32>) -> tensor<4x4xf32>
  %relu = linalg.map ins(%sum : tensor<4x4xf32>) outs(%out : tensor<4x4xf32>) (%x: f32, %unused: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  return %relu : tensor<4x4xf32>
}

// Scaling in place, before and after, needs no copy.
// CHECK-LABEL: func @in_place
// CHECK-NOT:   memref.alloc
// CHECK:       return
func.func @in_place(%a: tensor<?x9xf32>, %b: tensor<9x37xf32>, %c: tensor<?x37xf32>) -> tensor<?x37xf32> {
  %before = linalg.square ins(%c : tensor<?x37xf32>) outs(%c : tensor<?x37xf32>) -> tensor<?x37xf32>
  %sum = linalg.matmul ins(%a, %b : tensor<?x9xf32>, tensor<9x37xf32>) outs(%before : tensor<?x37xf32>) -> tensor<?x37xf32>
  %after = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%sum : tensor<?x37xf32>) {
  ^bb0(%x: f32):
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  } -> tensor<?x37xf32>
  return %after : tensor<?x37xf32>
}

// The product is needed itself, and a transpose would store across the lanes.
// CHECK-LABEL: func @kept_apart
func.func @kept_apart(%a: tensor<21x9xf32>, %b: tensor<9x21xf32>, %c: tensor<21x21xf32>) -> (tensor<21x21xf32>, tensor<21x21xf32>, tensor<21x21xf32>) {
  %sum = linalg.matmul ins(%a, %b : tensor<21x9xf32>, tensor<9x21xf32>) outs(%c : tensor<21x21xf32>) -> tensor<21x21xf32>
  %size = linalg.abs ins(%sum : tensor<21x21xf32>) outs(%c : tensor<21x21xf32>) -> tensor<21x21xf32>
  %again = linalg.matmul ins(%size, %c : tensor<21x21xf32>, tensor<21x21xf32>) outs(%c : tensor<21x21xf32>) -> tensor<21x21xf32>
  %turned = linalg.transpose ins(%again : tensor<21x21xf32>) outs(%c : tensor<21x21xf32>) permutation = [1, 0]
  return %sum, %size, %turned : tensor<21x21xf32>, tensor<21x21xf32>, tensor<21x21xf32>
}

// An epilogue may change the element type, and write over an input of the reduction.
// CHECK-LABEL: func @over_an_input
func.func @over_an_input(%a: tensor<21x21xi8>, %c: tensor<21x21xi32>) -> tensor<21x21xi8> {
  %sum = linalg.matmul ins(%a, %a : tensor<21x21xi8>, tensor<21x21xi8>) outs(%c : tensor<21x21xi32>) -> tensor<21x21xi32>
  %low = linalg.copy ins(%sum : tensor<21x21xi32>) outs(%a : tensor<21x21xi8>) -> tensor<21x21xi8>
  return %low : tensor<21x21xi8>
}

// The horizontal pass is computed for the rows that each tile of the vertical one reads, and is never stored.
// CHECK-LABEL: func @separable
// CHECK-NOT:   memref.alloc
// CHECK:       vector.extract_strided_slice
// CHECK-NOT:   memref.alloc
// CHECK:       return
#across = {indexing_maps = [affine_map<(n, y, x, k) -> (n, y, x + k)>, affine_map<(n, y, x, k) -> (k)>, affine_map<(n, y, x, k) -> (n, y, x)>],
    iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
#down = {indexing_maps = [affine_map<(n, y, x, k) -> (n, y + k, x)>, affine_map<(n, y, x, k) -> (k)>, affine_map<(n, y, x, k) -> (n, y, x)>],
    iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
func.func @separable(%image: tensor<2x13x79xf32>, %taps: tensor<3xf32>, %start: tensor<2x13x77xf32>, %out: tensor<2x11x77xf32>) -> tensor<2x11x77xf32> {
  %wide = linalg.generic #across ins(%image, %taps : tensor<2x13x79xf32>, tensor<3xf32>) outs(%start : tensor<2x13x77xf32>) {
  ^bb0(%pixel: f32, %tap: f32, %sum: f32):
    %more = math.fma %pixel, %tap, %sum : f32
    linalg.yield %more : f32
  } -> tensor<2x13x77xf32>
  %r = linalg.generic #down ins(%wide, %taps : tensor<2x13x77xf32>, tensor<3xf32>) outs(%out : tensor<2x11x77xf32>) {
  ^bb0(%pixel: f32, %tap: f32, %sum: f32):
    %more = math.fma %pixel, %tap, %sum : f32
    linalg.yield %more : f32
  } -> tensor<2x11x77xf32>
  return %r : tensor<2x11x77xf32>
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  transform.include @vectorize failures(propagate) (%root) : (!transform.any_op) -> ()
  transform.include @bufferize failures(propagate) (%root) : (!transform.any_op) -> ()
}
