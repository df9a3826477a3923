// C += A B on a GPU. Each block computes 32x32 results, 16 terms at a time: its threads copy a tile of A and one of B to
// workgroup memory, and then each accumulates 4x4 results.
//
//   tinytile-interp --check examples/gpu_matmul.mlir
//   tinytile-interp run --target=opencl examples/gpu_matmul.mlir
//   tinytile-interp --emit=cuda examples/gpu_matmul.mlir
func.func @matmul(%a: memref<64x48xf32>, %b: memref<48x96xf32>, %c: memref<64x96xf32>) {
  linalg.matmul ins(%a, %b : memref<64x48xf32>, memref<48x96xf32>) outs(%c : memref<64x96xf32>)
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %block, %blocks = transform.structured.tile_using_forall %matmul tile_sizes [32, 32]
        (mapping = [#gpu.block<y>, #gpu.block<x>]) : (!op) -> (!op, !op)
    %step, %steps = transform.structured.tile_using_for %block tile_sizes [0, 0, 16] : (!op) -> (!op, !op)

    // Both inputs go through workgroup memory, and the 64 threads share each copy.
    %staged = transform.structured.promote %step
        {operands_to_promote = [0, 1], use_alloca, memory_space = #gpu.address_space<workgroup>} : (!op) -> !op
    transform.apply_patterns to %blocks { transform.apply_patterns.canonicalization } : !op
    %copies = transform.structured.match ops{["linalg.copy"]} in %blocks : (!op) -> !op
    %copy_loops, %parts = transform.structured.gpu.map_copy_to_threads %copies
        total_num_threads = 64 desired_bit_alignment = 128 : (!op) -> (!op, !op)
    %thread, %threads = transform.structured.tile_using_forall %staged num_threads [8, 8]
        (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!op) -> (!op, !op)

    // A barrier follows each loop over threads.
    %launch = transform.gpu.map_forall_to_blocks %blocks generate_gpu_launch : (!op) -> !op
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [8, 8, 1] : (!op) -> !op
    transform.yield
  }
}
