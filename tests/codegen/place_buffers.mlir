// The evaluator stops at a use after a free and at a second free, so --check holds the deallocations to their places.
// RUN: tinytile-interp --check %s | FileCheck %s

// CHECK-LABEL: func.func @sizes
// CHECK:         memref.alloca() {alignment = 64 : i64} : memref<8xf32>
// CHECK-NEXT:    %[[ROOM:.*]] = memref.alloca() {alignment = 64 : i64} : memref<32xf32>
// CHECK-NEXT:    memref.reinterpret_cast %[[ROOM]]
// CHECK-NEXT:    %[[LARGE:.*]] = memref.alloc() : memref<65xf32>
// CHECK-NEXT:    %[[OVER:.*]] = memref.alloc() : memref<64xf32>
// CHECK-NOT:     memref.dealloc
// CHECK:         memref.dealloc %[[LARGE]]
// CHECK-NEXT:    memref.dealloc %[[OVER]]
// CHECK-NEXT:    return
func.func @sizes(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %rows = affine.min affine_map<(n) -> (n mod 16 + 1, 8)>(%n)
  %small = memref.alloc() : memref<8xf32>
  %tile = memref.alloc(%rows) : memref<?x4xf32>
  %large = memref.alloca() : memref<65xf32>
  %over_the_frame = memref.alloc() : memref<64xf32>
  memref.store %x, %tile[%c0, %c0] : memref<?x4xf32>
  %y = memref.load %tile[%c0, %c0] : memref<?x4xf32>
  memref.dealloc %small : memref<8xf32>
  return %y : f32
}

func.func private @doubled(%old: memref<f32>) -> memref<f32> {
  %new = memref.alloc() : memref<f32>
  %x = memref.load %old[] : memref<f32>
  %y = arith.addf %x, %x : f32
  memref.store %y, %new[] : memref<f32>
  return %new : memref<f32>
}

// CHECK-LABEL: func.func @each_iteration
// CHECK:         %[[LAST:.*]]:2 = affine.for {{.*}} iter_args(%[[OLD:.*]] = %arg0, %[[OWNED:.*]] = %false)
// CHECK:           %[[NEW:.*]] = memref.alloc()
// CHECK:           scf.if %[[OWNED]] {
// CHECK-NEXT:        memref.dealloc %[[OLD]]
// CHECK:           affine.yield %[[NEW]], %true
// CHECK:         scf.if %[[LAST]]#1 {
// CHECK-NEXT:      memref.dealloc %[[LAST]]#0
func.func @each_iteration(%start: memref<f32>) -> f32 {
  %last = affine.for %i = 0 to 5 iter_args(%old = %start) -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    memref.copy %old, %new : memref<f32> to memref<f32>
    affine.yield %new : memref<f32>
  }
  %y = memref.load %last[] : memref<f32>
  return %y : f32
}

// The buffers trade places, come from a callee, and are sometimes kept for another round.
// CHECK-LABEL: func.func @tangled
// CHECK:         memref.extract_aligned_pointer_as_index
// CHECK:         memref.dealloc
func.func @tangled(%start: memref<f32>) -> (memref<f32>, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %r:2 = scf.for %i = %c0 to %c7 step %c1 iter_args(%a = %start, %b = %start) -> (memref<f32>, memref<f32>) {
    %trips = arith.remui %i, %c3 : index
    %w:2 = scf.while (%j = %c0, %m = %b) : (index, memref<f32>) -> (index, memref<f32>) {
      %more = arith.cmpi slt, %j, %trips : index
      scf.condition(%more) %j, %m : index, memref<f32>
    } do {
    ^bb0(%j: index, %m: memref<f32>):
      %next = arith.addi %j, %c1 : index
      %new = func.call @doubled(%m) : (memref<f32>) -> memref<f32>
      scf.yield %next, %new : index, memref<f32>
    }
    %twice = arith.cmpi eq, %i, %c3 : index
    %other = arith.select %twice, %w#1, %a : memref<f32>
    scf.yield %w#1, %other : memref<f32>, memref<f32>
  }
  %y = memref.load %r#1[] : memref<f32>
  return %r#0, %y : memref<f32>, f32
}

func.func private @consume(%buffer: memref<f32>) {
  memref.dealloc %buffer : memref<f32>
  return
}

// CHECK-LABEL: func.func @freed_by_callee
// CHECK-NEXT:    memref.alloc()
// CHECK-NEXT:    call @consume
// CHECK-NEXT:    return
func.func @freed_by_callee(%x: f32) -> f32 {
  %buffer = memref.alloc() : memref<f32>
  call @consume(%buffer) : (memref<f32>) -> ()
  return %x : f32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.consumed}) {
    %placed = transform.apply_registered_pass "tinytile-place-buffers" with options = {"max-buffer-bytes" = 256, "max-frame-bytes" = 400}
        to %module : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
