// An argmax or argmin in vectors gives the index that going in order does, also among ties and after a NaN.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

#rows = {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]}

// CHECK-LABEL: func @dynamic(
// CHECK:       vector.reduction <or>
// CHECK:       scf.if
func.func @dynamic(%x: tensor<3x?xf32>, %m: tensor<3xf32>, %i: tensor<3xi64>) -> (tensor<3xf32>, tensor<3xi64>) {
  %r:2 = linalg.generic #rows ins(%x : tensor<3x?xf32>) outs(%m, %i : tensor<3xf32>, tensor<3xi64>) {
  ^bb0(%a: f32, %best: f32, %at: i64):
    %k = linalg.index 1 : index
    %j = arith.index_cast %k : index to i64
    %more = arith.cmpf ogt, %a, %best : f32
    %next = arith.maximumf %a, %best : f32
    %where = arith.select %more, %j, %at : i64
    linalg.yield %next, %where : f32, i64
  } -> (tensor<3xf32>, tensor<3xi64>)
  return %r#0, %r#1 : tensor<3xf32>, tensor<3xi64>
}

// CHECK-LABEL: func @ties_and_nan(
// CHECK:       vector.reduction <or>
// CHECK:       scf.if
func.func @ties_and_nan(%m: tensor<3xf32>, %i: tensor<3xi64>) -> (tensor<3xf32>, tensor<3xi64>) {
  %x = arith.constant dense<[[1.0, 9.0, 2.0, 9.0, 9.0, 0.0, 9.0, 1.0, 9.0], [1.0, 2.0, 3.0, 4.0, 0.0, 0x7FC00000, 0.0, 0.0, 8.0],
      [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 70.0]]> : tensor<3x9xf32>
  %r:2 = linalg.generic #rows ins(%x : tensor<3x9xf32>) outs(%m, %i : tensor<3xf32>, tensor<3xi64>) {
  ^bb0(%a: f32, %best: f32, %at: i64):
    %k = linalg.index 1 : index
    %j = arith.index_cast %k : index to i64
    %more = arith.cmpf ogt, %a, %best : f32
    %next = arith.maximumf %a, %best : f32
    %where = arith.select %more, %j, %at : i64
    linalg.yield %next, %where : f32, i64
  } -> (tensor<3xf32>, tensor<3xi64>)
  return %r#0, %r#1 : tensor<3xf32>, tensor<3xi64>
}

// CHECK-LABEL: func @last_least(
// CHECK:       vector.reduction <or>
// CHECK:       scf.if
func.func @last_least(%x: tensor<3x203xi8>, %m: tensor<3xi8>, %i: tensor<3xi64>) -> (tensor<3xi8>, tensor<3xi64>) {
  %r:2 = linalg.generic #rows ins(%x : tensor<3x203xi8>) outs(%m, %i : tensor<3xi8>, tensor<3xi64>) {
  ^bb0(%a: i8, %best: i8, %at: i64):
    %k = linalg.index 1 : index
    %j = arith.index_cast %k : index to i64
    %more = arith.cmpi sgt, %a, %best : i8
    %next = arith.select %more, %best, %a : i8
    %where = arith.select %more, %at, %j : i64
    linalg.yield %next, %where : i8, i64
  } -> (tensor<3xi8>, tensor<3xi64>)
  return %r#0, %r#1 : tensor<3xi8>, tensor<3xi64>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %n = transform.param.constant 4 -> !n
    transform.tinytile.vectorize_search %ops block %n : !op, !n
    transform.yield
  }
}
