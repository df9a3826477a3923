// A parameter stands wherever a step takes a number, and gives what the number itself would.
// RUN: split-file %s %t
// DEFINE: %{numbers} = tinytile-interp %t/kernel.mlir --schedule=%t/numbers.mlir
// DEFINE: %{params} = tinytile-interp %t/kernel.mlir --schedule=%t/params.mlir
// RUN: %{numbers} --entry=reduce -o %t/want && %{params} --entry=reduce --set=k=4 --set=factor=2 --check | diff %t/want -
// RUN: FileCheck %s --check-prefix=REDUCE < %t/want
// REDUCE: scf.for {{.*}} step %c8 {{.*}}tensor<12x8x4xf32>
// RUN: %{numbers} --entry=reorder -o %t/want && %{params} --entry=reorder --set=sizes=[4,2] --set=order=1,0 --check | diff %t/want -
// RUN: %{numbers} --entry=pad -o %t/want && %{params} --entry=pad --set=loop=0 --set=multiple=5 --check | diff %t/want -
// RUN: %{numbers} --entry=pack -o %t/want && %{params} --entry=pack --check | diff %t/want -

// Such steps are printed so that they can be read again, in either form.
// RUN: mlir-opt %t/params.mlir -o %t/printed.mlir && FileCheck %s --check-prefix=PRINTED < %t/printed.mlir
// RUN: mlir-opt %t/params.mlir --mlir-print-op-generic | mlir-opt | diff %t/printed.mlir -
// RUN: mlir-opt %t/printed.mlir | diff %t/printed.mlir -
// PRINTED: tile_reduction_using_for %0 by tile_sizes = [0, 0, %arg1] : (!transform.any_op) ->
// PRINTED: transform.loop.unroll %for_op {factor = %arg2} : !transform.any_op
// PRINTED: tile_using_for %0 tile_sizes *(%arg1) interchange = %arg2 :

// What --set gave an entry stays in the kept schedule.
// RUN: %{params} --entry=reorder --set=sizes=[4,2] --set=order=[1,0] --keep-schedule | FileCheck %s --check-prefix=KEPT
// KEPT: @reorder(%arg0: !transform.any_op {transform.readonly}) {
// KEPT: transform.param.constant 4

// RUN: not %{params} --entry=reduce --set=k=4 2>&1 | FileCheck %s --check-prefix=UNSET
// UNSET: help: give each parameter a value, as in --set=factor=8
// RUN: not %{params} --entry=reduce --set=k=4 --set=factr=2 2>&1 | grep -F 'did you mean factor?'
// RUN: not %{params} --entry=reduce --set=k=wide 2>&1 | grep -F '%%k is !transform.param<i64>, and cannot hold wide'
// RUN: not %{params} --entry=reduce --set=k=4 --set=factor=0 2>&1 | FileCheck %s --check-prefix=ZERO
// ZERO: error: with the values of its parameters, transform.loop.unroll: attribute 'factor' must be a positive i64, but is 0
// RUN: not %{params} --entry=reduce --set=k=4 --set=factor=2,2 2>&1 | grep -F "'factor' holds 2 values, and must hold one"
// RUN: not %{params} --entry=reorder --set=sizes=4 --set=order=0 2>&1 | grep -F 'it makes 1 loops, so it needs 2 results'
// RUN: not mlir-opt %t/misplaced.mlir 2>&1 | grep -F "transform.loop.unroll has no option 'fator' that takes numbers"

// One size serves several ops, except under opt, which keeps the rule of mlir-opt.
// RUN: tinytile-interp %t/many.mlir | grep -F scf.for | count 2
// RUN: not mlir-opt --transform-interpreter %t/many.mlir 2>&1 | grep -F 'is given 1 values, and needs 2'

//--- kernel.mlir
func.func @product(%a: tensor<12x32xf32>, %b: tensor<32x8xf32>, %c: tensor<12x8xf32>) -> tensor<12x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<12x32xf32>, tensor<32x8xf32>) outs(%c : tensor<12x8xf32>) -> tensor<12x8xf32>
  return %r : tensor<12x8xf32>
}
//--- numbers.mlir
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @reduce(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %r:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 0, 4] : (!h) -> (!h, !h, !h, !h)
    transform.loop.unroll %r#3 {factor = 2} : !h
    transform.yield
  }
  transform.named_sequence @reorder(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %r:3 = transform.structured.tile_using_for %op tile_sizes [4, 2] interchange = [1, 0] : (!h) -> (!h, !h, !h)
    transform.yield
  }
  transform.named_sequence @pad(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %r:3 = transform.structured.pad %op pad_to_multiple_of [5]
        {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32]} : (!h) -> (!h, !h, !h)
    transform.yield
  }
  transform.named_sequence @pack(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %packed = transform.structured.pack %op packed_sizes = [4, 2, 8] : (!h) -> !h
    %turned = transform.structured.interchange %packed iterator_interchange = [1, 0, 2, 3, 4, 5] : (!h) -> !h
    transform.yield
  }
}
//--- params.mlir
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @reduce(%root: !h {transform.readonly}, %k: !n {transform.readonly}, %factor: !n {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %r:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 0, %k] : (!h, !n) -> (!h, !h, !h, !h)
    transform.loop.unroll %r#3 {factor = %factor} : !h, !n
    transform.yield
  }
  transform.named_sequence @reorder(%root: !h {transform.readonly}, %sizes: !n {transform.readonly}, %order: !n {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %r:3 = transform.structured.tile_using_for %op tile_sizes *(%sizes) interchange = %order : (!h) -> (!h, !h, !h)
    transform.yield
  }
  transform.named_sequence @pad(%root: !h {transform.readonly}, %loop: !n {transform.readonly}, %multiple: !n {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %zero = transform.param.constant 0.0 : f32 -> !transform.any_param
    %r:3 = transform.structured.pad %op pad_to_multiple_of [%multiple]
        {padding_dimensions = [%loop], padding_values = [%zero, %zero, 0.0 : f32]} : (!h, !n) -> (!h, !h, !h)
    transform.yield
  }
  transform.named_sequence @pack(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %sizes = transform.tune.knob<"sizes"> = [4, 2, 8] from options = [[4, 2, 8], [2, 2, 2]] -> !transform.any_param
    %first = transform.param.constant 1 -> !n
    %packed = transform.structured.pack %op packed_sizes = *(%sizes) : (!h) -> !h
    %turned = transform.structured.interchange %packed iterator_interchange = [%first, 0, 2, 3, 4, 5] : (!h) -> !h
    transform.yield
  }
}
//--- misplaced.mlir
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op, %n: !transform.param<i64>):
  transform.loop.unroll %root {fator = %n} : !transform.any_op
}
//--- many.mlir
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  func.func @clear(%a: memref<8xf32>, %b: memref<12xf32>, %zero: f32) {
    linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
    linalg.fill ins(%zero : f32) outs(%b : memref<12xf32>)
    return
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !h
    %size = transform.param.constant 4 -> !n
    %tiles, %loops = transform.structured.tile_using_for %ops tile_sizes [%size] : (!h, !n) -> (!h, !h)
    transform.yield
  }
}
