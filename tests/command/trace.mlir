// --diff, --timing and --trace leave the output alone, and the page is written also when the schedule fails.
// RUN: tinytile-interp %s -o %t.plain
// RUN: tinytile-interp %s --diff --timing --check --trace=%t.html 2> %t.log | diff %t.plain -
// RUN: FileCheck %s --input-file=%t.log
// RUN: grep -F "include @unroll" %t.html
// RUN: not tinytile-interp %s --entry=twice --trace=%t.failed.html 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: FileCheck %s --check-prefix=STALE --input-file=%t.failed.html
// RUN: not tinytile-interp %s --trace %t.mlir 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not tinytile-interp %s --trace=%t.x -o %t.x 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: not tinytile-interp %s --trace=%t.absent/t.html 2>&1 | FileCheck %s --check-prefix=FOLDER

// CHECK-NOT:  step 1:
// CHECK:      step 3: {{.*}}trace.mlir:[[#UNROLL:]], in @unroll
// CHECK-NEXT:   | transform.loop.unroll %loop {factor = 2} : !h
// CHECK-NEXT: @@ {{.*}} @@ func.func @sum
// CHECK:      -    %total = scf.for %i = %c0 to %c8 step %c1
// CHECK:      +    %total = scf.for %i = %c0 to %c8 step %c2
// CHECK-NEXT: {{^ +}}%next = arith.addi %acc, %i
// CHECK:      step 4:
// CHECK-NEXT:   | transform.apply_dce to %root
// CHECK-NEXT: no change
// CHECK:      checked: @sum
// CHECK:      ms share runs step at
// CHECK-NEXT: 100.0% 1 @__transform_main
// CHECK:      1 loop.unroll {{.*}}trace.mlir:[[#UNROLL]]

// STALE:  error: the handle %loop is stale
// NAME:   error: --trace names the page to write
// SAME:   error: two outputs name the same file
// FOLDER: error: {{.*}}t.html
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @sum(%start: index) -> index {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %total = scf.for %i = %c0 to %c8 step %c1 iter_args(%acc = %start) -> index {
      %next = arith.addi %acc, %i : index
      scf.yield %next : index
    }
    return %total : index
  }
  transform.named_sequence @unroll(%loop: !h {transform.consumed}) {
    transform.loop.unroll %loop {factor = 2} : !h
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !h
    transform.include @unroll failures(propagate) (%loop) : (!h) -> ()
    transform.apply_dce to %root : !h
    transform.yield
  }
  transform.named_sequence @twice(%root: !h {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !h
    transform.include @unroll failures(propagate) (%loop) : (!h) -> ()
    transform.print %loop : !h
    transform.yield
  }
}
