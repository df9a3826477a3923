// Outlining passes two names of one buffer as separate arguments, so the C may not promise that they are apart.
// RUN: tinytile-interp opt --tinytile-outline-layers --tinytile-share-loops %s | FileCheck %s --check-prefix=OUTLINED
// OUTLINED-DAG: func.func private @f_layer1({{.*}}memref<{{.*}}memref<{{.*}}tinytile.layer
// OUTLINED-DAG: func.func private @{{.*}}task0({{.*}}memref<{{.*}}memref<{{.*}}tinytile.task
// RUN: tinytile-interp --no-schedule --emit=c %s | FileCheck %s --check-prefix=CODE --implicit-check-not=restrict
// CODE: TT_LAYER void {{.*}}i32* a{{.*}}i32* a

// From 1, each of three loops takes x to 2x + 1. Were the two apart, it would take x to 2x.
// RUN: tinytile-interp run --threads=2 %s | FileCheck %s
// CHECK: {{(^| )15$}}

!row = memref<?xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 1048576 : index
  %one = arith.constant 1 : i32
  %buffer = memref.alloc() : memref<1048576xi32>
  %x = memref.cast %buffer : memref<1048576xi32> to !row
  %other = memref.alloc(%size) : !row
  %true = arith.constant true
  %y = scf.if %true -> !row { scf.yield %x : !row } else { scf.yield %other : !row }
  scf.for %i = %c0 to %size step %c1 {
    memref.store %one, %x[%i] : !row
  }
  scf.forall (%i) in (1048576) {
    %old = memref.load %x[%i] : !row
    %next = arith.addi %old, %one : i32
    memref.store %next, %y[%i] : !row
    %again = memref.load %x[%i] : !row
    %sum = arith.addi %again, %old : i32
    memref.store %sum, %y[%i] : !row
  }
  scf.for %i = %c0 to %size step %c1 {
    %old = memref.load %y[%i] : !row
    %next = arith.addi %old, %one : i32
    memref.store %next, %x[%i] : !row
    %again = memref.load %y[%i] : !row
    %sum = arith.addi %again, %old : i32
    memref.store %sum, %x[%i] : !row
  }
  scf.for %i = %c0 to %size step %c1 {
    %old = memref.load %x[%i] : !row
    %next = arith.addi %old, %one : i32
    memref.store %next, %y[%i] : !row
    %again = memref.load %x[%i] : !row
    %sum = arith.addi %again, %old : i32
    memref.store %sum, %y[%i] : !row
  }
  %first = memref.load %x[%c0] : !row
  return %first : i32
}
