// What a layer leaves outside its loops must not pile up in one function, for which a C compiler takes quadratic time.
// RUN: tinytile-interp opt --tinytile-outline-layers=deep=4 %s | FileCheck %s
// RUN: tinytile-interp opt --tinytile-outline-layers=deep=5 %s | FileCheck %s --check-prefix=SHORT
// RUN: tinytile-interp --check --strict %s -o /dev/null
// SHORT-NOT: call

// CHECK:      func.func private @chain_layer0({{.*}}) attributes {tinytile.layer}
// CHECK:        scf.for
// CHECK:        arith.mulf
// CHECK-NEXT:   vector.store
// CHECK-NOT:  func.func private
// CHECK:      func.func @chain(%[[X:.*]]: memref<8xf32>, %[[Y:.*]]: memref<8xf32>)
// CHECK:        %[[BETWEEN:.*]] = memref.alloc
// CHECK-NEXT:   call @chain_layer0(%[[X]], %[[BETWEEN]])
// CHECK-NEXT:   call @chain_layer0(%[[BETWEEN]], %[[Y]])
// CHECK-NEXT:   %[[RETURNED:.*]] = scf.for
// CHECK:        return %[[RETURNED]]
func.func @chain(%x: memref<8xf32>, %y: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %first = scf.for %i = %c0 to %c4 step %c4 iter_args(%sum = %zeros) -> vector<4xf32> {
    %v = vector.load %x[%i] : memref<8xf32>, vector<4xf32>
    %more = arith.addf %sum, %v : vector<4xf32>
    scf.yield %more : vector<4xf32>
  }
  %between = memref.alloc() : memref<8xf32>
  %squared = arith.mulf %first, %first : vector<4xf32>
  vector.store %squared, %between[%c0] : memref<8xf32>, vector<4xf32>
  %second = scf.for %i = %c0 to %c4 step %c4 iter_args(%sum = %zeros) -> vector<4xf32> {
    %v = vector.load %between[%i] : memref<8xf32>, vector<4xf32>
    %more = arith.addf %sum, %v : vector<4xf32>
    scf.yield %more : vector<4xf32>
  }
  %squared_again = arith.mulf %second, %second : vector<4xf32>
  vector.store %squared_again, %y[%c0] : memref<8xf32>, vector<4xf32>
  %returned = scf.for %i = %c0 to %c4 step %c4 iter_args(%sum = %zero) -> f32 {
    %v = memref.load %y[%i] : memref<8xf32>
    %more = arith.addf %sum, %v : f32
    scf.yield %more : f32
  }
  return %returned : f32
}

// A short function would be inlined, with its loop.
// CHECK:      func.func @short(
// CHECK-NEXT:   call @short_layer0
func.func @short(%x: memref<8xf32>, %y: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %x[%i] : memref<8xf32>
    affine.store %v, %y[%i] : memref<8xf32>
  }
  return
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %outlined = transform.apply_registered_pass "tinytile-outline-layers" with options = {deep = 4} to %root
      : (!transform.any_op) -> !transform.any_op
}
