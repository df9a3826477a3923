// A convolution whose filter is dequantized. The stock schedule `tinytile` reads the lowering_config,
// and fuses the dequant into the reduction loops, so the whole scaled filter never exists.
//
// RUN: dequant opt --tinytile-tile-and-fuse=level=parallel --tinytile-tile-and-fuse=level=reduction --canonicalize %s \
// RUN:   | FileCheck --check-prefix=FUSED %s
// FUSED-NOT:     tutorial.dequant
// FUSED:         scf.forall
// FUSED-COUNT-3: scf.for %
// FUSED:         tutorial.dequant {{.*}} tensor<1x1x1x16xf32>
//
// RUN: dequant --schedule=tinytile --check %s | FileCheck %s
// CHECK:         scf.forall
// CHECK-NOT:     memref.alloc(
// CHECK-COUNT-3: scf.for %
// CHECK-NOT:     vector.transfer_write
// CHECK:         arith.mulf {{.*}} vector<
// CHECK:         arith.maximumf {{.*}} vector<
//
// RUN: dequant run --schedule=tinytile %s | FileCheck --check-prefix=RUNS %s
// RUNS: output 0: 1x8x10x32xf32
!image = tensor<1x10x12x8xf32>
!filter = tensor<3x3x8x32xf32>
!output = tensor<1x8x10x32xf32>
func.func @conv(%image: !image, %weights: !filter, %scales: !filter, %bias: tensor<32xf32>) -> !output {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !output
  %filter = tutorial.dequant %weights, %scales : !filter, !filter, !filter
  %biased = linalg.broadcast ins(%bias : tensor<32xf32>) outs(%empty : !output) dimensions = [0, 1, 2]
  %conv = linalg.conv_2d_nhwc_hwcf {lowering_config = {parallel = [1, 1, 5, 16], reduction = [0, 0, 0, 0, 1, 1, 1]}}
      ins(%image, %filter : !image, !filter) outs(%biased : !output) -> !output
  %relu = linalg.map ins(%conv : !output) outs(%empty : !output) (%x: f32, %unused: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  return %relu : !output
}
