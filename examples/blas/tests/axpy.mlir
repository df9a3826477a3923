// A vector of any length is updated in place, four registers at a time.
// RUN: tinytile-interp %s --schedule=axpy --target=avx2 --check --strict | FileCheck %s --implicit-check-not=linalg.
// CHECK-NOT: memref.alloc
// CHECK:     arith.mulf {{.*}} : vector<32xf32>

// RUN: tinytile-interp %s --schedule=axpy --check --strict --sweep=3 -o %t

// RUN: tinytile-interp %s --schedule=axpy_llvm | FileCheck %s --check-prefix=LLVM --implicit-check-not=scf. --implicit-check-not=' vector.'
// LLVM: llvm.func @axpy(
!v = tensor<?xf32>
#id = affine_map<(i) -> (i)>
module attributes {tinytile.imports = ["../lib"]} {
  func.func @axpy(%a: f32, %x: !v, %y: !v) -> !v {
    %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%x : !v) outs(%y : !v) {
    ^bb0(%xe: f32, %ye: f32):
      %m = arith.mulf %a, %xe : f32
      %s = arith.addf %m, %ye : f32
      linalg.yield %s : f32
    } -> !v
    return %r : !v
  }
}
