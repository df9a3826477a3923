// One op remains of a chain through tensor arithmetic, a transpose, a broadcast, a fill, a constant, a reshape
// and linalg.index.
// RUN: tinytile-interp --entry=fused --check %s | FileCheck %s --check-prefix=FUSED
!op = !transform.any_op
func.func @chain(%x: tensor<3x2xi32>, %row: tensor<3xi32>, %scale: i32) -> tensor<6xi32> {
  %grid = tensor.empty() : tensor<2x3xi32>
  %turned = linalg.transpose ins(%x : tensor<3x2xi32>) outs(%grid : tensor<2x3xi32>) permutation = [1, 0]
  %rows = linalg.broadcast ins(%row : tensor<3xi32>) outs(%grid : tensor<2x3xi32>) dimensions = [0]
  %scales = linalg.fill ins(%scale : i32) outs(%grid : tensor<2x3xi32>) -> tensor<2x3xi32>
  %sevens = arith.constant dense<7> : tensor<2x3xi32>
  %sum = arith.addi %turned, %rows : tensor<2x3xi32>
  %scaled = arith.muli %sum, %scales : tensor<2x3xi32>
  %mixed = arith.xori %scaled, %sevens : tensor<2x3xi32>
  %flat = tensor.collapse_shape %mixed [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %line = tensor.empty() : tensor<6xi32>
  %r = linalg.map ins(%flat : tensor<6xi32>) outs(%line : tensor<6xi32>) (%in: i32, %unused: i32) {
    %i = linalg.index 0 : index
    %position = arith.index_cast %i : index to i32
    %v = arith.subi %in, %position : i32
    linalg.yield %v : i32
  }
  return %r : tensor<6xi32>
}

module attributes {transform.with_named_sequence} {
  // FUSED: linalg.generic {{.*}} ins(%arg0, %arg1 : tensor<3x2xi32>, tensor<3xi32>)
  // FUSED-NOT: linalg.generic
  // FUSED: tensor.collapse_shape
  transform.named_sequence @fused(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %a = transform.apply_registered_pass "convert-elementwise-to-linalg" to %f : (!op) -> !op
    %b = transform.apply_registered_pass "linalg-generalize-named-ops" to %a : (!op) -> !op
    %c = transform.apply_registered_pass "linalg-fuse-elementwise-ops" to %b : (!op) -> !op
    %d = transform.apply_registered_pass "linalg-inline-scalar-operands" to %c : (!op) -> !op
    transform.yield
  }
}
