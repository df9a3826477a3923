// The passes that leave ops of the same level, for the conversions to take.
// RUN: tinytile-interp opt %s --convert-math-to-libm --arith-expand=include-bf16 --tinytile-hoist-allocas --tinytile-expand-copies \
// RUN:   --tinytile-allow-fma | FileCheck %s

// CHECK:       func.func private @erff(f32) -> f32 attributes {llvm.readnone}
// CHECK-LABEL: @calls(
// CHECK-COUNT-2: call @erff(
// CHECK:       arith.truncf %{{.*}} : f32 to f16
func.func @calls(%x: vector<2xf16>) -> vector<2xf16> {
  %y = math.erf %x : vector<2xf16>
  return %y : vector<2xf16>
}

// CHECK-LABEL: @expands(
// CHECK:       arith.divsi
// CHECK:       arith.shli
// CHECK-NOT:   arith.extf
func.func @expands(%a: i32, %b: i32, %x: bf16) -> (i32, f32) {
  %q = arith.floordivsi %a, %b : i32
  %y = arith.extf %x : bf16 to f32
  return %q, %y : i32, f32
}

// Only the buffer that no later iteration can read is shared by all.
// CHECK-LABEL: @stack(
// CHECK-NEXT:  memref.alloca() : memref<3xf32>
// CHECK-NEXT:  scf.for
// CHECK-NEXT:    memref.alloca() : memref<2xf32>
func.func @stack(%n: index, %first: memref<2xf32>) {
  %last = scf.for %i = %n to %n step %n iter_args(%earlier = %first) -> memref<2xf32> {
    %own = memref.alloca() : memref<3xf32>
    %passed = memref.alloca() : memref<2xf32>
    scf.yield %passed : memref<2xf32>
  }
  return
}

// CHECK-LABEL: @gaps(
// CHECK:       scf.for %[[I:.*]] =
// CHECK-NEXT:    %[[X:.*]] = memref.load %arg0[%[[I]]]
// CHECK-NEXT:    memref.store %[[X]], %arg1[%[[I]]]
func.func @gaps(%from: memref<4xf32, strided<[2]>>, %to: memref<4xf32>) {
  memref.copy %from, %to : memref<4xf32, strided<[2]>> to memref<4xf32>
  return
}

// CHECK-LABEL: @fuses(
// CHECK-NEXT:  arith.mulf %arg0, %arg0 fastmath<nnan,contract>
// CHECK-NEXT:  arith.addf %{{.*}}, %arg0 fastmath<contract>
// CHECK-NEXT:  arith.mulf %{{.*}}, %arg0 : f32
func.func @fuses(%x: f32) -> f32 {
  %square = arith.mulf %x, %x fastmath<nnan> : f32
  %sum = arith.addf %square, %x : f32
  %product = arith.mulf %sum, %x : f32
  return %product : f32
}
