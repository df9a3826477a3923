// A dot product keeps eight registers of partial sums.
// RUN: tinytile-interp %s --schedule=dot --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK: scf.for {{.*}} -> (vector<64xf32>)

// RUN: tinytile-interp %s --schedule=dot --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=dot_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @dot(
!v = tensor<1003xf32>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @dot(%x: !v, %y: !v, %acc: tensor<f32>) -> tensor<f32> {
    %r = linalg.dot ins(%x, %y : !v, !v) outs(%acc : tensor<f32>) -> tensor<f32>
    return %r : tensor<f32>
  }
}
