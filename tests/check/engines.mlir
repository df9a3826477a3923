// A small kernel is evaluated and a larger one compiled, unless --engine says otherwise.
// REQUIRES: cc
// RUN: tinytile-interp --schedule=cpu --check %s -o %t 2>&1 | FileCheck %s
// CHECK: checked: @small {{.*}} by the evaluator; sets of inputs: 4
// CHECK: checked: @larger {{.*}} by native code; sets of inputs: 4
// RUN: tinytile-interp --schedule=cpu --check --engine=native --function=small %s -o %t 2>&1 | FileCheck %s --check-prefix=NATIVE
// NATIVE: checked: @small {{.*}} by native code
// NATIVE-NOT: @larger
func.func @small(%a: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%a : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %r : tensor<8x8xf32>
}
!t = tensor<160x160xf32>
func.func @larger(%a: !t) -> !t {
  %r = linalg.matmul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  return %r : !t
}
