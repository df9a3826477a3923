// The loop carries the row, each iteration sees the last one's, and without iterations the start value stays.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @runs
  // CHECK:       scf.for {{.*}} iter_args(%[[ROW:.*]] = %{{.*}}) -> (vector<4xf32>)
  // CHECK-NEXT:  arith.addf %[[ROW]], %[[ROW]]
  // CHECK-NOT:   arith.select
  func.func @runs(%start: vector<3x4xf32>) -> vector<3x4xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%v = %start) -> vector<3x4xf32> {
      %row = vector.extract %v[1] : vector<4xf32> from vector<3x4xf32>
      %twice = arith.addf %row, %row : vector<4xf32>
      %wide = vector.broadcast %twice : vector<4xf32> to vector<3x4xf32>
      scf.yield %wide : vector<3x4xf32>
    }
    return %r : vector<3x4xf32>
  }

  // CHECK-LABEL: func @may_not_run
  // CHECK:       scf.for {{.*}} -> (vector<4xf32>)
  // CHECK:       arith.select %{{.*}}, %{{.*}}, %arg0
  func.func @may_not_run(%start: vector<3x4xf32>, %go: i1) -> vector<3x4xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %n = arith.select %go, %c3, %c0 : index
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%v = %start) -> vector<3x4xf32> {
      %row = vector.extract %v[1] : vector<4xf32> from vector<3x4xf32>
      %twice = arith.addf %row, %row : vector<4xf32>
      %wide = vector.broadcast %twice : vector<4xf32> to vector<3x4xf32>
      scf.yield %wide : vector<3x4xf32>
    }
    return %r : vector<3x4xf32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %g = transform.structured.hoist_redundant_vector_broadcasts %f : (!op) -> !op
    transform.yield
  }
}
