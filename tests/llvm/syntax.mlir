// The LLVM dialect's own syntax prints as mlir-opt prints it, also after a trip through the generic form.
// RUN: tinytile-interp opt %s | FileCheck %s
// RUN: tinytile-interp opt %s --mlir-print-op-generic | tinytile-interp opt | FileCheck %s

// CHECK: module {
// CHECK-NEXT: llvm.mlir.global internal constant @s("hi\0A\00") {addr_space = 0 : i32}
// CHECK-NEXT: llvm.mlir.global private @g(dense<1.000000e+00> : tensor<2xf32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<2 x f32>
// CHECK-NEXT: llvm.mlir.global external hidden thread_local unnamed_addr @e() {addr_space = 0 : i32} : i32
// CHECK-NEXT: llvm.mlir.global external @k(3 : i32) {addr_space = 0 : i32} : i32
// CHECK-NEXT: llvm.mlir.global external @r() {addr_space = 0 : i32} : i32 {
// CHECK-NEXT: %0 = llvm.mlir.undef : i32
// CHECK-NEXT: llvm.return %0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @printf(!llvm.ptr {llvm.noalias}, ...) -> (i32 {llvm.noundef})
// CHECK-NEXT: llvm.func @v(...)
// CHECK-NEXT: llvm.func internal hidden unnamed_addr fastcc @q(%arg0: i32, ...) vscale_range(1, 2) attributes {always_inline, sym_visibility = "private"} {
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: llvm.func @f(%arg0: i32, %arg1: !llvm.ptr, %arg2: f32, %arg3: vector<4xf32>, %arg4: vector<4xi1>, %arg5: !llvm.struct<"n", packed (i32, ptr<1>, vector<4x!llvm.ptr>)>, %arg6: vector<[4]xf32>) -> i32 {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %1 = llvm.add %arg0, %arg0 : i32
// CHECK-NEXT: %2 = llvm.getelementptr inbounds|nuw %arg1[%arg0, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x f32>
// CHECK-NEXT: %3 = llvm.getelementptr nusw|nuw %arg1[1] : (!llvm.ptr) -> !llvm.ptr, f32
// CHECK-NEXT: %4 = llvm.getelementptr inbounds %arg1[1] : (!llvm.ptr) -> !llvm.ptr, f32
// CHECK-NEXT: %5 = llvm.getelementptr %arg1[1] : (!llvm.ptr) -> !llvm.ptr, f32
// CHECK-NEXT: %6 = llvm.call @printf(%arg1, %arg0) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
// CHECK-NEXT: %7 = llvm.call fastcc tail %arg1(%arg0) {fastmathFlags = #llvm.fastmath<nnan, nsz, arcp, contract, afn, reassoc>} : !llvm.ptr, (i32 {llvm.noundef}) -> (i32 {llvm.noundef})
// CHECK-NEXT: %8 = llvm.alloca inalloca %arg0 x f32 {alignment = 8 : i64} : (i32) -> !llvm.ptr
// CHECK-NEXT: %9 = llvm.fcmp "une" %arg2, %arg2 {fastmathFlags = #llvm.fastmath<fast>} : f32
// CHECK-NEXT: %10 = llvm.fcmp "_true" %arg2, %arg2 : f32
// CHECK-NEXT: %11 = llvm.icmp "uge" %arg0, %arg0 : i32
// CHECK-NEXT: %12 = llvm.load volatile %arg1 atomic syncscope("a") seq_cst {alignment = 4 : i64} : !llvm.ptr -> i32
// CHECK-NEXT: %13 = llvm.load %arg1 : !llvm.ptr -> i32
// CHECK-NEXT: %14 = llvm.atomicrmw fminimum %arg1, %arg2 acq_rel : !llvm.ptr, f32
// CHECK-NEXT: %15 = llvm.atomicrmw usub_sat %arg1, %arg0 monotonic : !llvm.ptr, i32
// CHECK-NEXT: %16 = llvm.atomicrmw fmin %arg1, %arg2 acquire : !llvm.ptr, f32
// CHECK-NEXT: %17 = llvm.atomicrmw _and %arg1, %arg0 release : !llvm.ptr, i32
// CHECK-NEXT: %18 = llvm.shufflevector %arg3, %arg3 [0, -1] : vector<4xf32>
// CHECK-NEXT: %19 = llvm.extractvalue %arg5[1] : !llvm.struct<"n", packed (i32, ptr<1>, vector<4x!llvm.ptr>)>
// CHECK-NEXT: llvm.intr.assume %9 ["align"(%arg1, %arg0 : !llvm.ptr, i32), "x"()] : i1
// CHECK-NEXT: llvm.intr.assume %9 : i1
// CHECK-NEXT: %20 = llvm.call_intrinsic "llvm.foo"(%arg2) : (f32) -> f32
// CHECK-NEXT: %21 = llvm.inline_asm has_side_effects asm_dialect = intel "a", "b" %arg2 : (f32) -> f32
// CHECK-NEXT: %22 = llvm.intr.vector.insert %arg3, %arg6[0] : vector<4xf32> into vector<[4]xf32>
// CHECK-NEXT: %23 = llvm.intr.vector.extract %arg6[0] : vector<4xf32> from vector<[4]xf32>
// CHECK-NEXT: %24 = llvm.trunc %arg0 overflow<nsw> : i32 to i8
// CHECK-NEXT: %25 = llvm.intr.experimental.constrained.fptrunc %arg2 tonearestaway ignore : f32 to f16
// CHECK-NEXT: %26 = llvm.sdiv exact %arg0, %arg0 : i32
// CHECK-NEXT: %27 = llvm.intr.masked.load %arg1, %arg4, %arg3 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %28 = "llvm.intr.vector.interleave2"(%arg3, %arg3) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
// CHECK-NEXT: llvm.switch %arg0 : i32, ^bb1(%arg0 : i32) [
// CHECK-NEXT: -1: ^bb1(%arg0 : i32),
// CHECK-NEXT: 2: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1(%29: i32):
// CHECK-NEXT: llvm.switch %arg0 : i32, ^bb2 [
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.return %arg0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: }

