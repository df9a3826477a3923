// The transposed operand is packed, so the register tile is that of gemm.
// RUN: tinytile-interp %s --schedule=syrk --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK: scf.for {{.*}} -> (vector<6x16xf32>)

// RUN: tinytile-interp %s --schedule=syrk --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=syrk_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @syrk(
!a = tensor<31x17xf32>
!c = tensor<31x31xf32>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @syrk(%a: !a, %c: !c) -> !c {
    %r = linalg.matmul indexing_maps = [affine_map<(i,j,k)->(i,k)>, affine_map<(i,j,k)->(j,k)>, affine_map<(i,j,k)->(i,j)>]
       ins(%a, %a : !a, !a) outs(%c : !c) -> !c
    return %r : !c
  }
}
