// Only an outermost loop with enough work is outlined, and a second run changes nothing.
// RUN: tinytile-interp opt --tinytile-share-loops=least-work=100 --tinytile-share-loops=least-work=0 --canonicalize %s | FileCheck %s
// RUN: tinytile-interp opt --tinytile-share-loops=least-work=1000 %s | FileCheck %s --check-prefix=SMALL
// SMALL-NOT: tinytile.threads
// SMALL: scf.forall (%{{.*}}, %{{.*}}) in (4, 8)
// SMALL-NOT: tinytile.threads

// CHECK:      func.func private @fill_task0(%[[N:.*]]: index, %[[X:.*]]: f32, %[[OUT:.*]]: memref<4x8x16xf32>) attributes {tinytile.task}
// CHECK:        %[[J:.*]] = arith.remsi %[[N]], %c8
// CHECK:        %[[ROW:.*]] = arith.divsi %[[N]], %c8
// CHECK:        %[[I:.*]] = arith.remsi %[[ROW]], %c4
// CHECK:        scf.forall (%[[K:.*]]) in (16)
// CHECK-NEXT:     memref.store %[[X]], %[[OUT]][%[[I]], %[[J]], %[[K]]]
// CHECK:      func.func @fill(
// CHECK-NEXT:   scf.forall (%[[M:.*]]) in (32) {
// CHECK-NEXT:     func.call @fill_task0(%[[M]], %arg1, %arg0)
// CHECK-NEXT:   } {tinytile.threads}
func.func @fill(%out: memref<4x8x16xf32>, %x: f32) {
  scf.forall (%i, %j) in (4, 8) {
    scf.forall (%k) in (16) {
      memref.store %x, %out[%i, %j, %k] : memref<4x8x16xf32>
    }
  }
  return
}
