// Element i of four is read only where the inner loop runs, that is, for i < 4. It is neither hoisted nor packed ahead of that loop.
// RUN: tinytile-interp --strict --check --entry=hoist %s | FileCheck %s
// RUN: tinytile-interp --strict --check --entry=pack %s | FileCheck %s --check-prefix=PACK

// CHECK-LABEL: func @on_tensors(
// CHECK:       affine.for
// CHECK:       tensor.extract %{{.*}}[%c0]
// CHECK:       affine.for
// CHECK-NEXT:  tensor.extract
// CHECK-NEXT:  vector.transfer_read
// CHECK:       vector.transfer_write
// CHECK-NEXT:  affine.yield
func.func @on_tensors(%t: tensor<4xi32>, %init: tensor<4xi32>) -> tensor<4xi32> {
  %r = affine.for %i = 0 to 8 iter_args(%outer = %init) -> tensor<4xi32> {
    %s = affine.for %j = affine_map<(i) -> (i)>(%i) to 4 iter_args(%inner = %outer) -> tensor<4xi32> {
      %c0 = arith.constant 0 : index
      %first = tensor.extract %t[%c0] : tensor<4xi32>
      %x = tensor.extract %t[%i] : tensor<4xi32>
      %old = vector.transfer_read %inner[%i], %first {in_bounds = [true]} : tensor<4xi32>, vector<1xi32>
      %term = vector.broadcast %x : i32 to vector<1xi32>
      %new = arith.addi %old, %term : vector<1xi32>
      %updated = vector.transfer_write %new, %inner[%i] {in_bounds = [true]} : vector<1xi32>, tensor<4xi32>
      affine.yield %updated : tensor<4xi32>
    } {inner}
    affine.yield %s : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

// PACK-LABEL: func @on_memrefs(
// PACK:       memref.alloc() {{.*}}memref<8x4x2xi32>
!row = memref<2xi32, strided<[1], offset: ?>>
func.func @on_memrefs(%a: memref<4x2xi32>, %sum: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    scf.for %j = %i to %c4 step %c1 {
      %row = memref.subview %a[%i, 0] [1, 2] [1, 1] : memref<4x2xi32> to !row
      linalg.add ins(%row, %sum : !row, memref<2xi32>) outs(%sum : memref<2xi32>)
    }
  }
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @hoist(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {inner} in %root : (!h) -> !h
    transform.apply_licm to %op : !h
    transform.loop.hoist_loop_invariant_subsets %op : !h
    transform.yield
  }

  transform.named_sequence @pack(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!h) -> !h
    %function = transform.get_parent_op %op {op_name = "func.func"} : (!h) -> !h
    %made:3 = transform.tinytile.pack_operand %op[0] at %function : (!h, !h) -> (!h, !h, !h)
    transform.yield
  }
}
