// --set selects knobs of every kind and regions; a choice that is reached without a selection is an error.
// RUN: tinytile-interp %s --set=rows=4 --set='pair=[2, 3]' --set=mode=wide --set=loop=0 | FileCheck %s --check-prefixes=CHECK,FORALL
// RUN: tinytile-interp %s --set=rows=4 --set=pair=[2,3] --set='mode="wide"' --set=loop=1 --set=twin=2 --set='twin#2=1' | FileCheck %s --check-prefixes=CHECK,FOR
// RUN: not tinytile-interp %s 2>&1 | FileCheck %s --check-prefix=OPEN
// RUN: not tinytile-interp %s --set=rows=4 --set=pair=[2,3] --set=mode=wide 2>&1 | FileCheck %s --check-prefix=REGION
// RUN: not tinytile-interp %s --set=rows=5 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: not tinytile-interp %s --set=row=4 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not tinytile-interp %s --set=rows 2>&1 | FileCheck %s --check-prefix=FORM
// RUN: mlir-opt %s | mlir-opt --mlir-print-op-generic | mlir-opt | FileCheck %s --check-prefix=PRINT

// FORALL: scf.forall
// FOR:    scf.for %
// CHECK:  linalg.exp {
// FOR-SAME:   first = 2 : i64,
// CHECK-SAME: mode = "wide", n = 3 : i64
// FOR-SAME:   second = 1 : i64
// CHECK-SAME: tensor<4x12xf32>

// OPEN:   error: the choice "rows" has no selection
// OPEN:   help: select one with --set=rows=VALUE, or let `tinytile-interp tune` search; its options are 2 to 8 in steps of 2
// REGION: --set=loop=REGION
// VALUE:  set.mlir:{{[0-9]+}}:{{[0-9]+}}: error: 5 is not an option of "rows", which has 2 to 8 in steps of 2
// NAME:   did you mean rows?
// FORM:   --set takes NAME=VALUE
// PRINT:  transform.tune.knob<"rows"> options = range<2, 8, 2> -> !transform.param<i64>
!op = !transform.any_op
!n = !transform.param<i64>
func.func @kernel(%a: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %r = linalg.exp ins(%a : tensor<8x12xf32>) outs(%a : tensor<8x12xf32>) -> tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %rows = transform.tune.knob<"rows"> options = range<2, 8, 2> -> !n
    %pair = transform.tune.knob<"pair"> options = [[1, 6], [2, 3]] -> !transform.any_param
    %mode = transform.tune.knob<"mode"> = "narrow" from options = ["narrow", "wide"] -> !transform.any_param
    %m, %n = transform.param.split_handle %pair : (!transform.any_param) -> (!n, !n)
    transform.param.cmpi lt %m, %n : !n
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    transform.annotate %op "mode" = %mode : !op, !transform.any_param
    transform.annotate %op "n" = %n : !op, !n
    transform.tune.alternatives<"loop"> {
      %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [%rows] : (!op, !n) -> (!op, !op)
    }, {
      %first = transform.tune.knob<"twin"> options = [1, 2] -> !n
      %second = transform.tune.knob<"twin"> options = [1, 2] -> !n
      transform.annotate %op "first" = %first : !op, !n
      transform.annotate %op "second" = %second : !op, !n
      %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%rows] : (!op, !n) -> (!op, !op)
    }
    transform.yield
  }
}
