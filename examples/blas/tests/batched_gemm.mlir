// Each product of a batch is a gemm on a thread of its own.
// RUN: tinytile-interp %s --schedule=batched_gemm --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK: scf.forall (%{{.*}}) in (3)
// CHECK:   scf.for {{.*}} -> (vector<6x16xf32>)

// RUN: tinytile-interp %s --schedule=batched_gemm --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=batched_gemm_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @batched_gemm(
!a = tensor<3x13x11xf32>
!b = tensor<3x11x19xf32>
!c = tensor<3x13x19xf32>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @batched_gemm(%a: !a, %b: !b, %c: !c) -> !c {
    %r = linalg.batch_matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
    return %r : !c
  }
}
