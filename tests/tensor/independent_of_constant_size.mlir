// The pad's size works out to a constant, which its type does not say. The slice that replaces it keeps that type.
// RUN: tinytile-interp --strict --check %s | FileCheck %s

// CHECK: tensor.extract_slice %padded{{.*}} to tensor<?xf32>
func.func @kernel(%x: tensor<3xf32>) -> tensor<3xf32> {
  %one = arith.constant 1.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %x) -> tensor<3xf32> {
    %part = tensor.extract_slice %x[0] [%i] [1] : tensor<3xf32> to tensor<?xf32>
    %rest = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %padded = tensor.pad %part low[0] high[%rest] {
    ^bb0(%at: index):
      tensor.yield %one : f32
    } : tensor<?xf32> to tensor<?xf32>
    %term = tensor.cast %padded : tensor<?xf32> to tensor<3xf32>
    %new = arith.addf %sum, %term : tensor<3xf32>
    scf.yield %new : tensor<3xf32>
  }
  return %r : tensor<3xf32>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %pad = transform.structured.match ops{["tensor.pad"]} in %root : (!h) -> !h
    %slice = transform.tensor.make_loop_independent %pad {num_loops = 1} : (!h) -> !h
    transform.yield
  }
}
