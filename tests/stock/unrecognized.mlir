// Awkward ops stay right. Tiling turns a reversed read into a gather; a body with a region stays a structured op.
// RUN: tinytile-interp --schedule=cpu --check %s | FileCheck %s
// CHECK: vector.gather
// CHECK: arith.divsi %{{.*}} : vector<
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

// CHECK-LABEL: func.func @guarded
// CHECK: linalg.generic
// CHECK: arith.divui %{{.*}} : i32
func.func @guarded(%x: tensor<37xi32>) -> tensor<37xi32> {
  %zero = arith.constant 0 : i32
  %hundred = arith.constant 100 : i32
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<37xi32>) {
  ^bb0(%out: i32):
    %divides = arith.cmpi ne, %out, %zero : i32
    %result = scf.if %divides -> i32 {
      %quotient = arith.divui %hundred, %out : i32
      scf.yield %quotient : i32
    } else {
      scf.yield %zero : i32
    }
    linalg.yield %result : i32
  } -> tensor<37xi32>
  return %r : tensor<37xi32>
}
