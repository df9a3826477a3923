// Loops, branches and calls work on their operands' buffers, and copy only those that are still needed.
// RUN: tinytile-interp --check %s 2>%t | FileCheck %s --implicit-check-not=memref.alloc
// RUN: grep -c checked: %t | FileCheck --check-prefix=CHECKED %s
// CHECKED: 7
!t = tensor<4xf32>

// CHECK-LABEL: func private @double
func.func private @double(%a: !t) -> !t {
  %r = linalg.add ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  return %r : !t
}

// CHECK-LABEL: func @call_on_live
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: call @double(%[[COPY]])
func.func @call_on_live(%a: !t) -> (!t, !t) {
  %r = call @double(%a) : (!t) -> !t
  return %r, %a : !t, !t
}

// CHECK-LABEL: func @for
func.func @for(%a: !t, %n: index) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> !t {
    %next = func.call @double(%t) : (!t) -> !t
    scf.yield %next : !t
  }
  return %r : !t
}

// CHECK-LABEL: func @for_reads_its_start
// CHECK: memref.alloc
// CHECK: scf.for
func.func @for_reads_its_start(%a: !t, %n: index) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> !t {
    %next = linalg.add ins(%t, %a : !t, !t) outs(%t : !t) -> !t
    scf.yield %next : !t
  }
  return %r : !t
}

// CHECK-LABEL: func @forall
func.func @forall(%a: !t) -> !t {
  %r = scf.forall (%i) in (4) shared_outs(%t = %a) -> !t {
    %part = tensor.extract_slice %t[%i] [1] [1] : !t to tensor<1xf32>
    %e = linalg.exp ins(%part : tensor<1xf32>) outs(%part : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %e into %t[%i] [1] [1] : tensor<1xf32> into !t }
  }
  return %r : !t
}

// Both results start from one slice, and the first insertion must not overwrite what the second takes.
// CHECK-LABEL: func @forall_with_two_results
// CHECK: scf.forall
// CHECK-COUNT-2: memref.alloc
func.func @forall_with_two_results(%a: !t, %b: !t, %x: f32, %y: f32) -> (!t, !t) {
  %r:2 = scf.forall (%i) in (4) shared_outs(%s = %a, %t = %b) -> (!t, !t) {
    %part = tensor.extract_slice %s[%i] [1] [1] : !t to tensor<1xf32>
    %xs = linalg.fill ins(%x : f32) outs(%part : tensor<1xf32>) -> tensor<1xf32>
    %ys = linalg.fill ins(%y : f32) outs(%part : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %xs into %s[%i] [1] [1] : tensor<1xf32> into !t
      tensor.parallel_insert_slice %ys into %t[%i] [1] [1] : tensor<1xf32> into !t
    }
  }
  return %r#0, %r#1 : !t, !t
}

// CHECK-LABEL: func @if
func.func @if(%a: !t, %c: i1) -> !t {
  %r = scf.if %c -> !t {
    %twice = func.call @double(%a) : (!t) -> !t
    scf.yield %twice : !t
  } else {
    scf.yield %a : !t
  }
  return %r : !t
}

// CHECK-LABEL: func @while
func.func @while(%a: !t, %n: index) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.while (%t = %a, %i = %c0) : (!t, index) -> (!t, index) {
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %t, %i : !t, index
  } do {
  ^bb0(%t: !t, %i: index):
    %twice = func.call @double(%t) : (!t) -> !t
    %next = arith.addi %i, %c1 : index
    scf.yield %twice, %next : !t, index
  }
  return %r#0 : !t
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    %0 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root {bufferize_function_boundaries = true}
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
