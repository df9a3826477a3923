// What is computed into a tensor.empty goes straight to where it ends up: the slice that it is inserted as, or the init that
// its elementwise user does not read.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @inserted(
// CHECK-SAME:  %[[INTO:.*]]: tensor<9xf32>
// CHECK:       %[[SLICE:.*]] = tensor.extract_slice %[[INTO]][2] [4] [1]
// CHECK:       linalg.fill {{.*}} outs(%[[SLICE]] :
func.func @inserted(%into: tensor<9xf32>, %x: f32) -> tensor<9xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %filled into %into[2] [4] [1] : tensor<4xf32> into tensor<9xf32>
  return %r : tensor<9xf32>
}

// CHECK-LABEL: func @unread_init(
// CHECK-SAME:  %[[OUT:[^:]*]]: tensor<4xf32>
// CHECK:       %[[FIRST:.*]] = linalg.abs {{.*}} outs(%[[OUT]] :
// CHECK-NEXT:  linalg.generic {{.*}} outs(%[[FIRST]] :
func.func @unread_init(%out: tensor<4xf32>, %a: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %first = linalg.abs ins(%a : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%first : tensor<4xf32>) outs(%out : tensor<4xf32>) {
  ^bb0(%x: f32, %unread: f32):
    %twice = arith.addf %x, %x : f32
    linalg.yield %twice : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %inserted = transform.structured.match attributes {sym_name = "inserted"} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "eliminate-empty-tensors" to %inserted : (!op) -> !op
    %unread_init = transform.structured.match attributes {sym_name = "unread_init"} in %root : (!op) -> !op
    transform.structured.eliminate_empty_tensors %unread_init : !op
    transform.yield
  }
}
