// Arithmetic is done on as few lanes as can be: before a broadcast, before a shared transpose, and after an extract.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @broadcasts(
// CHECK-NEXT:  %[[DIFFERENCE:.*]] = arith.subf %arg0, %arg1 : f32
// CHECK-NEXT:  vector.broadcast %[[DIFFERENCE]]
func.func @broadcasts(%x: f32, %y: f32) -> vector<4xf32> {
  %xs = vector.broadcast %x : f32 to vector<4xf32>
  %ys = vector.broadcast %y : f32 to vector<4xf32>
  %r = arith.subf %xs, %ys : vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: func @transposes(
// CHECK-NEXT:  %[[DIFFERENCE:.*]] = arith.subf %arg0, %arg1 : vector<2x3xf32>
// CHECK-NEXT:  vector.transpose %[[DIFFERENCE]], [1, 0]
func.func @transposes(%a: vector<2x3xf32>, %b: vector<2x3xf32>) -> vector<3x2xf32> {
  %turned_a = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %turned_b = vector.transpose %b, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %r = arith.subf %turned_a, %turned_b : vector<3x2xf32>
  return %r : vector<3x2xf32>
}

// CHECK-LABEL: func @one_lane(
// CHECK-NEXT:  %[[X:.*]] = vector.extract %arg0[2]
// CHECK-NEXT:  %[[Y:.*]] = vector.extract %arg1[2]
// CHECK-NEXT:  arith.subf %[[X]], %[[Y]] : f32
func.func @one_lane(%a: vector<4xf32>, %b: vector<4xf32>) -> f32 {
  %all = arith.subf %a, %b : vector<4xf32>
  %r = vector.extract %all[2] : f32 from vector<4xf32>
  return %r : f32
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.sink_ops
    } : !op
    transform.yield
  }
}
