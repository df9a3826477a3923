// Both inputs are packed, and whole tiles of C stay in twelve registers.
// RUN: tinytile-interp %s --schedule=gemm --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK-DAG: memref.alloc() {{.*}} memref<3x37x16xf32>
// CHECK-DAG: memref.alloc() {{.*}} memref<5x37x6xf32>
// CHECK:     scf.for {{.*}} -> (vector<6x16xf32>)

// RUN: tinytile-interp %s --schedule=gemm --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=gemm_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @gemm(
!a = tensor<29x37xf32>
!b = tensor<37x43xf32>
!c = tensor<29x43xf32>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @gemm(%a: !a, %b: !b, %c: !c) -> !c {
    %r = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
    return %r : !c
  }
}
