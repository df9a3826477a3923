// A buffer that each iteration allocates orders that iteration's accesses, and one on the stack ends with it.
// RUN: not tinytile-interp --entry=heap %s 2>&1 | FileCheck %s --check-prefix=HEAP
// RUN: not tinytile-interp --entry=stack %s 2>&1 | FileCheck %s --check-prefix=STACK

// HEAP:  error: {{.*}}the memref.load on line [[@LINE+11]] would overtake the memref.store on line [[@LINE+10]]
// STACK: error: {{.*}}memref.alloca on line {{[0-9]+}} ends with its iteration
func.func @kernel(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %local = memref.alloc() : memref<f32>
    %x = memref.load %a[%i] : memref<8xf32>
    %y = arith.mulf %x, %x : f32
    memref.store %y, %local[] : memref<f32>
    %z = memref.load %local[] : memref<f32>
    memref.store %z, %a[%i] : memref<8xf32>
  } {heap}
  scf.for %i = %c0 to %c8 step %c1 {
    %local = memref.alloca() : memref<f32>
    %x = memref.load %a[%i] : memref<8xf32>
    memref.store %x, %local[] : memref<f32>
  } {stack}
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @heap(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {heap} in %root : (!h) -> !h
    %kernel = transform.loop.pipeline %op : (!h) -> !h
    transform.yield
  }

  transform.named_sequence @stack(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {stack} in %root : (!h) -> !h
    %kernel = transform.loop.pipeline %op : (!h) -> !h
    transform.yield
  }
}