llvm.mlir.global internal constant @s("hi\0A\00") {addr_space = 0 : i32}
llvm.mlir.global private @g(dense<1.0> : tensor<2xf32>) {alignment = 64 : i64} : !llvm.array<2 x f32>
llvm.mlir.global external hidden thread_local unnamed_addr @e() : i32
llvm.mlir.global @k(3 : i32) : i32
llvm.mlir.global @r() : i32 {
  %0 = llvm.mlir.undef : i32
  llvm.return %0 : i32
}
llvm.func @printf(!llvm.ptr {llvm.noalias}, ...) -> (i32 {llvm.noundef})
llvm.func @v(...)
llvm.func internal hidden unnamed_addr fastcc @q(%a: i32, ...) vscale_range(1, 2) attributes {sym_visibility = "private", always_inline} { llvm.return }
llvm.func @f(%a: i32, %p: !llvm.ptr, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>, %s: !llvm.struct<"n", packed (i32, !llvm.ptr<1>, vector<4x!llvm.ptr>)>, %w: vector<[4]xf32>) -> i32 {
  %0 = llvm.add %a, %a overflow<nuw, nsw> : i32
  %1 = llvm.add %a, %a : i32
  %2 = llvm.getelementptr inbounds|nuw %p[%a, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x f32>
  %3 = llvm.getelementptr nusw|nuw %p[1] : (!llvm.ptr) -> !llvm.ptr, f32
  %31 = llvm.getelementptr inbounds %p[1] : (!llvm.ptr) -> !llvm.ptr, f32
  %32 = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, f32
  %4 = llvm.call @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  %5 = llvm.call fastcc tail %p(%a) {fastmathFlags = #llvm.fastmath<nnan,reassoc,afn,contract,nsz,arcp>} : !llvm.ptr, (i32 {llvm.noundef}) -> (i32 {llvm.noundef})
  %6 = llvm.alloca inalloca %a x f32 {alignment = 8} : (i32) -> !llvm.ptr
  %7 = llvm.fcmp "une" %x, %x {fastmathFlags = #llvm.fastmath<fast>} : f32
  %71 = llvm.fcmp "_true" %x, %x  : f32
  %8 = llvm.icmp "uge" %a, %a : i32
  %9 = llvm.load volatile %p atomic syncscope("a") seq_cst {alignment = 4} : !llvm.ptr -> i32
  %91 = llvm.load %p : !llvm.ptr -> i32
  %10 = llvm.atomicrmw fminimum %p, %x acq_rel : !llvm.ptr, f32
  %101 = llvm.atomicrmw usub_sat %p, %a monotonic : !llvm.ptr, i32
  %102 = llvm.atomicrmw fmin %p, %x acquire : !llvm.ptr, f32
  %103 = llvm.atomicrmw _and %p, %a release : !llvm.ptr, i32
  %11 = llvm.shufflevector %v, %v [0, -1] : vector<4xf32>
  %12 = llvm.extractvalue %s[1] : !llvm.struct<"n", packed (i32, !llvm.ptr<1>, vector<4x!llvm.ptr>)>
  llvm.intr.assume %7 ["align"(%p, %a : !llvm.ptr, i32), "x"()] : i1
  llvm.intr.assume %7 : i1
  %13 = llvm.call_intrinsic "llvm.foo"(%x) : (f32) -> f32
  %14 = llvm.inline_asm has_side_effects asm_dialect = intel "a", "b" %x : (f32) -> f32
  %15 = llvm.intr.vector.insert %v, %w[0] : vector<4xf32> into vector<[4]xf32>
  %16 = llvm.intr.vector.extract %w[0] : vector<4xf32> from vector<[4]xf32>
  %17 = llvm.trunc %a overflow<nsw> : i32 to i8
  %18 = llvm.intr.experimental.constrained.fptrunc %x tonearestaway ignore : f32 to f16
  %19 = llvm.sdiv exact %a, %a : i32
  %20 = llvm.intr.masked.load %p, %m, %v {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  %21 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  llvm.switch %a : i32, ^a(%a : i32) [ -1: ^a(%a : i32), 2: ^b ]
^a(%z: i32):
  llvm.switch %a : i32, ^b []
^b:
  llvm.return %a : i32
}
