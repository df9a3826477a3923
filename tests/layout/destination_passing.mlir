// Ops that make a tensor from nothing become ops that write into one.
// RUN: tinytile-interp --entry=rewritten --check %s | FileCheck %s --check-prefix=REWRITTEN
!op = !transform.any_op
func.func @make(%a: index, %x: tensor<2x3xindex>) -> (tensor<2x2xindex>, tensor<3xindex>, tensor<4x4xindex>) {
  %one = arith.constant 1 : index
  %listed = tensor.from_elements %a, %one, %a, %a : tensor<2x2xindex>
  %counted = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<3xindex>
  %padded = tensor.pad %x low[1, 0] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<2x3xindex> to tensor<4x4xindex>
  return %listed, %counted, %padded : tensor<2x2xindex>, tensor<3xindex>, tensor<4x4xindex>
}

module attributes {transform.with_named_sequence} {
  // REWRITTEN-COUNT-4: tensor.insert %
  // REWRITTEN-COUNT-2: linalg.generic
  // REWRITTEN: linalg.copy
  // REWRITTEN: tensor.insert_slice
  transform.named_sequence @rewritten(%root: !op) {
    %all = transform.structured.match ops{["tensor.from_elements", "tensor.generate", "tensor.pad"]} in %root : (!op) -> !op
    %r = transform.structured.rewrite_in_destination_passing_style %all : (!op) -> !op
    %i = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!op) -> !op
    %c = transform.structured.insert_slice_to_copy %i : (!op) -> !op
    transform.yield
  }
}
