// Promotion to workgroup memory surrounds each copy with barriers, and those that order nothing go. The result stays right,
// also as an outlined kernel.
// RUN: tinytile-interp --check %s -o %t 2>&1 | FileCheck --check-prefix=CHECKED %s --implicit-check-not=warning
// CHECKED: checked: @product
// RUN: FileCheck %s < %t
// CHECK:      module attributes {gpu.container_module}
// CHECK:      %[[TILE:.*]] = memref.alloc() : memref<8x4xf32, #gpu.address_space<workgroup>>
// CHECK:      gpu.launch_func @product_kernel::@product_kernel {{.*}}%[[TILE]] :
// CHECK:      gpu.func @product_kernel({{.*}}) kernel attributes {known_block_size = array<i32: 4, 2, 1>, known_grid_size = array<i32: 2, 2, 1>}
// CHECK:      arith.constant 12 : index
// CHECK:      scf.for
// CHECK:      memref.copy
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: memref.copy
// CHECK-NEXT: gpu.barrier
// CHECK:      linalg.matmul
// CHECK:      gpu.return
func.func @product(%a: memref<16x12xf32>, %b: memref<12x16xf32>, %c: memref<16x16xf32>) {
  linalg.matmul ins(%a, %b : memref<16x12xf32>, memref<12x16xf32>) outs(%c : memref<16x16xf32>)
  return
}
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.consumed}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %block, %blocks = transform.structured.tile_using_forall %op tile_sizes [8, 8] (mapping = [#gpu.block<y>, #gpu.block<x>]) : (!h) -> (!h, !h)
    %step, %steps = transform.structured.tile_using_for %block tile_sizes [0, 0, 4] : (!h) -> (!h, !h)
    %staged = transform.structured.promote %step {operands_to_promote = [0, 1], mapping = [#gpu.memory_space<workgroup>]} : (!h) -> !h
    %tile, %threads = transform.structured.tile_using_forall %staged num_threads [2, 4] (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!h) -> (!h, !h)
    %launch = transform.gpu.map_forall_to_blocks %blocks generate_gpu_launch : (!h) -> !h
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [4, 2, 1] : (!h) -> !h
    transform.apply_patterns to %root { transform.apply_patterns.gpu.eliminate_barriers } : !h
    %sunk = transform.apply_registered_pass "gpu-launch-sink-index-computations" to %root : (!h) -> !h
    %outlined = transform.apply_registered_pass "gpu-kernel-outlining" to %sunk : (!h) -> !h
    transform.yield
  }
}
