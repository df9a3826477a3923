// A copy gives each thread the widest vector that still leaves work for all of them.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK-LABEL: func @narrower
// CHECK: scf.forall {{.*}} in (4, 8)
// CHECK:   linalg.copy {{.*}} -> tensor<1x2xf32>
// CHECK: mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]
func.func @narrower(%from: tensor<4x16xf32>, %to: tensor<4x16xf32>) -> tensor<4x16xf32> {
  %copy = linalg.copy ins(%from : tensor<4x16xf32>) outs(%to : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %copy : tensor<4x16xf32>
}
// CHECK-LABEL: func @uneven
// CHECK: scf.forall {{.*}} in (3, 3)
// CHECK:   linalg.copy {{.*}} -> tensor<1x4xf32>
func.func @uneven(%from: tensor<3x12xf32>, %to: tensor<3x12xf32>) -> tensor<3x12xf32> {
  %copy = linalg.copy ins(%from : tensor<3x12xf32>) outs(%to : tensor<3x12xf32>) -> tensor<3x12xf32>
  return %copy : tensor<3x12xf32>
}
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %copies = transform.structured.match ops{["linalg.copy"]} in %root : (!h) -> !h
    %loops, %parts = transform.structured.gpu.map_copy_to_threads %copies total_num_threads = 32 desired_bit_alignment = 128 : (!h) -> (!h, !h)
    transform.yield
  }
}
