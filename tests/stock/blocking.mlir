// How cpu cuts work for the caches. The sizes are beyond any machine's blocks, and divide by none.
// RUN: tinytile-interp --schedule=cpu --set=panels_per_l2=8 --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// A long reduction is packed one step at a time, into a buffer that is made once.
// CHECK-LABEL: func @long_product
// CHECK:       scf.forall
// CHECK:         %[[PACKED:.*]] = memref.alloc()
// CHECK-NEXT:    scf.for
// CHECK:           memref.subview %[[PACKED]]
// CHECK:           arith.mulf
func.func @long_product(%a: tensor<19x4099xf32>, %b: tensor<4099x411xf32>, %c: tensor<19x411xf32>) -> tensor<19x411xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<19x4099xf32>, tensor<4099x411xf32>) outs(%c : tensor<19x411xf32>) -> tensor<19x411xf32>
  return %r : tensor<19x411xf32>
}

// A matrix that is read once is not packed, and is read in even steps of at most 16 rows.
// CHECK-LABEL: func @vector_times_matrix
// CHECK-NOT:   memref.alloc
// CHECK:       scf.for {{.*}} step %c15
// CHECK-NOT:   memref.alloc
// CHECK:       return
func.func @vector_times_matrix(%x: tensor<131xf32>, %m: tensor<131x301xf32>, %y: tensor<301xf32>) -> tensor<301xf32> {
  %r = linalg.vecmat ins(%x, %m : tensor<131xf32>, tensor<131x301xf32>) outs(%y : tensor<301xf32>) -> tensor<301xf32>
  return %r : tensor<301xf32>
}

// CHECK-LABEL: func @transpose
// CHECK:       scf.forall ({{.*}}) in (3, 4)
func.func @transpose(%x: tensor<201x157xf32>, %y: tensor<157x201xf32>) -> tensor<157x201xf32> {
  %r = linalg.transpose ins(%x : tensor<201x157xf32>) outs(%y : tensor<157x201xf32>) permutation = [1, 0]
  return %r : tensor<157x201xf32>
}

// The next row is fetched during the second pass over this one.
// CHECK-LABEL: func @softmax
// CHECK:       arith.maxnumf
// CHECK:       memref.prefetch {{.*}}[%c1{{.*}}], read
// CHECK:       math.exp
func.func @softmax(%x: tensor<5x4100xf32>, %y: tensor<5x4100xf32>) -> tensor<5x4100xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<5x4100xf32>) outs(%y : tensor<5x4100xf32>) -> tensor<5x4100xf32>
  return %r : tensor<5x4100xf32>
}

// The stencil decides the block, so that the ops on both sides of it join one loop.
// CHECK-LABEL: func @stencil_between_maps
// CHECK:       scf.forall
// CHECK-NOT:   scf.forall
// CHECK:       return
func.func @stencil_between_maps(%x: tensor<404x3001xf32>, %taps: tensor<5x1xf32>, %y: tensor<400x3001xf32>) -> tensor<400x3001xf32> {
  %squares = linalg.square ins(%x : tensor<404x3001xf32>) outs(%x : tensor<404x3001xf32>) -> tensor<404x3001xf32>
  %sums = linalg.conv_2d ins(%squares, %taps : tensor<404x3001xf32>, tensor<5x1xf32>) outs(%y : tensor<400x3001xf32>) -> tensor<400x3001xf32>
  %r = linalg.abs ins(%sums : tensor<400x3001xf32>) outs(%sums : tensor<400x3001xf32>) -> tensor<400x3001xf32>
  return %r : tensor<400x3001xf32>
}

// Given two cores or more, a reduction with one result is shared among them; the parts must add up.
// CHECK-LABEL: func @one_long_sum
func.func @one_long_sum(%x: tensor<?xi32>, %y: tensor<?xi32>, %init: tensor<i32>) -> tensor<i32> {
  %r = linalg.dot ins(%x, %y : tensor<?xi32>, tensor<?xi32>) outs(%init : tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}
