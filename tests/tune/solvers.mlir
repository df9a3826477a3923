// z3 and cvc5 list the same schedules as the built-in solver, and read what --emit-smtlib prints.
// REQUIRES: z3, cvc5
// DEFINE: %{tune} = tinytile-interp tune %S/constraints.mlir
// RUN: %{tune} --list -o %t.builtin && FileCheck %s --input-file=%t.builtin
// RUN: %{tune} --list --solver=z3 | diff %t.builtin -
// RUN: %{tune} --list --solver=cvc5 | diff %t.builtin -
// RUN: %{tune} --emit-smtlib -o %t.smt2
// RUN: z3 %t.smt2 | FileCheck %s --check-prefix=SAT --match-full-lines
// RUN: cvc5 %t.smt2 | FileCheck %s --check-prefix=SAT --match-full-lines
// RUN: tinytile-interp tune %S/space.mlir --entry=conflicting --count --solver=z3 2>&1 | FileCheck %S/space.mlir --check-prefixes=CONFLICT,EMPTY

// CHECK:      m=3 n=0
// CHECK-NEXT: m=3 n=1
// CHECK-NEXT: m=3 n=3
// CHECK-NEXT: m=6 n=0
// CHECK-COUNT-8: m=
// CHECK-NOT:  m=
// SAT: sat
