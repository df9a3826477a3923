// Blocks, warps, lanes, linear ids and masks each run every iteration once, and idle threads skip the loop.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: checked: @count
// CHECK:      gpu.launch blocks({{.*}}) in (%{{.*}} = %c4, %{{.*}} = %c1{{.*}}) threads({{.*}}) in (%{{.*}} = %c64{{.*}}, %{{.*}} = %c2
// CHECK:      arith.cmpi ult, %block_id_x, %c3
// CHECK:      %[[X:.*]] = arith.cmpi ult, %thread_id_x, %c5
// CHECK-NEXT: scf.if %[[X]]
// CHECK:      gpu.barrier
// CHECK:      math.ctpop
// CHECK-NOT:  scf.forall
!counts = memref<3x4x32xi32>
func.func private @bump(%counts: !counts, %b: index, %i: index, %j: index) {
  %one = arith.constant 1 : i32
  %old = memref.load %counts[%b, %i, %j] : !counts
  %new = arith.addi %old, %one : i32
  memref.store %new, %counts[%b, %i, %j] : !counts
  return
}
func.func @count(%counts: !counts) {
  scf.forall (%b) in (3) {
    scf.forall (%i, %j) in (2, 5) {
      func.call @bump(%counts, %b, %i, %j) : (!counts, index, index, index) -> ()
    } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
    scf.forall (%i, %j) in (3, 23) {
      func.call @bump(%counts, %b, %i, %j) : (!counts, index, index, index) -> ()
    } {mapping = [#gpu.thread<linear_dim_0>, #gpu.thread<linear_dim_1>]}
    scf.forall (%i) in (4) {
      scf.forall (%j) in (30) {
        func.call @bump(%counts, %b, %i, %j) : (!counts, index, index, index) -> ()
      } {mapping = [#gpu.lane<linear_dim_0>]}
    } {mapping = [#gpu.warp<linear_dim_0>]}
    scf.forall (%i) in (2) {
      %seven = arith.constant 7 : i32
      memref.store %seven, %counts[%b, %i, %i] : !counts
    } {mapping = [#gpu.warp<linear_dim_0>, #gpu.mask<0xe>]}
  } {mapping = [#gpu.block<x>]}
  return
}
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %f = transform.structured.match attributes {sym_name = "count"} in %root : (!h) -> !h
    %launch = transform.gpu.map_forall_to_blocks %f generate_gpu_launch grid_dims = [4, 1, 1] : (!h) -> !h
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [64, 2, 1] : (!h) -> !h
    transform.yield
  }
}
