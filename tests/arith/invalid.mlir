// The verifiers of builtin, func, arith and cf.
// RUN: mlir-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: i32) {
  // expected-error @below {{it cannot cast i32 to i8: the result must be wider}}
  %0 = arith.extsi %x : i32 to i8
  return
}

// -----

func.func @f(%c: vector<2xi1>, %x: vector<3xf32>) {
  // expected-error @below {{differ in shape}}
  %0 = arith.select %c, %x, %x : vector<2xi1>, vector<3xf32>
  return
}

// -----

func.func @f(%x: i32) -> f32 {
  // expected-error @below {{operand 0 is i32, but @f needs f32}}
  return %x : i32
}

// -----

func.func @f() {
  // expected-error @below {{the number of arguments is 0, but the block needs 1}}
  cf.br ^next
^next(%x: i32):
  return
}

// -----

// expected-error @below {{has no body, so it cannot be public}}
func.func @f()

// -----

// expected-error @below {{attribute 'name' needs a dialect's prefix}}
module attributes {name} {}
