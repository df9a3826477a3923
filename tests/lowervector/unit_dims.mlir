// Each way to drop unit dimensions keeps the values.
// RUN: tinytile-interp --entry=leading --check %s | FileCheck %s --check-prefix=LEADING
// RUN: tinytile-interp --entry=all --check %s | FileCheck %s --check-prefix=ALL
// RUN: tinytile-interp --entry=view --check %s | FileCheck %s --check-prefix=VIEW
// RUN: tinytile-interp --entry=inner --check %s | FileCheck %s --check-prefix=INNER

!op = !transform.any_op
!v = vector<1x4x1xf32>
module attributes {transform.with_named_sequence} {
  // LEADING: transfer_read {{.*}} vector<4x1xf32>
  // LEADING: arith.addf {{.*}} : vector<4x1xf32>
  // ALL:     scf.for {{.*}} -> (vector<4xf32>)
  // ALL:     arith.addf {{.*}} : vector<4xf32>
  // VIEW:    transfer_read %subview{{.*}}, vector<4xf32>
  // INNER:   transfer_read %subview{{.*}}, vector<1x4xf32>
  func.func @accumulate(%a: memref<1x4x1xf32>, %start: !v, %pad: f32) -> !v {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %v = vector.transfer_read %a[%c0, %c0, %c0], %pad {in_bounds = [true, true, true]} : memref<1x4x1xf32>, !v
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %start) -> !v {
      %sum = arith.addf %acc, %v : !v
      scf.yield %sum : !v
    }
    return %r : !v
  }

  // LEADING: vector.contract {{.*}} : vector<3xf32>, vector<3x4xf32> into vector<4xf32>
  func.func @one_row(%a: vector<3x1xf32>, %b: vector<3x4xf32>, %c: vector<1x4xf32>) -> vector<1x4xf32> {
    %r = vector.contract {
        indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<3x1xf32>, vector<3x4xf32> into vector<1x4xf32>
    return %r : vector<1x4xf32>
  }

  transform.named_sequence @leading(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
    } : !op
    transform.yield
  }

  transform.named_sequence @all(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
    } : !op
    transform.yield
  }

  transform.named_sequence @view(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rank_reducing_subview_patterns
    } : !op
    transform.yield
  }

  transform.named_sequence @inner(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.drop_inner_most_unit_dims_from_xfer_ops
    } : !op
    transform.yield
  }
}
