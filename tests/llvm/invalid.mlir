// The LLVM dialect's types and ops are verified.
// RUN: tinytile-interp opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{!llvm.void has no size}}
func.func private @f(!llvm.struct<(i32, void)>)

// -----
// expected-error @+1 {{pointers have no element type}}
func.func private @f(!llvm.ptr<f32>)

// -----
func.func @f(%i: index) {
  // expected-error @+1 {{must be a signless integer}}
  %0 = llvm.add %i, %i : index
  return
}

// -----
func.func @f(%s: !llvm.struct<(i32, array<2 x f32>)>) {
  // expected-error @+1 {{has no member at [1 2]}}
  %0 = llvm.extractvalue %s[1, 2] : !llvm.struct<(i32, array<2 x f32>)>
  return
}

// -----
func.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @+1 {{index 1 must be a constant}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  return
}

// -----
func.func @f(%x: i32) {
  // expected-error @+1 {{i16 must be wider than i32}}
  %0 = llvm.sext %x : i32 to i16
  return
}

// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{have no lane 4}}
  %0 = llvm.shufflevector %v, %v [4] : vector<2xf32>
  return
}

// -----
llvm.func @g(i32)
llvm.func @f(%x: f32) {
  // expected-error @+1 {{argument 0 is f32, but @g needs i32}}
  llvm.call @g(%x) : (f32) -> ()
  llvm.return
}

// -----
llvm.func @f() -> i32 {
  // expected-error @+1 {{the number of operands is 0, but @f needs 1}}
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{its value does not fit its type}}
  %0 = llvm.mlir.constant(dense<1.0> : vector<3xf32>) : vector<4xf32>
  llvm.return
}

// -----
llvm.func @f() {
  // expected-error @+1 {{there is no llvm.mlir.global or llvm.func named @g}}
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}
