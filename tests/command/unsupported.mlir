// What is missing is an error that names it, and never a step that does nothing.
// RUN: split-file %s %t
// DEFINE: %{run} = not tinytile-interp %t/steps.mlir --entry
// RUN: %{run}=winograd 2>&1 | FileCheck --check-prefix=WINOGRAD %s
// WINOGRAD: error: {{.*}}all operands need floating-point elements
// RUN: not tinytile-interp %t/avx2.mlir 2>&1 | FileCheck --check-prefix=AVX2 %s
// AVX2: error: {{.*}}avx2_lowering_strategy is not supported
// RUN: not tinytile-interp %t/llvm.mlir 2>&1 | FileCheck --check-prefix=LLVM %s
// LLVM: error: {{.*}}transform.apply_conversion_patterns
// RUN: not mlir-opt --convert-vector-to-scf=lower-scalable %t/steps.mlir 2>&1 | FileCheck --check-prefix=SCALABLE %s
// SCALABLE: error: {{.*}}the option lower-scalable is not supported
// RUN: not mlir-opt --linalg-detensorize %t/steps.mlir 2>&1 | FileCheck --check-prefix=PASS %s
// PASS: error: no built-in pass is named "linalg-detensorize"

//--- steps.mlir
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @integers(%x: tensor<1x6x6x2xi8>, %w: tensor<2x3x3x2xi8>, %y: tensor<1x4x4x2xi32>) -> tensor<1x4x4x2xi32> {
    %r = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x6x6x2xi8>, tensor<2x3x3x2xi8>) outs(%y : tensor<1x4x4x2xi32>) -> tensor<1x4x4x2xi32>
    return %r : tensor<1x4x4x2xi32>
  }
  module attributes {transform.with_named_sequence} {
    transform.named_sequence @winograd(%root: !h {transform.readonly}) {
      %op = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %root : (!h) -> !h
      %0 = transform.structured.winograd_conv2d %op {fmr = 1 : i32} : (!h) -> !h
      transform.yield
    }
  }
}
//--- avx2.mlir
func.func @transpose(%v: vector<4x8xf32>) -> vector<8x4xf32> {
  %t = vector.transpose %v, [1, 0] : vector<4x8xf32> to vector<8x4xf32>
  return %t : vector<8x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.apply_patterns to %root { transform.apply_patterns.vector.lower_transpose avx2_lowering_strategy = true } : !transform.any_op
    transform.yield
  }
}
//--- llvm.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.apply_conversion_patterns to %root { transform.apply_conversion_patterns.vector.vector_to_llvm } : !transform.any_op
    transform.yield
  }
}
