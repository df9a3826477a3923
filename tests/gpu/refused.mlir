// A mapping that does not fit, or that would change the result, is refused with the reason.
// DEFINE: %{run} = not tinytile-interp %s --entry
// RUN: %{run}=accumulates 2>&1 | FileCheck --check-prefix=ACCUMULATES %s
// ACCUMULATES: error: {{.*}}every thread would run the linalg.matmul on line 23, which updates what it reads
// RUN: %{run}=warps 2>&1 | FileCheck --check-prefix=ACCUMULATES %s
// RUN: not tinytile-interp %s --entry=accumulates --allow-unsafe --check 2>&1 | FileCheck --check-prefix=FORCED %s
// FORCED: error: this step changes the result of @product: linalg.matmul: a race
// RUN: %{run}=few 2>&1 | FileCheck --check-prefix=FEW %s
// FEW: error: the scf.forall has 4 iterations, and [2 1 1] gives only 2 of #gpu.thread
// RUN: %{run}=many 2>&1 | FileCheck --check-prefix=MANY %s
// MANY: error: [64 32 1] threads are 2048 in all, and a launch may have 1024
// RUN: %{run}=nested 2>&1 | FileCheck --check-prefix=NESTED %s
// NESTED: error: {{.*}}a loop on #gpu.thread stands in one on #gpu.thread
// RUN: %{run}=no_launch 2>&1 | FileCheck --check-prefix=LAUNCH %s
// LAUNCH: error: the target is scf.forall, and not a gpu.launch; add generate_gpu_launch

// One thread may accumulate alone.
// RUN: tinytile-interp %s --entry=alone --check 2>&1 | FileCheck --check-prefix=ALONE %s --implicit-check-not=warning
// ALONE: checked: @product
!h = !transform.any_op
!m = memref<8x8xf32>
func.func @product(%a: !m, %b: !m, %c: !m) {
  linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @blocks(%root: !h {transform.readonly}) -> (!h, !h) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [4] (mapping = [#gpu.block<x>]) : (!h) -> (!h, !h)
    %launch = transform.gpu.map_forall_to_blocks %loop generate_gpu_launch : (!h) -> !h
    %block = transform.structured.match ops{["linalg.matmul"]} in %launch : (!h) -> !h
    transform.yield %launch, %block : !h, !h
  }
  transform.named_sequence @accumulates(%root: !h {transform.readonly}) {
    %launch, %block = transform.include @blocks failures(propagate) (%root) : (!h) -> (!h, !h)
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [4, 1, 1] : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @alone(%root: !h {transform.readonly}) {
    %launch, %block = transform.include @blocks failures(propagate) (%root) : (!h) -> (!h, !h)
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [1, 1, 1] : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @warps(%root: !h {transform.readonly}) {
    %launch, %block = transform.include @blocks failures(propagate) (%root) : (!h) -> (!h, !h)
    %tile, %loop = transform.structured.tile_using_forall %block num_threads [2] (mapping = [#gpu.warp<x>]) : (!h) -> (!h, !h)
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [64, 1, 1] : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @few(%root: !h {transform.readonly}) {
    %launch, %block = transform.include @blocks failures(propagate) (%root) : (!h) -> (!h, !h)
    %tile, %loop = transform.structured.tile_using_forall %block num_threads [4] (mapping = [#gpu.thread<x>]) : (!h) -> (!h, !h)
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [2, 1, 1] : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @many(%root: !h {transform.readonly}) {
    %launch, %block = transform.include @blocks failures(propagate) (%root) : (!h) -> (!h, !h)
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [64, 32, 1] : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @nested(%root: !h {transform.readonly}) {
    %launch, %block = transform.include @blocks failures(propagate) (%root) : (!h) -> (!h, !h)
    %row, %rows = transform.structured.tile_using_forall %block num_threads [4] (mapping = [#gpu.thread<x>]) : (!h) -> (!h, !h)
    %tile, %loop = transform.structured.tile_using_forall %row num_threads [0, 4] (mapping = [#gpu.thread<x>]) : (!h) -> (!h, !h)
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [4, 1, 1] : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @no_launch(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [4] (mapping = [#gpu.block<x>]) : (!h) -> (!h, !h)
    %launch = transform.gpu.map_forall_to_blocks %loop : (!h) -> !h
    transform.yield
  }
}
