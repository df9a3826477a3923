// A product that takes several blocks in each dimension, none of them whole, in f64.
// DEFINE: %{gemm} = tinytile-interp %s --schedule=gemm --set=mc=72 --set=nc=384 --set=kc=128
// RUN: %{gemm} --check --strict -o %t
// RUN: %{gemm} --target=avx2 | FileCheck %s
// CHECK: scf.for {{.*}} step %c384
// CHECK:   scf.for {{.*}} step %c128
// CHECK:     scf.for {{.*}} step %c72
// CHECK:       scf.for {{.*}} -> (vector<6x8xf64>)

// A tile that would spill is refused.
// RUN: not tinytile-interp %s --schedule=gemm --target=avx2 --set=mr=12 2>&1 | FileCheck %s --check-prefix=SPILLS
// SPILLS: in @fits_registers
!a = tensor<77x131xf64>
!b = tensor<131x389xf64>
!c = tensor<77x389xf64>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @gemm(%a: !a, %b: !b, %c: !c) -> !c {
    %r = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
    return %r : !c
  }
}
