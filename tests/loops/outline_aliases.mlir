// Two views of one buffer stay known as such when they become arguments, so the prefix sum is not made an elementwise op.
// RUN: tinytile-interp --strict %s -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir
// RUN: tinytile-interp run --engine=eval --function=kernel %t.mlir | FileCheck %s --check-prefix=VALUES

// CHECK:  func @part(%{{.*}} {tinytile.may_alias}, %{{.*}} {tinytile.may_alias})
// VALUES: {{^}}5{{$}}
func.func @kernel() -> i32 {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<5xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<5xi32>)
  %from = memref.subview %a[0] [4] [1] : memref<5xi32> to memref<4xi32, strided<[1]>>
  %to = memref.subview %a[1] [4] [1] : memref<5xi32> to memref<4xi32, strided<[1], offset: 1>>
  affine.for %i = 0 to 4 {
    %x = affine.load %from[%i] : memref<4xi32, strided<[1]>>
    %y = affine.load %to[%i] : memref<4xi32, strided<[1], offset: 1>>
    %s = arith.addi %x, %y : i32
    affine.store %s, %to[%i] : memref<4xi32, strided<[1], offset: 1>>
  }
  %last = affine.load %a[4] : memref<5xi32>
  return %last : i32
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.consumed}) {
    %op = transform.structured.match ops{["affine.for"]} in %root : (!h) -> !h
    %function, %call = transform.loop.outline %op {func_name = "part"} : (!h) -> (!h, !h)
    transform.include @cpu failures(propagate) (%root) : (!h) -> ()
    transform.yield
  }
}
