// Functions, wrappers and the runtime have upstream's names and types.
// RUN: tinytile-interp opt %s --llvm-request-c-wrappers --convert-to-llvm | FileCheck %s
// RUN: tinytile-interp opt %s --convert-func-to-llvm=use-bare-ptr-memref-call-conv | FileCheck %s --check-prefix=BARE
// RUN: tinytile-interp opt %s --finalize-memref-to-llvm='use-aligned-alloc use-generic-functions' | FileCheck %s --check-prefix=ALIGNED

// CHECK:      llvm.func private @outside(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) -> i32
// CHECK:        llvm.call @_mlir_ciface_outside(%{{.*}}) : (!llvm.ptr) -> i32
// CHECK:      llvm.func @_mlir_ciface_outside(!llvm.ptr {llvm.noalias}) -> i32
// BARE:       llvm.func @outside(!llvm.ptr {llvm.noalias}) -> i32
func.func private @outside(memref<4xf32> {llvm.noalias}) -> i32

// The descriptor of an unranked result outlives the stack. No bare pointer can stand for it, so that function stays.
// CHECK:      llvm.func @two(%arg0: i64, %arg1: !llvm.ptr, %arg2: i32) -> !llvm.struct<(struct<(i64, ptr)>, i32)>
// CHECK:        llvm.call @malloc
// CHECK:      llvm.func @_mlir_ciface_two(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i32)
// CHECK:        %[[BOTH:.*]] = llvm.call @two(
// CHECK-NEXT:   llvm.store %[[BOTH]], %arg0
// BARE:       func.func @two(
func.func @two(%a: memref<*xf32>, %i: i32) -> (memref<*xf32>, i32) {
  return %a, %i : memref<*xf32>, i32
}

// CHECK:      llvm.func @allocates()
// CHECK:        %[[BYTES:.*]] = llvm.mlir.constant(80 : index)
// CHECK-NEXT:   %[[ROOM:.*]] = llvm.call @malloc(%[[BYTES]])
// CHECK:        llvm.call @free(%[[ROOM]])
// BARE:         llvm.call @outside(%{{.*}}) : (!llvm.ptr) -> i32
// ALIGNED:      %[[ALIGNMENT:.*]] = llvm.mlir.constant(64 : index)
// ALIGNED-NEXT: %[[BYTES:.*]] = llvm.mlir.constant(64 : index)
// ALIGNED-NEXT: llvm.call @_mlir_memref_to_llvm_aligned_alloc(%[[ALIGNMENT]], %[[BYTES]])
// ALIGNED:      llvm.call @_mlir_memref_to_llvm_free(
func.func @allocates() {
  %buffer = memref.alloc() {alignment = 64} : memref<4xf32>
  %status = call @outside(%buffer) : (memref<4xf32>) -> i32
  memref.dealloc %buffer : memref<4xf32>
  return
}
