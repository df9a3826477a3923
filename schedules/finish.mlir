!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Lowers any payload to loops over buffers, without optimizing. `run`, `bench` and
  // `build` apply it to whatever a schedule leaves.
  transform.named_sequence @finish(%module: !op {transform.consumed}) {
    %loops = transform.include @lower_to_loops failures(propagate) (%module) : (!op) -> !op
    transform.yield
  }

  // Lowers any payload to loops over buffers, without optimizing, and returns a fresh handle to the module for further steps.
  transform.named_sequence @lower_to_loops(%module: !op {transform.consumed}) -> !op {
    transform.tinytile.lower_custom_ops %module : !op
    transform.include @decompose failures(propagate) (%module) : (!op) -> ()
    %restricted = transform.apply_registered_pass "tinytile-restrict-tensors" to %module : (!op) -> !op
    %buffers = transform.apply_registered_pass "one-shot-bufferize" with options = {
        "bufferize-function-boundaries" = true, "allow-return-allocs-from-loops" = true,
        "function-boundary-type-conversion" = "identity-layout-map"} to %restricted : (!op) -> !op
    %plain = transform.apply_registered_pass "convert-bufferization-to-memref" to %buffers : (!op) -> !op
    %loops = transform.apply_registered_pass "convert-linalg-to-loops" to %plain : (!op) -> !op

    %affine = transform.structured.match ops{["affine.for", "affine.parallel", "affine.if", "affine.load", "affine.store",
        "affine.vector_load", "affine.vector_store", "affine.linearize_index", "affine.delinearize_index"]} in %loops : (!op) -> !op
    %users = transform.get_parent_op %affine {isolated_from_above, deduplicate} : (!op) -> !op
    %expanded = transform.apply_registered_pass "affine-expand-index-ops" to %users : (!op) -> !op
    %lowered = transform.apply_registered_pass "lower-affine" to %expanded : (!op) -> !op
    transform.yield %loops : !op
  }

  // Rewrites softmax, pack, unpack and arithmetic on tensors as structured ops and slices.
  transform.named_sequence @decompose(%scope: !op {transform.readonly}) {
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %scope : (!op) -> !op
    %steps = transform.structured.decompose_interface %softmax : (!op) -> !op
    %packs = transform.structured.match ops{["linalg.pack"]} in %scope : (!op) -> !transform.op<"linalg.pack">
    %p:3 = transform.structured.lower_pack %packs : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %scope : (!op) -> !transform.op<"linalg.unpack">
    %u:4 = transform.structured.lower_unpack %unpacks : (!transform.op<"linalg.unpack">)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    %functions = transform.structured.match ops{["func.func"]} in %scope : (!op) -> !op
    %structured = transform.apply_registered_pass "convert-elementwise-to-linalg" to %functions : (!op) -> !op
    transform.yield
  }
}
