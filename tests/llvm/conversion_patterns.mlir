// transform.apply_conversion_patterns converts with the listed sets, keeps what is legal, and fails at what must go.
// RUN: tinytile-interp opt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: llvm.func @whole(%arg0: !llvm.ptr, %arg1: i32)
// CHECK:       llvm.cond_br
// CHECK:       llvm.intr.fmuladd
func.func @whole(%buffer: memref<4xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %v = vector.load %buffer[%i] : memref<4xf32>, vector<2xf32>
    %w = vector.fma %v, %v, %v : vector<2xf32>
    vector.store %w, %buffer[%i] : memref<4xf32>, vector<2xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_conversion_patterns to %f {
      transform.apply_conversion_patterns.scf.scf_to_control_flow
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
      transform.apply_conversion_patterns.dialect_to_llvm "cf"
      transform.apply_conversion_patterns.vector.vector_to_llvm
      transform.apply_conversion_patterns.func.func_to_llvm
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter {use_bare_ptr_call_conv = true, index_bitwidth = 32}
    } {legal_dialects = ["llvm"]} : !transform.any_op
    transform.yield
  }
}

// -----
// CHECK-LABEL: func.func @structure(
// CHECK:       scf.for {{.*}} -> (i64) : i64 {
// CHECK-NEXT:    llvm.add
// CHECK:         arith.muli
func.func @structure(%n: index) -> index {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %n) -> index {
    // expected-remark @+1 {{followed}}
    %next = arith.addi %sum, %i : index
    %square = arith.muli %next, %next : index
    scf.yield %square : index
  }
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %add = transform.structured.match ops{["arith.addi"]} in %f : (!transform.any_op) -> !transform.any_op
    transform.apply_conversion_patterns to %f {
      transform.apply_conversion_patterns.scf.structural_conversions
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {legal_ops = ["arith.muli"], partial_conversion, preserve_handles} : !transform.any_op
    transform.match.operation_name %add ["llvm.add"] : !transform.any_op
    transform.debug.emit_remark_at %add, "followed" : !transform.any_op
    transform.yield
  }
}

// -----
// An op that no set takes is found before anything changes, so the failure can be silenced.
// CHECK-LABEL: func.func @untouched(
// CHECK-NEXT:  arith.addf
func.func @untouched(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  %z = math.exp %y : f32
  return %z : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.sequence %f : !transform.any_op failures(suppress) {
    ^bb0(%g: !transform.any_op):
      transform.apply_conversion_patterns to %g {
        transform.apply_conversion_patterns.dialect_to_llvm "arith"
      } with type_converter {
        transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
      } {illegal_dialects = ["math"], partial_conversion} : !transform.any_op
    }
    transform.yield
  }
}
