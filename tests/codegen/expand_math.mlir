// Vectors get one function for each op and shape. Scalars and f64 are left to the C library.
// RUN: tinytile-interp opt --tinytile-expand-math %s -o %t.mlir && FileCheck %s < %t.mlir
// RUN: tinytile-interp run --engine=eval --function=values %t.mlir | FileCheck %s --check-prefix=VALUES

// CHECK-LABEL: func.func @kinds
// CHECK-NEXT:    call @math_exp_4xf32(%arg0)
// CHECK-NEXT:    arith.extf %arg1
// CHECK-NEXT:    call @math_exp_4xf32(
// CHECK-NEXT:    arith.truncf
// CHECK-NEXT:    math.exp %arg2 : f32
// CHECK-NEXT:    math.tanh %arg3 : vector<4xf64>
func.func @kinds(%a: vector<4xf32>, %b: vector<4xf16>, %c: f32, %d: vector<4xf64>) {
  %0 = math.exp %a : vector<4xf32>
  %1 = math.exp %b : vector<4xf16>
  %2 = math.exp %c : f32
  %3 = math.tanh %d : vector<4xf64>
  return
}

// VALUES:      ( 0, 0.606531, 2.71828, {{inf|\+Inf}} )
// VALUES-NEXT: ( -1, -0.462117, 0.761594, 1 )
func.func @values() {
  %x = arith.constant dense<[-200.0, -0.5, 1.0, 200.0]> : vector<4xf32>
  %exp = math.exp %x : vector<4xf32>
  %tanh = math.tanh %x : vector<4xf32>
  vector.print %exp : vector<4xf32>
  vector.print %tanh : vector<4xf32>
  return
}

// CHECK:     func.func private @math_exp_4xf32
// CHECK-NOT:   math.
// CHECK:     func.func private @math_tanh_4xf32
// CHECK-NOT:   math.
