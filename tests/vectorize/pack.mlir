// A pack is a padded read, a shape cast and a transpose; an unpack is the reverse.
// RUN: tinytile-interp --entry=static --check %s | FileCheck %s --check-prefix=STATIC
// RUN: tinytile-interp --entry=masked --check %s | FileCheck %s --check-prefix=MASKED

!op = !transform.any_op
!packed = tensor<2x3x3x2xf32>
module attributes {transform.with_named_sequence} {
  // STATIC: transfer_read {{.*}} {in_bounds = [false, true]} : tensor<5x6xf32>, vector<6x6xf32>
  // STATIC: transpose {{.*}} to vector<2x3x3x2xf32>
  // STATIC: transfer_write {{.*}} {in_bounds = [false, true]} : vector<6x6xf32>, tensor<5x6xf32>
  // MASKED: vector.mask {{.*}} tensor<5x6xf32>, vector<8x12xf32>
  // MASKED: vector.mask {{.*}} vector<8x12xf32>, tensor<5x6xf32>
  func.func @there_and_back(%a: tensor<5x6xf32>, %packed: !packed, %out: tensor<5x6xf32>, %pad: f32) -> (!packed, tensor<5x6xf32>) {
    %p = linalg.pack %a padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, 2]
        into %packed : tensor<5x6xf32> -> !packed
    %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, 2] into %out : !packed -> tensor<5x6xf32>
    return %p, %u : !packed, tensor<5x6xf32>
  }

  transform.named_sequence @static(%root: !op) {
    %ops = transform.structured.match ops{["linalg.pack", "linalg.unpack"]} in %root : (!op) -> !op
    transform.structured.vectorize %ops : !op
    transform.yield
  }

  transform.named_sequence @masked(%root: !op) {
    %ops = transform.structured.match ops{["linalg.pack", "linalg.unpack"]} in %root : (!op) -> !op
    transform.structured.vectorize %ops vector_sizes [4, 4, 3, 2] : !op
    transform.yield
  }
}
