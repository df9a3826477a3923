// What threads could not share rightly is not launched.
// RUN: tinytile-interp opt --transform-interpreter --split-input-file --verify-diagnostics=only-expected %s
func.func private @outside(memref<4xf32>)
func.func @f(%m: memref<4xf32>, %x: f32, %n: index) {
  %own = memref.alloca() : memref<4xf32, 5>
  scf.forall (%i) in (2) {
    linalg.fill ins(%x : f32) outs(%own : memref<4xf32, 5>)
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %n = transform.param.constant 32 -> !transform.param<i64>
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{writes private memory, and threads would share it}}
    %launch = transform.tinytile.launch %loop threads %n workgroup_bytes %n
        : (!transform.any_op, !transform.param<i64>, !transform.param<i64>) -> !transform.any_op
    transform.yield
  }
}
// -----
func.func private @outside(memref<4xf32>)
func.func @f(%m: memref<4xf32>, %x: f32, %n: index) {
  %own = memref.alloca() : memref<4xf32, 5>
  scf.forall (%i) in (2) {
    %any = memref.alloc(%n) : memref<?xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %n = transform.param.constant 32 -> !transform.param<i64>
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{has no static bound}}
    %launch = transform.tinytile.launch %loop threads %n workgroup_bytes %n
        : (!transform.any_op, !transform.param<i64>, !transform.param<i64>) -> !transform.any_op
    transform.yield
  }
}
// -----
func.func private @outside(memref<4xf32>)
func.func @f(%m: memref<4xf32>, %x: f32, %n: index) {
  %own = memref.alloca() : memref<4xf32, 5>
  scf.forall (%i) in (2) {
    func.call @outside(%m) : (memref<4xf32>) -> ()
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %n = transform.param.constant 32 -> !transform.param<i64>
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{has effects that are not known}}
    %launch = transform.tinytile.launch %loop threads %n workgroup_bytes %n
        : (!transform.any_op, !transform.param<i64>, !transform.param<i64>) -> !transform.any_op
    transform.yield
  }
}
