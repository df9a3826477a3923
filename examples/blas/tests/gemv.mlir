// Four rows share each load of x, and sizes need not be multiples of the tile.
// RUN: tinytile-interp %s --schedule=gemv --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK: scf.for {{.*}} -> (vector<4x16xf32>)

// RUN: tinytile-interp %s --schedule=gemv --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=gemv_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @gemv(
!A = tensor<23x77xf32>
!x = tensor<77xf32>
!y = tensor<23xf32>
#id = affine_map<(i) -> (i)>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @gemv(%alpha: f32, %A: !A, %x: !x, %beta: f32, %y: !y) -> !y {
    %by = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%y : !y) {
    ^bb0(%e: f32):
      %m = arith.mulf %beta, %e : f32
      linalg.yield %m : f32
    } -> !y
    %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>],
        iterator_types = ["parallel", "reduction"]} ins(%A, %x : !A, !x) outs(%by : !y) {
    ^bb0(%a: f32, %b: f32, %c: f32):
      %m = arith.mulf %a, %b : f32
      %n = arith.mulf %alpha, %m : f32
      %s = arith.addf %c, %n : f32
      linalg.yield %s : f32
    } -> !y
    return %r : !y
  }
}
