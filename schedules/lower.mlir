!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Raises loop nests over memrefs to linalg ops. A nest that cannot be raised stays as it is.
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

  // Lowers any payload to the LLVM dialect, or fails at the op that is left. Functions have upstream's ABI, free the
  // buffers that they do not return, and need only the C library, unless they print. Parallel loops run in order.
  transform.named_sequence @lower_to_llvm(%module: !op {transform.consumed}) {
    %loops = transform.include @lower_to_loops failures(propagate) (%module) : (!op) -> !op
    %grown = transform.apply_registered_pass "expand-realloc" to %loops : (!op) -> !op
    // Loops no longer carry a buffer that they never change, which shows whose a result is.
    %simple = transform.apply_registered_pass "canonicalize" to %grown : (!op) -> !op
    %owned = transform.apply_registered_pass "tinytile-own-results" to %simple : (!op) -> !op
    %ordered = transform.apply_registered_pass "scf-forall-to-for" to %owned : (!op) -> !op
    %sequential = transform.apply_registered_pass "scf-parallel-for-to-nested-fors" to %ordered : (!op) -> !op
    %placed = transform.apply_registered_pass "tinytile-place-buffers" to %sequential : (!op) -> !op
    %expanded = transform.apply_registered_pass "tinytile-expand-math" with options = {inline = true} to %placed : (!op) -> !op
    transform.apply_patterns to %expanded {
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.transfer_permutation_patterns
    } : !op
    %split = transform.apply_registered_pass "tinytile-split-broadcast-reads" to %expanded : (!op) -> !op
    %rows = transform.apply_registered_pass "convert-vector-to-scf" with options = {"full-unroll" = true} to %split : (!op) -> !op
    %copies = transform.apply_registered_pass "tinytile-expand-copies" to %rows : (!op) -> !op
    %frames = transform.apply_registered_pass "tinytile-hoist-allocas" to %copies : (!op) -> !op
    %indices = transform.apply_registered_pass "lower-affine" to %frames : (!op) -> !op

    // As in the C that `run` compiles, a product may fuse with its sum, and the lanes of a vector are added in any order.
    %fused = transform.apply_registered_pass "tinytile-allow-fma" to %indices : (!op) -> !op
    %vectors = transform.apply_registered_pass "convert-vector-to-llvm" with options = {
        "vector-contract-lowering" = "outerproduct", "reassociate-fp-reductions" = true} to %fused : (!op) -> !op
    %math = transform.apply_registered_pass "convert-math-to-llvm" with options = {"approximate-log1p" = false} to %vectors : (!op) -> !op
    %calls = transform.apply_registered_pass "convert-math-to-libm" to %math : (!op) -> !op
    %branches = transform.apply_registered_pass "convert-scf-to-cf" to %calls : (!op) -> !op
    %converted = transform.apply_registered_pass "convert-to-llvm" to %branches : (!op) -> !op
    %done = transform.apply_registered_pass "reconcile-unrealized-casts" to %converted : (!op) -> !op

    // This converts nothing new: it finds the op that is left, and says why. mlir-translate also takes the other three dialects.
    transform.apply_conversion_patterns to %done {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
      transform.apply_conversion_patterns.dialect_to_llvm "math"
      transform.apply_conversion_patterns.dialect_to_llvm "memref"
      transform.apply_conversion_patterns.func.func_to_llvm
      transform.apply_conversion_patterns.vector.vector_to_llvm
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {legal_dialects = ["llvm", "nvvm", "omp", "rocdl"], legal_ops = ["builtin.module"]} : !op
    transform.yield
  }
}
