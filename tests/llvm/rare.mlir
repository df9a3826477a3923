// Scalable vectors, memory spaces, function pointers and other rare things convert, and LLVM accepts the result.
// REQUIRES: mlir-translate-22
// RUN: tinytile-interp opt %s --convert-to-llvm | mlir-translate-22 --mlir-to-llvmir | FileCheck %s

// CHECK:       @r = private global [2 x float] undef
// CHECK:       declare void @va(i32, ...)
// CHECK-LABEL: define { [2 x <vscale x 4 x float>], i8 } @k(ptr addrspace(3)
// CHECK:       @llvm.masked.load.nxv4f32.p3
// CHECK:       addrspacecast ptr %{{.*}} to ptr addrspace(1)
// CHECK:       call i64 @g(
// CHECK:       @llvm.experimental.constrained.fptrunc{{.*}}round.downward
// CHECK:       define internal i64 @g(
memref.global "private" @r : memref<2xf32> = uninitialized
func.func private @va(i32) attributes {func.varargs = true}
func.func @k(%m: memref<?xf32, 3>, %u: memref<*xf32>, %v: vector<[4]xf32>, %w: vector<2x[4]xf32>, %i: index, %x: f32, %f: vector<4xf32>, %c: complex<f32>, %b: memref<64xi8>, %e: f8E4M3FN) -> (vector<2x[4]xf32>, f8E4M3FN) {
  %0 = vector.broadcast %x : f32 to vector<2x[4]xf32>
  %1 = arith.addf %0, %w : vector<2x[4]xf32>
  %k = vector.create_mask %i : vector<[4]xi1>
  %k2 = vector.constant_mask [1, 4] : vector<2x[4]xi1>
  %sel = arith.select %k2, %1, %w : vector<2x[4]xi1>, vector<2x[4]xf32>
  %2 = vector.maskedload %m[%i], %k, %v : memref<?xf32, 3>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
  %3 = vector.scalable.insert %f, %2[0] : vector<4xf32> into vector<[4]xf32>
  %il = vector.interleave %3, %v : vector<[4]xf32> -> vector<[8]xf32>
  %d:2 = vector.deinterleave %il : vector<[8]xf32> -> vector<[4]xf32>
  %4 = vector.insert %d#1, %sel[1] : vector<[4]xf32> into vector<2x[4]xf32>
  %5 = vector.transfer_read %m[%i], %x : memref<?xf32, 3>, vector<[4]xf32>
  %vs = vector.vscale
  vector.store %5, %m[%vs] : memref<?xf32, 3>, vector<[4]xf32>
  %6 = memref.memory_space_cast %u : memref<*xf32> to memref<*xf32, 1>
  %7 = memref.reinterpret_cast %6 to offset: [%i], sizes: [2], strides: [%i] : memref<*xf32, 1> to memref<2xf32, strided<[?], offset: ?>, 1>
  %8 = memref.assume_alignment %m, 16 : memref<?xf32, 3>
  memref.prefetch %7[%i], write, locality<2>, data : memref<2xf32, strided<[?], offset: ?>, 1>
  %9 = memref.view %b[%i][%i] : memref<64xi8> to memref<?x2xf32>
  %p:2 = memref.distinct_objects %9, %b : memref<?x2xf32>, memref<64xi8>
  memref.store %x, %p#0[%i, %i] : memref<?x2xf32>
  %fp = func.constant @g : (index) -> index
  %r = func.call_indirect %fp(%i) : (index) -> index
  %n = arith.index_cast %r : index to i32
  func.call @va(%n) : (i32) -> ()
  %z = arith.constant 1.5 : f8E4M3FN
  %zi = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xindex>
  %ze = vector.extract %zi[%i, %r] : index from vector<2x2xindex>
  vector.print %ze : index
  vector.print str "hello\n"
  %tr = arith.truncf %x downward : f32 to f16
  vector.print %tr : f16
  cf.switch %n : i32, [default: ^a(%i : index), 3: ^b]
^a(%q: index):
  vector.print %q : index
  cf.br ^b
^b:
  return %4, %z : vector<2x[4]xf32>, f8E4M3FN
}
func.func @g(%i: index) -> index attributes {llvm.linkage = #llvm.linkage<internal>, llvm.readnone} { return %i : index }
