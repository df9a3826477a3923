// What cannot run on vectors stays a structured op, and stays right: a reversed read, and a division that spare lanes would trap.
// RUN: tinytile-interp --schedule=cpu --check %s | FileCheck %s
// CHECK: arith.divsi %{{.*}} : i32
func.func @reversed(%x: tensor<37xi32>) -> tensor<37xi32> {
  %one = arith.constant 1 : i32
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (36 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<37xi32>) outs(%x : tensor<37xi32>) {
  ^bb0(%in: i32, %out: i32):
    %odd = arith.ori %in, %one : i32
    %quotient = arith.divsi %out, %odd : i32
    linalg.yield %quotient : i32
  } -> tensor<37xi32>
  return %r : tensor<37xi32>
}
