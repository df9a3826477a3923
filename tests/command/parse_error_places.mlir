// An error about a whole token points to its start, and a label that is defined twice is named.
// RUN: not tinytile-interp opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: :[[@LINE+1]]:27: error: the string holds 2 bytes
%a = arith.constant dense<"0x0102"> : tensor<3xi32>
// -----
// CHECK: :[[@LINE+1]]:28: error: each index into tensor<3x3xi32> needs 2 coordinates
%a = arith.constant sparse<[[0, 1, 2]], [1]> : tensor<3x3xi32>
// -----
// CHECK: :[[@LINE+1]]:5: error: expected dialect_resources
{-# weights: {} #-}
// -----
// CHECK: :[[@LINE+1]]:35: error: resource 'a' must start with its alignment
{-# dialect_resources: {builtin: {a: "0x01"}} #-}
// -----
// CHECK: :[[@LINE+3]]:1: error: ^a is defined twice
func.func @f() {
^a: return
^a: return
}
