// Only the loop that packs the padded tiles is built, before the loop that was named. The original pad stays in use.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @tiles(
// CHECK:       scf.for {{.*}} -> (tensor<{{.*}}x4xf32>)
// CHECK:       tensor.pad
// CHECK:       tensor.insert_slice
// CHECK:       } {packing}
// CHECK:       scf.for {{.*}} -> (tensor<4xf32>)
// CHECK:       %[[PADDED:.*]] = tensor.pad
// CHECK:       linalg.add ins(%[[PADDED]],
func.func @tiles(%a: tensor<10xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c10 step %c4 iter_args(%sum = %init) -> tensor<4xf32> {
    %size = affine.min affine_map<(i) -> (10 - i, 4)>(%i)
    %tile = tensor.extract_slice %a[%i] [%size] [1] : tensor<10xf32> to tensor<?xf32>
    %missing = affine.apply affine_map<(size) -> (4 - size)>(%size)
    %padded = tensor.pad %tile low[0] high[%missing] {
    ^bb0(%j: index):
      tensor.yield %zero : f32
    } : tensor<?xf32> to tensor<4xf32>
    %next = linalg.add ins(%padded, %sum : tensor<4xf32>, tensor<4xf32>) outs(%sum : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %pad = transform.structured.match ops{["tensor.pad"]} in %root : (!op) -> !op
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    %packing = transform.structured.hoist_pad.build_packing_loop_nest %pad above %loop : (!op, !op) -> !op
    transform.annotate %packing "packing" : !op
    transform.yield
  }
}
