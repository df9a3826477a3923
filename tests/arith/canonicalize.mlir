// Folds and patterns of arith, math, index and cf, and the ones that must not fire because they would change a value.
// RUN: mlir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @constants(
// CHECK-DAG:     %[[WRAPPED:.*]] = arith.constant -56 : i8
// CHECK-DAG:     %[[LANES:.*]] = arith.constant dense<[-1, 2]> : vector<2xi32>
// CHECK-DAG:     %[[ROOT:.*]] = arith.constant 1.500000e+00 : f32
// CHECK:         return %[[WRAPPED]], %[[LANES]], %[[ROOT]]
func.func @constants() -> (i8, vector<2xi32>, f32) {
  %a = arith.constant 100 : i8
  %v = arith.constant dense<[-3, 3]> : vector<2xi32>
  %two = arith.constant dense<2> : vector<2xi32>
  %x = arith.constant 2.25 : f32
  %0 = arith.addi %a, %a : i8
  %1 = arith.ceildivsi %v, %two : vector<2xi32>
  %2 = math.sqrt %x : f32
  return %0, %1, %2 : i8, vector<2xi32>, f32
}

// CHECK-LABEL: func @chains(
// CHECK-SAME:    %[[X:.*]]: i32, %[[Y:.*]]: i32)
// CHECK:         %[[STEP:.*]] = arith.subi %c7_i32, %[[X]]
// CHECK-NEXT:    %[[NOT:.*]] = arith.cmpi sge, %[[X]], %[[Y]]
// CHECK-NEXT:    %[[BELOW:.*]] = arith.cmpi sle, %[[X]], %c4_i32
// CHECK-NEXT:    return %[[STEP]], %[[NOT]], %[[BELOW]]
func.func @chains(%x: i32, %y: i32) -> (i32, i1, i1) {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %true = arith.constant true
  %bound = arith.constant 4.5 : f32
  %0 = arith.addi %c3, %x : i32
  %1 = arith.subi %c10, %0 : i32
  %2 = arith.cmpi slt, %x, %y : i32
  %3 = arith.xori %2, %true : i1
  %4 = arith.sitofp %x : i32 to f32
  %5 = arith.cmpf olt, %4, %bound : f32
  return %1, %3, %5 : i32, i1, i1
}

// CHECK-LABEL: func @left_alone(
// CHECK:         arith.addf
// CHECK-NEXT:    arith.divsi
// CHECK-NEXT:    arith.index_cast
// CHECK-NEXT:    arith.index_cast
// CHECK-NEXT:    index.divu
func.func @left_alone(%x: f32, %i: index) -> (f32, i8, index, index) {
  %zero = arith.constant 0.0 : f32
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %wide = index.constant 4294967296
  %two = index.constant 2
  %0 = arith.addf %x, %zero : f32
  %1 = arith.divsi %least, %minus : i8
  %narrow = arith.index_cast %i : index to i8
  %2 = arith.index_cast %narrow : i8 to index
  %3 = index.divu %wide, %two
  return %0, %1, %2, %3 : f32, i8, index, index
}

// CHECK-LABEL: func @branches(
// CHECK-SAME:    %[[C:.*]]: i1, %[[X:.*]]: i32, %[[Y:.*]]: i32)
// CHECK-NEXT:    %[[R:.*]] = arith.select %[[C]], %[[X]], %[[Y]]
// CHECK-NEXT:    return %[[R]]
func.func @branches(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^choose, 3: ^choose]
^choose:
  cf.cond_br %c, ^done(%x : i32), ^done(%y : i32)
^done(%r: i32):
  return %r : i32
}
