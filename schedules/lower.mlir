!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Lifts the loop nests over memrefs that can be to linalg ops, and leaves the others.
  transform.named_sequence @raise_loops(%scope: !op {transform.readonly}) {
    %raised = transform.tinytile.raise_loops %scope : (!op) -> !op
    transform.yield
  }

  // Rewrites all TOSA in the scope's functions as linalg, tensor and arith ops. Handles into those functions go stale.
  transform.named_sequence @lower_to_linalg(%scope: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %scope : (!op) -> !op
    %shaped = transform.apply_registered_pass "tosa-infer-shapes" to %functions : (!op) -> !op
    %plain = transform.apply_registered_pass "tosa-optional-decompositions" to %shaped : (!op) -> !op
    // With the filters innermost, a convolution vectorizes across them.
    %named = transform.apply_registered_pass "tosa-to-linalg-named" with options = {"prefer-conv2d-kernel-layout-hwcf" = true} to %plain : (!op) -> !op
    %generic = transform.apply_registered_pass "tosa-to-linalg" to %named : (!op) -> !op
    %tensors = transform.apply_registered_pass "tosa-to-tensor" to %generic : (!op) -> !op
    %done = transform.apply_registered_pass "tosa-to-arith" with options = {"include-apply-rescale" = true} to %tensors : (!op) -> !op
    transform.yield
  }

  // Brings any payload down to the LLVM dialect. The last steps are not built in: they run in upstream's mlir-opt,
  // so this sequence needs --mlir-opt=PATH.
  transform.named_sequence @lower_to_llvm(%module: !op {transform.consumed}) {
    %loops = transform.include @lower_to_loops failures(propagate) (%module) : (!op) -> !op
    transform.include @free_buffers failures(propagate) (%loops) : (!op) -> ()
    // A function that returns one of its arguments now returns a clone of it.
    %copied = transform.apply_registered_pass "convert-bufferization-to-memref" to %loops : (!op) -> !op
    transform.apply_patterns to %copied {
      transform.apply_patterns.vector.lower_multi_reduction lowering_strategy = "innerparallel"
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.transfer_permutation_patterns
    } : !op
    %0 = transform.apply_registered_pass "scf-forall-to-for" to %copied : (!op) -> !op
    %1 = transform.apply_registered_pass "convert-vector-to-scf" to %0 : (!op) -> !op
    %2 = transform.apply_registered_pass "expand-strided-metadata" to %1 : (!op) -> !op
    %3 = transform.apply_registered_pass "lower-affine" to %2 : (!op) -> !op

    %4 = transform.apply_registered_pass "convert-scf-to-cf" to %3 : (!op) -> !op
    %5 = transform.apply_registered_pass "convert-vector-to-llvm" to %4 : (!op) -> !op
    %6 = transform.apply_registered_pass "convert-math-to-llvm" to %5 : (!op) -> !op
    %7 = transform.apply_registered_pass "convert-math-to-libm" to %6 : (!op) -> !op
    %8 = transform.apply_registered_pass "convert-to-llvm" to %7 : (!op) -> !op
    %9 = transform.apply_registered_pass "reconcile-unrealized-casts" to %8 : (!op) -> !op
    transform.yield
  }

  // Frees the buffers that each function allocates and does not return. One that frees any by itself is left as it is.
  transform.named_sequence private @free_buffers(%module: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %module : (!op) -> !op
    transform.foreach %functions : !op {
    ^bb0(%function: !op):
      transform.sequence %function : !op failures(suppress) {
      ^bb0(%candidate: !op):
        %frees = transform.structured.match ops{["memref.dealloc"]} in %candidate : (!op) -> !op
        transform.match.operation_empty %frees : !op
        %freed = transform.apply_registered_pass "buffer-deallocation-pipeline" to %candidate : (!op) -> !op
      }
    }
    transform.yield
  }
}
