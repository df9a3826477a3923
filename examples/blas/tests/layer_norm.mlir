// The mean, the variance and the scaling of a strip are in one loop.
// RUN: tinytile-interp %s --schedule=layer_norm --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK:     scf.forall {{.*}} to (10) step (4)
// CHECK-NOT: scf.forall
// CHECK:       math.rsqrt

// RUN: tinytile-interp %s --schedule=layer_norm --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=layer_norm_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @layer_norm(
!m = tensor<10x51xf32>
!r = tensor<10xf32>
!g = tensor<51xf32>
#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#col = affine_map<(i, j) -> (j)>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @layer_norm(%x: !m, %gamma: !g, %beta: !g) -> !m {
    %zero = arith.constant 0.0 : f32
    %n = arith.constant 51.0 : f32
    %eps = arith.constant 1.0e-5 : f32
    %er = tensor.empty() : !r
    %z = linalg.fill ins(%zero : f32) outs(%er : !r) -> !r
    %sum = linalg.generic {indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]} ins(%x : !m) outs(%z : !r) {
    ^bb0(%e: f32, %a: f32):
      %s = arith.addf %e, %a : f32
      linalg.yield %s : f32
    } -> !r
    %var = linalg.generic {indexing_maps = [#id, #row, #row], iterator_types = ["parallel", "reduction"]} ins(%x, %sum : !m, !r) outs(%z : !r) {
    ^bb0(%e: f32, %s: f32, %a: f32):
      %mu = arith.divf %s, %n : f32
      %d = arith.subf %e, %mu : f32
      %q = arith.mulf %d, %d : f32
      %t = arith.addf %q, %a : f32
      linalg.yield %t : f32
    } -> !r
    %em = tensor.empty() : !m
    %y = linalg.generic {indexing_maps = [#id, #row, #row, #col, #col, #id], iterator_types = ["parallel", "parallel"]}
        ins(%x, %sum, %var, %gamma, %beta : !m, !r, !r, !g, !g) outs(%em : !m) {
    ^bb0(%e: f32, %s: f32, %v: f32, %g: f32, %b: f32, %o: f32):
      %mu = arith.divf %s, %n : f32
      %vn = arith.divf %v, %n : f32
      %ve = arith.addf %vn, %eps : f32
      %rs = math.rsqrt %ve : f32
      %d = arith.subf %e, %mu : f32
      %0 = arith.mulf %d, %rs : f32
      %1 = arith.mulf %0, %g : f32
      %2 = arith.addf %1, %b : f32
      linalg.yield %2 : f32
    } -> !m
    return %y : !m
  }
}
