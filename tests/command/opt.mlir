// opt takes mlir-opt's flags with one dash or two, runs passes in order, and goes on after a part fails.
// RUN: split-file %s %t
// RUN: mlir-opt -cse --canonicalize="top-down=false max-iterations=3" %t/twice.mlir | FileCheck %s
// RUN: mlir-opt --pass-pipeline='builtin.module(func.func(cse, canonicalize{top-down=false}))' < %t/twice.mlir | FileCheck %s
// CHECK:      %[[SQUARE:.*]] = arith.muli
// CHECK-NEXT: return %[[SQUARE]] :
// RUN: mlir-opt --mlir-print-op-generic %t/twice.mlir -o %t/out.mlir && FileCheck --check-prefix=GENERIC %s < %t/out.mlir
// GENERIC: "arith.muli"(%arg0, %arg0)
// RUN: not mlir-opt --split-input-file %t/parts.mlir 2> %t/errors | FileCheck --check-prefix=PARTS %s
// PARTS: @first
// PARTS: // -----
// PARTS: // -----
// PARTS: @third
// RUN: FileCheck --check-prefix=LINE %s < %t/errors
// LINE: parts.mlir:3:
// RUN: not mlir-opt --verify-diagnostics %t/unmet.mlir 2>&1 | FileCheck --check-prefix=UNMET %s
// UNMET: line 2 gave no error that says "never"
// RUN: not mlir-opt --split-inptu-file %t/twice.mlir 2>&1 | FileCheck --check-prefix=FLAG %s
// FLAG: did you mean --split-input-file?

//--- twice.mlir
func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %both = arith.andi %a, %b : i32
  return %both : i32
}
//--- parts.mlir
func.func private @first()
// -----
func.func private @second(
// -----
func.func private @third()
//--- unmet.mlir
// expected-error @below {{never}}
func.func private @fine()
