// A tensor.empty whose size follows the loop becomes a slice of one that fits the last iteration, which is one below the upper
// bound.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @prefixes(
// CHECK:       scf.for %[[I:[a-z0-9]+]] =
// CHECK:       %[[LARGEST:.*]] = tensor.empty() : tensor<4xf32>
// CHECK:       %[[SLICE:.*]] = tensor.extract_slice %[[LARGEST]][0] [%[[I]]] [1]
// CHECK:       linalg.fill {{.*}} outs(%[[SLICE]] :
func.func @prefixes(%x: f32, %init: tensor<6xf32>) -> tensor<6xf32> {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r = scf.for %i = %c1 to %c5 step %c1 iter_args(%out = %init) -> tensor<6xf32> {
    %empty = tensor.empty(%i) : tensor<?xf32>
    %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
    %next = tensor.insert_slice %filled into %out[1] [%i] [1] : tensor<?xf32> into tensor<6xf32>
    scf.yield %next : tensor<6xf32>
  }
  return %r : tensor<6xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %empty = transform.structured.match ops{["tensor.empty"]} in %root : (!op) -> !op
    %slice = transform.tensor.make_loop_independent %empty {num_loops = 1} : (!op) -> !op
    transform.yield
  }
}
