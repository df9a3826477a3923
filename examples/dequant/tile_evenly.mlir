// Tiling by 5 applies; tiling again by 4 is refused and changes nothing.
// RUN: dequant --check %s | FileCheck %s
// CHECK:     scf.for {{.*}} step %c5
// CHECK-NOT: scf.for
// CHECK:     tutorial.dequant {{.*}} tensor<5x8xf32>
//
// RUN: not dequant --entry=strict %s 2>&1 | FileCheck --check-prefix=ERROR %s
// ERROR: error: tile size 4 does not divide loop 0, of extent 5
// ERROR: note: applied to tutorial.dequant on tensor<5x8xf32>, made from this op by the step on line
// ERROR: note: in @by4, included here with failures(propagate)
!t = tensor<10x8xf32>
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @kernel(%x: !t, %s: !t) -> !t {
    %y = tutorial.dequant %x, %s : !t, !t, !t
    return %y : !t
  }
  transform.named_sequence @by5(%root: !h {transform.readonly}) -> !h {
    %op = transform.structured.match ops{["tutorial.dequant"]} in %root : (!h) -> !h
    %tiled = transform.tutorial.tile_evenly %op by 5 : (!h) -> !h
    transform.yield %tiled : !h
  }
  transform.named_sequence @by4(%op: !h {transform.consumed}) {
    %tiled = transform.tutorial.tile_evenly %op by 4 : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %tiled = transform.include @by5 failures(propagate) (%root) : (!h) -> !h
    transform.include @by4 failures(suppress) (%tiled) : (!h) -> ()
    transform.yield
  }
  transform.named_sequence @strict(%root: !h {transform.readonly}) {
    %tiled = transform.include @by5 failures(propagate) (%root) : (!h) -> !h
    transform.include @by4 failures(propagate) (%tiled) : (!h) -> ()
    transform.yield
  }
}
