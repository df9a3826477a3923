// A file names its libraries relative to itself, and they name theirs.
// RUN: split-file %s %t
// RUN: tinytile-interp %t/tests/user.mlir | FileCheck %s --implicit-check-not=tinytile.imports
// CHECK: func.func private @f() attributes {glued, marked}

// A library that is both imported and given is read once.
// RUN: tinytile-interp %t/tests/user.mlir -L %t/lib/glue.mlir -L %t/lib/steps | FileCheck %s

// --schedule names a library's sequence, which the payload's own sequences do not change.
// RUN: tinytile-interp %t/tests/kernel.mlir --schedule=mark | FileCheck %s --implicit-check-not=tinytile.imports
// RUN: tinytile-interp %t/tests/rival.mlir --schedule=mark -L %t/lib/steps | FileCheck %s
// RUN: not tinytile-interp %t/tests/kernel.mlir --schedule=marc 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: --schedule=marc is neither a file nor a stock schedule, nor a public sequence of the libraries
// UNKNOWN: did you mean mark?

// A stock name of the first release keeps its meaning.
// RUN: tinytile-interp %t/tests/kernel.mlir --schedule=cleanup | FileCheck %s --check-prefix=STOCK --implicit-check-not=glued
// STOCK: module

// Of the libraries, the kept schedule has only what is reached. The file's own sequences all stay.
// RUN: tinytile-interp %t/tests/rival.mlir --entry=mark --keep-schedule | grep -F @glue
// RUN: tinytile-interp %t/tests/user.mlir --keep-schedule -o %t/kept.mlir
// RUN: FileCheck %s --check-prefix=KEPT --implicit-check-not=transform.named_sequence --implicit-check-not=imports < %t/kept.mlir
// RUN: tinytile-interp %t/kept.mlir | FileCheck %s
// KEPT: transform.named_sequence @__transform_main
// KEPT: transform.named_sequence @mark
// KEPT: transform.named_sequence @glue

// RUN: not tinytile-interp %t/missing.mlir 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: missing.mlir:2:3: error: cannot read the library {{.*}}lib/glue: no such file
// MISSING: help: did you mean glue.mlir?

// RUN: not tinytile-interp %t/a.mlir 2>&1 | FileCheck %s --check-prefix=CYCLE
// CYCLE: b.mlir:1:40: error: the imports form a cycle: {{.*}}a.mlir -> {{.*}}b.mlir -> {{.*}}a.mlir
// CYCLE: a.mlir:1:40: note: reached through this import

// RUN: not tinytile-interp %t/no_list.mlir 2>&1 | FileCheck %s --check-prefix=LIST
// LIST: no_list.mlir:1:20: error: tinytile.imports must be a list of paths

//--- lib/glue.mlir
module attributes {transform.with_named_sequence, tinytile.imports = ["."]} {
  transform.named_sequence @glue(%op: !transform.any_op {transform.readonly}) {
    transform.annotate %op "glued" : !transform.any_op
    transform.yield
  }
  transform.named_sequence @cleanup(%op: !transform.any_op {transform.readonly}) {
    transform.include @glue failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
}
//--- lib/steps/mark.mlir
!h = !transform.any_op
module attributes {transform.with_named_sequence, tinytile.imports = ["../glue.mlir"]} {
  transform.named_sequence @mark(%root: !h {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    transform.annotate %f "marked" : !h
    transform.include @glue failures(propagate) (%f) : (!h) -> ()
    transform.yield
  }
}
//--- tests/user.mlir
func.func private @f()
module attributes {transform.with_named_sequence, tinytile.imports = ["../lib/steps"]} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.include @mark failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}
//--- tests/kernel.mlir
module attributes {tinytile.imports = ["../lib/steps"]} {
  func.func private @f()
}
//--- tests/rival.mlir
module attributes {transform.with_named_sequence} {
  func.func private @f()
  transform.named_sequence @mark(%root: !transform.any_op {transform.readonly}) { transform.yield }
  transform.named_sequence @glue(%root: !transform.any_op {transform.readonly}) { transform.yield }
}
//--- missing.mlir
module attributes {tinytile.imports = ["lib/steps",
  "lib/glue"]} {}
//--- a.mlir
module attributes {tinytile.imports = ["b.mlir"]} {}
//--- b.mlir
module attributes {tinytile.imports = ["a.mlir"]} {}
//--- no_list.mlir
module attributes {tinytile.imports = "lib"} {}
