// Ops that only move lanes lower to extracts, inserts and shuffles of rows.
// RUN: tinytile-interp --entry=rows --check %s | FileCheck %s --check-prefix=ROWS
// RUN: tinytile-interp --entry=shuffle --check %s | FileCheck %s --check-prefix=SHUFFLE

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // ROWS-LABEL:   func @stretch
  // ROWS-COUNT-3: vector.broadcast {{.*}} : f32 to vector<4xf32>
  func.func @stretch(%a: vector<3x1xf32>) -> vector<2x3x4xf32> {
    %r = vector.broadcast %a : vector<3x1xf32> to vector<2x3x4xf32>
    return %r : vector<2x3x4xf32>
  }

  // ROWS-LABEL:   func @regroup
  // ROWS-COUNT-6: vector.insert_strided_slice {{.*}} vector<2x5xf32> into vector<6x5xf32>
  func.func @regroup(%a: vector<3x4x5xf32>) -> vector<2x6x5xf32> {
    %r = vector.shape_cast %a : vector<3x4x5xf32> to vector<2x6x5xf32>
    return %r : vector<2x6x5xf32>
  }

  // ROWS-LABEL: func @coprime
  // ROWS-NOT:   vector.shape_cast
  func.func @coprime(%a: vector<2x3xf32>) -> vector<3x2xf32> {
    %r = vector.shape_cast %a : vector<2x3xf32> to vector<3x2xf32>
    return %r : vector<3x2xf32>
  }

  // ROWS-LABEL:   func @rotate
  // ROWS-COUNT-6: vector.insert {{.*}} vector<4xf32> into vector<3x2x4xf32>
  func.func @rotate(%a: vector<2x3x4xf32>) -> vector<3x2x4xf32> {
    %r = vector.transpose %a, [1, 0, 2] : vector<2x3x4xf32> to vector<3x2x4xf32>
    return %r : vector<3x2x4xf32>
  }

  // SHUFFLE-LABEL: func @matrix
  // SHUFFLE:       vector.shuffle {{.*}} [0, 3, 1, 4, 2, 5]
  func.func @matrix(%a: vector<2x3xf32>) -> vector<3x2xf32> {
    %r = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
    return %r : vector<3x2xf32>
  }

  // SHUFFLE-LABEL:    func @square
  // SHUFFLE-COUNT-64: vector.shuffle
  func.func @square(%a: vector<16x16xf32>) -> vector<16x16xf32> {
    %r = vector.transpose %a, [1, 0] : vector<16x16xf32> to vector<16x16xf32>
    return %r : vector<16x16xf32>
  }

  // ROWS-LABEL: func @pairs
  // ROWS:       vector.shuffle {{.*}} [0, 2, 1, 3]
  // ROWS:       vector.bitcast {{.*}} : vector<4xi16> to vector<2xi32>
  func.func @pairs(%a: vector<3x2xi16>, %b: vector<3x2xi16>) -> vector<3x2xi32> {
    %both = vector.interleave %a, %b : vector<3x2xi16> -> vector<3x4xi16>
    %r = vector.bitcast %both : vector<3x4xi16> to vector<3x2xi32>
    return %r : vector<3x2xi32>
  }

  // ROWS-LABEL:   func @elements
  // ROWS-COUNT-2: vector.to_elements {{.*}} : vector<2xf32>
  // ROWS-COUNT-2: vector.from_elements {{.*}} : vector<2xf32>
  func.func @elements(%a: vector<2x2xf32>) -> vector<2x2xf32> {
    %e:4 = vector.to_elements %a : vector<2x2xf32>
    %r = vector.from_elements %e#3, %e#1, %e#0, %e#2 : vector<2x2xf32>
    return %r : vector<2x2xf32>
  }

  transform.named_sequence @rows(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_broadcast
      transform.apply_patterns.vector.lower_shape_cast
      transform.apply_patterns.vector.lower_transpose
      transform.apply_patterns.vector.lower_interleave
      transform.apply_patterns.vector.interleave_to_shuffle
      transform.apply_patterns.vector.lower_bitcast
      transform.apply_patterns.vector.unroll_from_elements
      transform.apply_patterns.vector.unroll_to_elements
    } : !op
    transform.yield
  }

  transform.named_sequence @shuffle(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_transpose lowering_strategy = shuffle_16x16
    } : !op
    transform.yield
  }
}
