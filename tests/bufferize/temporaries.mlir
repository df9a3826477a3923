// A temporary can be built in its destination, leave its loop, move to the stack, or be freed once.
// RUN: tinytile-interp --check --entry=eliminated %s | FileCheck --check-prefix=ELIMINATED --implicit-check-not=memref.alloc %s
// ELIMINATED: linalg.fill {{.*}} outs(%subview
// RUN: tinytile-interp --check --entry=hoisted %s | FileCheck --check-prefix=HOISTED %s
// HOISTED: memref.alloca
// HOISTED: scf.for
// RUN: tinytile-interp --check --entry=freed %s | FileCheck --check-prefix=FREED --implicit-check-not=memref.dealloc %s
// FREED:      scf.for
// FREED:        %[[TILE:.*]] = memref.alloc
// FREED:        memref.copy %[[TILE]]
// FREED-NEXT:   memref.dealloc %[[TILE]]
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @kernel(%a: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%t = %a) -> tensor<8xf32> {
      %empty = tensor.empty() : tensor<2xf32>
      %tile = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
      %next = tensor.insert_slice %tile into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
      scf.yield %next : tensor<8xf32>
    }
    return %r : tensor<8xf32>
  }
  transform.named_sequence @to_buffers(%root: !h {transform.consumed}) -> !h {
    %0 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root {bufferize_function_boundaries = true} : (!h) -> !h
    transform.yield %0 : !h
  }
  transform.named_sequence @eliminated(%root: !h {transform.consumed}) {
    transform.bufferization.eliminate_empty_tensors %root : !h
    %0 = transform.include @to_buffers failures(propagate) (%root) : (!h) -> !h
    transform.apply_dce to %0 : !h
    transform.yield
  }
  transform.named_sequence @hoisted(%root: !h {transform.consumed}) {
    %0 = transform.include @to_buffers failures(propagate) (%root) : (!h) -> !h
    %f = transform.structured.match ops{["func.func"]} in %0 : (!h) -> !h
    transform.bufferization.buffer_loop_hoisting %f : !h
    %1 = transform.apply_registered_pass "promote-buffers-to-stack" to %f : (!h) -> !h
    transform.yield
  }
  transform.named_sequence @freed(%root: !h {transform.consumed}) {
    %0 = transform.include @to_buffers failures(propagate) (%root) : (!h) -> !h
    %1 = transform.apply_registered_pass "buffer-deallocation-pipeline" to %0 : (!h) -> !h
    transform.yield
  }
}
