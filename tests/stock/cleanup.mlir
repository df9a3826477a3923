// @cleanup folds, shrinks a tensor.empty to the slice of it that is used, and merges equal ops. A handle to an op that survives
// stays valid.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @untidy(
// CHECK-NEXT:  %[[EMPTY:.*]] = tensor.empty() : tensor<4xi32>
// CHECK-NEXT:  %[[SQUARE:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT:  %[[SUM:.*]] = arith.addi %[[SQUARE]], %[[SQUARE]]
// CHECK-NEXT:  linalg.fill {survived} ins(%[[SUM]] : i32) outs(%[[EMPTY]] :
func.func @untidy(%x: i32) -> tensor<4xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<100xi32>
  %slice = tensor.extract_slice %empty[3] [4] [1] : tensor<100xi32> to tensor<4xi32>
  %same = arith.addi %x, %zero : i32
  %square = arith.muli %x, %x : i32
  %again = arith.muli %same, %x : i32
  %sum = arith.addi %square, %again : i32
  %r = linalg.fill ins(%sum : i32) outs(%slice : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!op) -> !op
    transform.include @cleanup failures(propagate) (%root) : (!op) -> ()
    transform.annotate %fill "survived" : !op
    transform.yield
  }
}
