// Broadcasts and transposes sink below arithmetic, and into contractions and outer products.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @sum_of_products
  // CHECK-NEXT:  vector.contract {{.*}} %arg0, %arg1, %arg2
  func.func @sum_of_products(%a: vector<4x2xf32>, %b: vector<4xf32>, %acc: vector<2xf32>) -> vector<2xf32> {
    %rows = vector.transpose %a, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
    %wide = vector.broadcast %b : vector<4xf32> to vector<2x4xf32>
    %products = arith.mulf %rows, %wide : vector<2x4xf32>
    %r = vector.multi_reduction <add>, %products, %acc [1] : vector<2x4xf32> to vector<2xf32>
    return %r : vector<2xf32>
  }

  // CHECK-LABEL: func @scalar_work
  // CHECK:       arith.addi %arg0, %c3_i32 : i32
  func.func @scalar_work(%x: i32) -> vector<4xi32> {
    %three = arith.constant dense<3> : vector<4xi32>
    %wide = vector.broadcast %x : i32 to vector<4xi32>
    %r = arith.addi %wide, %three : vector<4xi32>
    return %r : vector<4xi32>
  }

  // CHECK-LABEL: func @column_times_row
  // CHECK-NEXT:  vector.outerproduct %arg0, %arg1
  func.func @column_times_row(%a: vector<2xf32>, %b: vector<3xf32>) -> vector<2x3xf32> {
    %wide = vector.broadcast %a : vector<2xf32> to vector<3x2xf32>
    %columns = vector.transpose %wide, [1, 0] : vector<3x2xf32> to vector<2x3xf32>
    %rows = vector.broadcast %b : vector<3xf32> to vector<2x3xf32>
    %r = arith.mulf %rows, %columns : vector<2x3xf32>
    return %r : vector<2x3xf32>
  }

  // CHECK-LABEL: func @one_lane
  // CHECK:       memref.load %arg0[%c3]
  // CHECK:       memref.store
  func.func @one_lane(%a: memref<8xf32>) {
    %c1 = arith.constant 1 : index
    %v = vector.load %a[%c1] : memref<8xf32>, vector<4xf32>
    %n = arith.negf %v : vector<4xf32>
    %x = vector.extract %n[2] : f32 from vector<4xf32>
    %one = vector.broadcast %x : f32 to vector<1xf32>
    vector.store %one, %a[%c1] : memref<8xf32>, vector<1xf32>
    return
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.reduction_to_contract
      transform.apply_patterns.vector.elementwise_to_vector
      transform.apply_patterns.vector.sink_mem_ops
    } : !op
    transform.yield
  }
}
