// A five-point stencil runs in strips of rows.
// RUN: tinytile-interp %s --schedule=stencil --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK: scf.forall {{.*}} to (41) step (32)
// CHECK:   arith.mulf {{.*}} : vector<32xf32>

// RUN: tinytile-interp %s --schedule=stencil --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=stencil_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @stencil(
!i = tensor<43x39xf32>
!o = tensor<41x37xf32>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @stencil(%u: !i) -> !o {
    %e = tensor.empty() : !o
    %k = arith.constant 0.2 : f32
    %north = tensor.extract_slice %u[0, 1] [41, 37] [1, 1] : !i to !o
    %west = tensor.extract_slice %u[1, 0] [41, 37] [1, 1] : !i to !o
    %south = tensor.extract_slice %u[2, 1] [41, 37] [1, 1] : !i to !o
    %r = linalg.generic {indexing_maps = [affine_map<(i,j)->(i,j)>, affine_map<(i,j)->(i,j)>, affine_map<(i,j)->(i+1,j+1)>,
         affine_map<(i,j)->(i+1,j+2)>, affine_map<(i,j)->(i,j)>, affine_map<(i,j)->(i,j)>], iterator_types = ["parallel", "parallel"]}
         ins(%north, %west, %u, %u, %south : !o, !o, !i, !i, !o) outs(%e : !o) {
    ^bb0(%n: f32, %w: f32, %c: f32, %ea: f32, %s: f32, %o: f32):
      %0 = arith.addf %n, %w : f32
      %1 = arith.addf %0, %c : f32
      %2 = arith.addf %1, %ea : f32
      %3 = arith.addf %2, %s : f32
      %4 = arith.mulf %3, %k : f32
      linalg.yield %4 : f32
    } -> !o
    return %r : !o
  }
}
