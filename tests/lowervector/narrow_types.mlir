// rewrite_narrow_types leaves no arithmetic on integers narrower than a byte, and keeps every value, signs included.
// RUN: tinytile-interp %s --check --engine=eval 2>&1 | FileCheck %s

// CHECK-COUNT-7: checked: @
// CHECK-NOT:     arith.{{.*}}xi{{[2-5]}}>
func.func @signed_nibbles(%bytes: vector<2x4xi8>) -> vector<2x8xf32> {
  %n = vector.bitcast %bytes : vector<2x4xi8> to vector<2x8xi4>
  %r = arith.sitofp %n : vector<2x8xi4> to vector<2x8xf32>
  return %r : vector<2x8xf32>
}
func.func @pairs(%bytes: vector<3xi8>) -> (vector<12xi32>, vector<12xi8>) {
  %n = vector.bitcast %bytes : vector<3xi8> to vector<12xi2>
  %u = arith.extui %n : vector<12xi2> to vector<12xi32>
  %s = arith.extsi %n : vector<12xi2> to vector<12xi8>
  return %u, %s : vector<12xi32>, vector<12xi8>
}
func.func @fives(%bytes: vector<5xi8>) -> (vector<8xi16>, vector<8xi16>) {
  %n = vector.bitcast %bytes : vector<5xi8> to vector<8xi5>
  %u = arith.extui %n : vector<8xi5> to vector<8xi16>
  %s = arith.extsi %n : vector<8xi5> to vector<8xi16>
  return %u, %s : vector<8xi16>, vector<8xi16>
}
func.func @wider_than_the_source(%bytes: vector<3xi8>) -> vector<2xi32> {
  %n = vector.bitcast %bytes : vector<3xi8> to vector<2xi12>
  %s = arith.extsi %n : vector<2xi12> to vector<2xi32>
  return %s : vector<2xi32>
}
func.func @threes(%x: vector<16xi16>) -> vector<6xi8> {
  %n = arith.trunci %x : vector<16xi16> to vector<16xi3>
  %r = vector.bitcast %n : vector<16xi3> to vector<6xi8>
  return %r : vector<6xi8>
}
func.func @into_words(%x: vector<16xi8>) -> vector<2xi32> {
  %n = arith.trunci %x : vector<16xi8> to vector<16xi4>
  %r = vector.bitcast %n : vector<16xi4> to vector<2xi32>
  return %r : vector<2xi32>
}
func.func @transposed(%bytes: vector<4x3xi8>) -> vector<6x2xi8> {
  %n = vector.bitcast %bytes : vector<4x3xi8> to vector<4x6xi4>
  %t = vector.transpose %n, [1, 0] : vector<4x6xi4> to vector<6x4xi4>
  %r = vector.bitcast %t : vector<6x4xi4> to vector<6x2xi8>
  return %r : vector<6x2xi8>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %root {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !transform.any_op
    transform.yield
  }
}
