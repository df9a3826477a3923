// A mask of rank 2 becomes one row mask, chosen for each row that is below the first bound.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @corner(
// CHECK:       %[[ROW:.*]] = vector.create_mask %arg1 : vector<3xi1>
// CHECK-COUNT-2: arith.select %{{.*}}, %[[ROW]],
// CHECK-NOT:   vector.create_mask
func.func @corner(%rows: index, %columns: index) -> vector<2x3xi1> {
  %mask = vector.create_mask %rows, %columns : vector<2x3xi1>
  return %mask : vector<2x3xi1>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_create_mask
    } : !op
    transform.yield
  }
}
