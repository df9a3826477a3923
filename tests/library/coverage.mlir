// test --coverage counts what ran over all tests, also in a library that none of them loads.
// RUN: tinytile-interp test -L %S/Inputs/suite/lib/steps.mlir --coverage=%t.info %S/Inputs/suite | FileCheck %s
// CHECK:      2 passed
// CHECK-NEXT: steps.mlir:10: @on_product never ran
// CHECK-NEXT: steps.mlir:19: @is_product never matched here
// CHECK-NEXT: steps.mlir:21: transform.structured.generalize only ever had an empty handle
// CHECK-NEXT: steps.mlir:22: region 1 of transform.tune.alternatives never ran
// CHECK-NEXT: steps.mlir:25: transform.print never ran
// CHECK-NEXT: unused.mlir:2: @unused never ran
// CHECK-NEXT: coverage: 4 of 6 sequences, 7 of 9 steps and 1 of 2 regions ran; 1 of 2 matchers matched; 5 of 7 steps had a target
// RUN: FileCheck %s --check-prefix=LCOV < %t.info
// LCOV:      SF:{{.*}}steps.mlir
// LCOV-NEXT: FN:3,is_fill
// LCOV:      FNDA:0,on_product
// LCOV-NEXT: FNDA:3,on_fill
// LCOV:      FNF:5
// LCOV-NEXT: FNH:4
// LCOV:      BRDA:19,0,0,3
// LCOV-NEXT: BRDA:19,0,1,0
// LCOV:      DA:11,0
// LCOV:      DA:15,3
// LCOV:      LF:13
// LCOV-NEXT: LH:10
// LCOV-NEXT: end_of_record
// LCOV:      SF:{{.*}}unused.mlir
// RUN: not tinytile-interp test --coverage %t.mlir %S/Inputs/suite 2>&1 | grep -F 'names the file to write'
