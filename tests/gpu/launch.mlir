// The stock schedule's parts and steps, on their own. An op that threads cannot share is left to thread 0.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK-LABEL: func @shift
// CHECK:       gpu.launch
// CHECK:         %[[FIRST:.*]] = arith.cmpi eq, %thread_id_x, %c0
// CHECK:         scf.if %[[FIRST]]
// CHECK-NEXT:      scf.for
func.func @shift(%x: memref<9xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %next = arith.addi %i, %c1 : index
    %a = memref.load %x[%i] : memref<9xf32>
    %b = memref.load %x[%next] : memref<9xf32>
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %x[%next] : memref<9xf32>
  }
  return
}
// CHECK-LABEL: func @product
// CHECK:       gpu.launch
// CHECK:         linalg.matmul {{.*}}workgroup{{.*}} outs({{.*}}private
func.func @product(%a: memref<8x40xf32>, %b: memref<40x8xf32>, %c: memref<8x8xf32>) {
  linalg.matmul ins(%a, %b : memref<8x40xf32>, memref<40x8xf32>) outs(%c : memref<8x8xf32>)
  return
}
!h = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %threads = transform.param.constant 8 -> !n
    %many = transform.param.constant 1000 -> !n
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!h) -> !h
    %launch = transform.tinytile.launch %loop threads %threads workgroup_bytes %many : (!h, !n, !n) -> !h
    transform.tinytile.privatize_accumulators %launch up_to %many : !h, !n
    transform.include @gpu_tile_to_blocks failures(propagate) (%root, %many) : (!h, !n) -> ()
    transform.include @gpu_tile_to_threads failures(propagate) (%root) : (!h) -> ()
    transform.include @gpu_launch failures(propagate) (%root) : (!h) -> ()
    transform.yield
  }
}
