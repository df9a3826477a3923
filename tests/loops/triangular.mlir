// An inner loop that starts at 4 and ends at i + 3 has reversed bounds for i = 0, and no iteration for i = 1. Each step keeps it
// from running there, with no warning.
// RUN: tinytile-interp --strict --check --entry=unroll %s | FileCheck %s --check-prefix=UNROLL
// RUN: tinytile-interp --strict --check --entry=jam %s | FileCheck %s --check-prefix=JAM
// RUN: tinytile-interp --strict --check --entry=peel %s | FileCheck %s --check-prefix=PEEL
// RUN: tinytile-interp --strict --check --entry=peel_front %s | FileCheck %s --check-prefix=FRONT
// RUN: tinytile-interp --strict --check --entry=coalesce %s | FileCheck %s --check-prefix=COALESCE
// RUN: tinytile-interp opt --transform-interpreter=entry-point=unroll %s 2>&1 | FileCheck %s --check-prefix=OPT

// UNROLL:   affine.for %{{.*}} step 2
// UNROLL:   affine.for %{{.*}} = max
// UNROLL:   arith.maxsi
// JAM:      affine.for %{{.*}} step 2
// PEEL:     affine.max
// FRONT:    affine.min
// COALESCE: affine.delinearize_index
// OPT:      warning: {{.*}}upper bound is below its lower bound
// OPT-NOT:  arith.maxsi
func.func @on_affine(%a: memref<12x12xi32>, %x: i32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 4 to affine_map<(i) -> (i + 3)>(%i) {
      affine.store %x, %a[%i, %j] : memref<12x12xi32>
    } {unroll, jam}
  }
  return
}

func.func @on_scf(%a: memref<12x12xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c12 = arith.constant 12 : index
  scf.for %i = %c0 to %c12 step %c2 {
    scf.for %j = %c7 to %i step %c3 {
      memref.store %x, %a[%i, %j] : memref<12x12xi32>
    } {unroll, peel}
  }
  return
}

// Two negative trip counts have a positive product.
func.func @both_reversed(%a: memref<12x12xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c6 step %c1 {
    scf.for %j = %c4 to %i step %c1 {
      scf.for %k = %c4 to %i step %c1 {
        memref.store %x, %a[%j, %k] : memref<12x12xi32>
      }
    } {coalesce}
  }
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @unroll(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {unroll} in %root : (!h) -> !h
    transform.loop.unroll %op {factor = 2} : !h
    transform.yield
  }

  transform.named_sequence @jam(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {jam} in %root : (!h) -> !h
    transform.loop.unroll_and_jam %op {factor = 2} : !h
    transform.yield
  }

  transform.named_sequence @peel(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {peel} in %root : (!h) -> !h
    %main, %rest = transform.loop.peel %op : (!h) -> (!h, !h)
    transform.yield
  }

  transform.named_sequence @peel_front(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {peel} in %root : (!h) -> !h
    %main, %first = transform.loop.peel %op {peel_front = true} : (!h) -> (!h, !h)
    transform.yield
  }

  transform.named_sequence @coalesce(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {coalesce} in %root : (!h) -> !h
    %merged = transform.loop.coalesce %op : (!h) -> !h
    transform.yield
  }
}
