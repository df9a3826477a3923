// One of these sets lowers a broadcast to an insertion, of which the other must not make a broadcast again.
// RUN: tinytile-interp --check %s | FileCheck %s
// CHECK:     vector.insert %arg0
// CHECK-NOT: vector.broadcast
module attributes {transform.with_named_sequence} {
  func.func @kernel(%row: vector<2xf32>) -> vector<1x2xf32> {
    %rows = vector.broadcast %row : vector<2xf32> to vector<1x2xf32>
    return %rows : vector<1x2xf32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %root {
      transform.apply_patterns.vector.lower_broadcast
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
    } : !transform.any_op
    transform.yield
  }
}
