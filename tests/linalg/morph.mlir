// Named ops, linalg.elementwise and linalg.generic turn into one another, with the operands of a subtraction in order.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

#same = affine_map<(i) -> (i)>

// CHECK-LABEL: func @to_category(
// CHECK-NEXT:  linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%arg0, %arg1 :
func.func @to_category(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.sub ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func @to_generic(
// CHECK-NEXT:  linalg.generic {{.*}} ins(%arg0, %arg1 :
// CHECK-NEXT:  ^bb0(%[[X:.*]]: f32, %[[Y:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT:  arith.subf %[[X]], %[[Y]]
func.func @to_generic(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.sub ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func @to_named(
// CHECK-NEXT:  linalg.sub ins(%arg1, %arg0 :
func.func @to_named(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %swapped = arith.subf %y, %x : f32
    linalg.yield %swapped : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %to_category = transform.structured.match attributes {sym_name = "to_category"} in %root : (!op) -> !op
    %0 = transform.apply_registered_pass "linalg-morph-ops" with options = {"named-to-category" = true} to %to_category : (!op) -> !op
    %to_generic = transform.structured.match attributes {sym_name = "to_generic"} in %root : (!op) -> !op
    %1 = transform.apply_registered_pass "linalg-morph-ops" with options = {"named-to-generic" = true} to %to_generic : (!op) -> !op
    %to_named = transform.structured.match attributes {sym_name = "to_named"} in %root : (!op) -> !op
    %2 = transform.apply_registered_pass "linalg-specialize-generic-ops" to %to_named : (!op) -> !op
    transform.yield
  }
}
