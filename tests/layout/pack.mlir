// Packing, transposing a packing and lowering it keep the values, with tiles that do not divide.
// RUN: tinytile-interp --entry=packed --check %s | FileCheck %s --check-prefix=PACKED
// RUN: tinytile-interp --entry=transposed --check %s | FileCheck %s --check-prefix=TRANSPOSED
// RUN: tinytile-interp --entry=greedily --check %s | FileCheck %s --check-prefix=GREEDILY
// RUN: tinytile-interp --entry=lowered --check %s | FileCheck %s --check-prefix=LOWERED
// RUN: tinytile-interp --entry=one_tile --check %s | FileCheck %s --check-prefix=ONE-TILE
// RUN: tinytile-interp --entry=blocks --check %s | FileCheck %s --check-prefix=BLOCKS
// RUN: tinytile-interp --entry=rhs_transposed --check %s | FileCheck %s --check-prefix=RHS-TRANSPOSED
// RUN: tinytile-interp --entry=allocated --check %s | FileCheck %s --check-prefix=ALLOCATED
// RUN: tinytile-interp --entry=promoted --check %s | FileCheck %s --check-prefix=PROMOTED
// RUN: not tinytile-interp --entry=too_few %s 2>&1 | FileCheck %s --check-prefix=TOO-FEW
!op = !transform.any_op
func.func @matmul(%a: tensor<7x5xf32>, %b: tensor<5x6xf32>, %c: tensor<7x6xf32>) -> tensor<7x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x6xf32>) outs(%c : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

module attributes {transform.with_named_sequence} {
  // PACKED: linalg.generic {{.*}} ins({{.*}} : tensor<4x2x2x3xf32>, tensor<2x2x4x3xf32>)
  // PACKED: linalg.unpack
  transform.named_sequence @packed(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p = transform.structured.pack %mm packed_sizes = [2, 4, 3] : (!op) -> !op
    transform.yield
  }

  // TRANSPOSED: linalg.unpack {{.*}} outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 2]
  transform.named_sequence @transposed(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p = transform.structured.pack %mm packed_sizes = [2, 4, 3] : (!op) -> !op
    %c = transform.get_producer_of_operand %p[2] : (!op) -> !op
    %t:3 = transform.structured.pack_transpose %c with_compute_op(%p) outer_perm = [1, 0] inner_perm = [1, 0] : (!op, !op) -> (!op, !op, !op)
    transform.yield
  }

  // GREEDILY: iterator_types = ["reduction", "parallel", "parallel", "reduction", "parallel", "parallel"]
  // GREEDILY-SAME: outs({{.*}} : tensor<4x1x2x8xf32>)
  transform.named_sequence @greedily(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p = transform.structured.pack_greedily %mm matmul_packed_sizes = [2, 0, 3] matmul_padded_sizes_next_multiple_of = [0, 4, 0] matmul_inner_dims_order = [1, 2, 0] : (!op) -> !op
    transform.yield
  }

  // LOWERED-NOT: pack
  // LOWERED: tensor.expand_shape
  // LOWERED: linalg.generic
  // LOWERED: tensor.collapse_shape
  // LOWERED-NOT: pack
  transform.named_sequence @lowered(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p = transform.structured.pack %mm packed_sizes = [2, 4, 3] : (!op) -> !op
    %packs = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !transform.op<"linalg.pack">
    %x:3 = transform.structured.lower_pack %packs : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root : (!op) -> !transform.op<"linalg.unpack">
    %y:4 = transform.structured.lower_unpack %unpacks : (!transform.op<"linalg.unpack">)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }

  // ONE-TILE-NOT: {{pack|tensor.pad}}
  // ONE-TILE: linalg.generic
  // ONE-TILE-NOT: pack
  transform.named_sequence @one_tile(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p = transform.structured.pack %mm packed_sizes = [8, 8, 8] : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f { transform.apply_patterns.linalg.decompose_pack_unpack } : !op
    transform.apply_patterns to %f { transform.apply_patterns.linalg.decompose_pad } : !op
    transform.yield
  }

  // BLOCKS: linalg.pack %arg1 {{.*}} outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 3]
  transform.named_sequence @blocks(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %done = transform.apply_registered_pass "linalg-block-pack-matmul" with options = {"block-factors" = [2, 4, 3]} to %f : (!op) -> !op
    transform.yield
  }

  // RHS-TRANSPOSED: linalg.matmul indexing_maps {{.*}} : tensor<7x5xf32>, tensor<6x5xf32>)
  transform.named_sequence @rhs_transposed(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %t = transform.structured.transpose_matmul %mm <rhs> : (!op) -> !op
    transform.yield
  }

  // ALLOCATED: %[[SUM:.*]] = memref.alloc() : memref<7x6xf32>
  // ALLOCATED: linalg.matmul {{.*}} outs(%[[SUM]]
  // ALLOCATED: bufferization.to_tensor %[[SUM]] restrict writable
  transform.named_sequence @allocated(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %buffer, %new = transform.structured.bufferize_to_allocation %mm {memcpy_op = "linalg.copy"} : !op
    transform.yield
  }

  // PROMOTED: bufferization.alloc_tensor() {memory_space = 1 : i64}
  // PROMOTED: %[[A:.*]] = bufferization.materialize_in_destination %arg0
  // PROMOTED: linalg.matmul ins(%[[A]],
  transform.named_sequence @promoted(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %a = transform.get_operand %mm[0] : (!op) -> !transform.any_value
    %p = transform.structured.promote_tensor to 1 %a : !transform.any_value
    transform.yield
  }

  // TOO-FEW: error: there are 2 packed sizes, but linalg.matmul has 3 loops
  transform.named_sequence @too_few(%root: !op) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %p = transform.structured.pack %mm packed_sizes = [2, 4] : (!op) -> !op
    transform.yield
  }
}
