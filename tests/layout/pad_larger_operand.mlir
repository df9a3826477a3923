// An operand that is larger than its index reaches is not cut down, and a size that a loop may exceed gets a warning.
// RUN: tinytile-interp --strict --check --entry=multiple %s | FileCheck %s
// RUN: tinytile-interp --entry=fixed %s 2>&1 | FileCheck %s --check-prefix=FIXED

// CHECK: affine.max
// FIXED: warning: {{.*}}loop 0 is not known to be at most as long as the size that it is padded to
#each = affine_map<(i) -> (i)>
func.func @kernel(%x: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 4)>, #each], iterator_types = ["parallel"]}
      ins(%x : tensor<?xf32>) outs(%out : tensor<?xf32>) {
  ^bb0(%in: f32, %old: f32):
    linalg.yield %in : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @multiple(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!h) -> !h
    %made:2 = transform.structured.pad_tiling_interface %op to padding_sizes [2] pad_to_multiple_of : (!h) -> (!h, !h)
    transform.yield
  }

  transform.named_sequence @fixed(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!h) -> !h
    %made:2 = transform.structured.pad_tiling_interface %op to padding_sizes [8] : (!h) -> (!h, !h)
    transform.yield
  }
}
