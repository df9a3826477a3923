// An op whose place gives it its meaning cannot move into a function.
// RUN: not tinytile-interp --entry=index %s 2>&1 | FileCheck %s --check-prefix=INDEX
// RUN: not tinytile-interp --entry=masked %s 2>&1 | FileCheck %s --check-prefix=MASKED
// RUN: not tinytile-interp --entry=subscript %s 2>&1 | FileCheck %s --check-prefix=SUBSCRIPT

// INDEX: error: linalg.index has no meaning outside the linalg.generic around it
func.func @iota(%out: tensor<4xindex>) -> tensor<4xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : tensor<4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<4xindex>
  return %r : tensor<4xindex>
}

// MASKED: error: vector.reduction has no meaning outside the vector.mask around it
func.func @sum(%v: vector<4xi32>, %mask: vector<4xi1>) -> i32 {
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
  return %r : i32
}

// SUBSCRIPT: error: an affine op depends on the index from this arith.constant
func.func @clear(%m: memref<8xi32>, %zero: i32) {
  affine.for %i = 0 to 4 {
    %one = arith.constant 1 : index
    %next = affine.apply affine_map<(i)[n] -> (i + n)>(%i)[%one]
    affine.store %zero, %m[%next] : memref<8xi32>
  }
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @index(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.index"]} in %root : (!h) -> !h
    %function, %call = transform.loop.outline %op {func_name = "part"} : (!h) -> (!h, !h)
    transform.yield
  }

  transform.named_sequence @masked(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["vector.reduction"]} in %root : (!h) -> !h
    %function, %call = transform.loop.outline %op {func_name = "part"} : (!h) -> (!h, !h)
    transform.yield
  }

  transform.named_sequence @subscript(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!h) -> !h
    %function, %call = transform.loop.outline %op {func_name = "part"} : (!h) -> (!h, !h)
    transform.yield
  }
}
