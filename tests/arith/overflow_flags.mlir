// Two ops that become one keep a flag only if the merged constant is exact as that flag reads it.
// RUN: mlir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @small_sum(
// CHECK:       arith.addi %arg0, %c8_i8 overflow<nsw, nuw> :
func.func @small_sum(%x: i8) -> i8 {
  %first = arith.constant 3 : i8
  %second = arith.constant 5 : i8
  %y = arith.addi %x, %first overflow<nsw, nuw> : i8
  %z = arith.addi %y, %second overflow<nsw, nuw> : i8
  return %z : i8
}

// CHECK-LABEL: func @large_sum(
// CHECK:       arith.addi %arg0, %c-56_i8 overflow<nuw> :
func.func @large_sum(%x: i8) -> i8 {
  %first = arith.constant 100 : i8
  %second = arith.constant 100 : i8
  %y = arith.addi %x, %first overflow<nsw, nuw> : i8
  %z = arith.addi %y, %second overflow<nsw, nuw> : i8
  return %z : i8
}

// CHECK-LABEL: func @difference(
// CHECK:       arith.addi %arg0, %c-2_i8 overflow<nsw> :
func.func @difference(%x: i8) -> i8 {
  %first = arith.constant 3 : i8
  %second = arith.constant 5 : i8
  %y = arith.addi %x, %first overflow<nsw, nuw> : i8
  %z = arith.subi %y, %second overflow<nsw, nuw> : i8
  return %z : i8
}

// CHECK-LABEL: func @two_differences(
// CHECK:       arith.subi %arg0, %c-56_i8 overflow<nuw> :
func.func @two_differences(%x: i8) -> i8 {
  %first = arith.constant 100 : i8
  %second = arith.constant 100 : i8
  %y = arith.subi %x, %first overflow<nsw, nuw> : i8
  %z = arith.subi %y, %second overflow<nsw, nuw> : i8
  return %z : i8
}

// CHECK-LABEL: func @large_product(
// CHECK:       arith.muli %arg0, %c-128_i8 :
func.func @large_product(%x: i8) -> i8 {
  %first = arith.constant -64 : i8
  %second = arith.constant -2 : i8
  %y = arith.muli %x, %first overflow<nsw, nuw> : i8
  %z = arith.muli %y, %second overflow<nsw, nuw> : i8
  return %z : i8
}

// CHECK-LABEL: func @truncations(
// CHECK:       arith.trunci %arg0 overflow<nsw> : i32 to i8
func.func @truncations(%x: i32) -> i8 {
  %y = arith.trunci %x overflow<nsw> : i32 to i16
  %z = arith.trunci %y overflow<nsw, nuw> : i16 to i8
  return %z : i8
}
