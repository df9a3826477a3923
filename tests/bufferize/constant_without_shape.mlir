// A resource is only bytes, so a dynamic type leaves the constant's shape unknown.
// RUN: not tinytile-interp --schedule=bufferize %s 2>&1 | FileCheck %s

// CHECK: a constant of tensor<?x?xi8> does not say its shape
// CHECK: constant_without_shape.mlir:[[@LINE+2]]:
func.func @weights() -> tensor<?x?xi8> {
  %w = arith.constant dense_resource<w> : tensor<?x?xi8>
  return %w : tensor<?x?xi8>
}

{-# dialect_resources: { builtin: { w: "0x0100000001020304" } } #-}
