// A named call site has knobs of its own, and a knob that never runs is not searched.
// RUN: tinytile-interp %s --set=big.size=16 | FileCheck %s
// CHECK: scf.forall (%{{.*}}) in (4) {
// CHECK: scf.forall (%{{.*}}) in (3) {

// The name alone selects at every site.
// RUN: tinytile-interp %s --set=size=2 | FileCheck %s --check-prefix=BOTH
// BOTH: in (32)
// BOTH: in (6)

// Three sizes at each site; the knob of the action that never runs does not count.
// RUN: tinytile-interp tune --retune --count %s | FileCheck %s --check-prefix=COUNT --match-full-lines
// COUNT: 9
// RUN: tinytile-interp tune --retune --list %s | FileCheck %s --check-prefix=LIST --implicit-check-not=rows
// LIST: big.size=2 small.size=2
// LIST: big.size=16 small.size=16

// The tuned schedule has each site's value, and the default of the idle knob.
// RUN: tinytile-interp tune --retune %s --no-check --measure-with='grep -c -E "in .(32|6|1). " $1 | cat' -o %t.mlir
// RUN: tinytile-interp %t.mlir | grep -F 'in (3)'
// RUN: FileCheck %s --check-prefix=TUNED < %t.mlir
// TUNED: %rows.tuned = transform.param.constant 8

// A log that has trials for the idle knob, as one of the first release has, keeps it open.
// DEFINE: %{resume} = tinytile-interp tune --retune %s --no-check --measure-with='echo 1' --trials=1 -o %t.mlir
// RUN: %{resume} --log=%t.new 2>&1 | grep -F 'not searched, since they never run on this payload: rows'
// RUN: sed 's/"choices":{/&"rows":8,/' %t.new > %t.old
// RUN: %{resume} --log=%t.old 2>&1 | FileCheck %s --check-prefix=OLD --implicit-check-not='not searched'
// OLD: best: {{.*}} rows=8

// A kept schedule still has the sites.
// RUN: tinytile-interp %s --keep-schedule -o %t.kept.mlir && tinytile-interp tune --retune --list %t.kept.mlir | grep -F small.size=4

// RUN: tinytile-interp schedules -L %s | FileCheck %s --check-prefix=KNOBS
// KNOBS:      @cut(%op: op consumed)
// KNOBS-NEXT:   --set=size=4, from 2, 4, 16
// KNOBS:      @__transform_main(
// KNOBS-NEXT:   --set=rows=8, from 4, 8
// KNOBS-NEXT:   --set=big.size=4, from 2, 4, 16
// KNOBS-NEXT:   --set=small.size=4, from 2, 4, 16
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  func.func @clear(%a: memref<64xf32>, %b: memref<12xf32>, %zero: f32) {
    linalg.fill ins(%zero : f32) outs(%a : memref<64xf32>)
    linalg.fill ins(%zero : f32) outs(%b : memref<12xf32>)
    return
  }
  transform.named_sequence private @size() -> !n {
    %size = transform.tune.knob<"size"> = 4 from options = [2, 4, 16] -> !n
    transform.yield %size : !n
  }
  transform.named_sequence @cut(%op: !h {transform.consumed}) {
    %size = transform.include @size failures(propagate) () : () -> !n
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [%size] : (!h, !n) -> (!h, !h)
    transform.yield
  }
  transform.named_sequence private @is_product(%op: !h {transform.readonly}) -> !h {
    transform.match.operation_name %op ["linalg.matmul"] : !h
    transform.yield %op : !h
  }
  transform.named_sequence private @on_product(%op: !h {transform.readonly}) {
    %rows = transform.tune.knob<"rows"> = 8 from options = [4, 8] -> !n
    %least = transform.param.constant 4 -> !n
    transform.match.param.cmpi gt %rows, %least : !n
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !h {transform.consumed}) {
    %fills = transform.structured.match ops{["linalg.fill"]} in %root : (!h) -> !h
    %big, %small = transform.split_handle %fills : (!h) -> (!h, !h)
    transform.include @cut failures(propagate) (%big) {tinytile.site = "big"} : (!h) -> ()
    transform.include @cut failures(propagate) (%small) {tinytile.site = "small"} : (!h) -> ()
    %same = transform.foreach_match in %root @is_product -> @on_product : (!h) -> !h
    transform.yield
  }
}
