// One static library serves any tile size. Private names do not clash, and a user's @cleanup hides the stock one for the user alone.
// RUN: split-file %s %t
// RUN: tinytile-interp -L %t/steps %t/kernel.mlir --check | FileCheck %s
// CHECK:     func.func @kernel{{.*}} attributes {from_b, mine}
// CHECK:     scf.for {{.*}} step %c4
// CHECK:     arith.addf {{.*}} vector<
//
// RUN: tinytile-interp -L %t/steps -L %t/steps/a.mlir --keep-schedule %t/kernel.mlir | FileCheck --check-prefix=KEPT %s
// KEPT-DAG: named_sequence @cleanup(
// KEPT-DAG: named_sequence @cleanup_0(
// KEPT-DAG: named_sequence private @helper_0(
//
// RUN: not tinytile-interp %t/kernel.mlir 2>&1 | FileCheck --check-prefix=MISSING %s
// MISSING: error: no sequence @tile_rows is defined
//
// RUN: not tinytile-interp -L %t/steps -L %t/again.mlir %t/kernel.mlir 2>&1 | FileCheck --check-prefix=TWICE %s
// TWICE: again.mlir:2:3: error: @mark is defined twice
// TWICE: b.mlir:2:3: note: the other definition is here
//
// RUN: not tinytile-interp -L %t/steps --schedule=%t/declares.mlir %t/kernel.mlir 2>&1 | FileCheck --check-prefix=MISMATCH %s
// RUN: not mlir-opt --transform-preload-library=transform-library-paths=%t/steps/b.mlir --transform-interpreter %t/declares.mlir 2>&1 \
// RUN:   | FileCheck --check-prefix=MISMATCH %s
// MISMATCH: declares.mlir:2:3: error: argument 0 of @mark is declared transform.consumed, but defined transform.readonly
// MISMATCH: b.mlir:2:3: note: the definition is here

//--- kernel.mlir
!op = !transform.any_op
func.func @kernel(%a: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %r = linalg.add ins(%a, %a : tensor<8x12xf32>, tensor<8x12xf32>) outs(%a : tensor<8x12xf32>) -> tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @cleanup(%f: !op {transform.readonly}) {
    transform.annotate %f "mine" : !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %four = transform.param.constant 4 -> !transform.param<i64>
    transform.include @tile_rows failures(propagate) (%f, %four) : (!op, !transform.param<i64>) -> ()
    transform.include @cleanup failures(propagate) (%f) : (!op) -> ()
    transform.include @vectorize failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
//--- steps/a.mlir
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile_rows(%f: !op {transform.readonly}, %rows: !transform.param<i64> {transform.readonly}) {
    %op = transform.include @helper failures(propagate) (%f) : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%rows] : (!op, !transform.param<i64>) -> (!op, !op)
    transform.include @mark failures(propagate) (%f) : (!op) -> ()
    transform.yield
  }
  transform.named_sequence private @helper(%f: !op {transform.readonly}) -> !op {
    %op = transform.structured.match interface{LinalgOp} in %f : (!op) -> !op
    transform.yield %op : !op
  }
}
//--- steps/b.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @mark(%f: !transform.any_op {transform.readonly}) {
    transform.include @helper failures(propagate) (%f) : (!transform.any_op) -> ()
    transform.yield
  }
  transform.named_sequence private @helper(%f: !transform.any_op {transform.readonly}) {
    transform.annotate %f "from_b" : !transform.any_op
    transform.yield
  }
}
//--- again.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @mark(%f: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
//--- declares.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @mark(!transform.any_op {transform.consumed})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    transform.include @mark failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}
