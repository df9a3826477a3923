// Folds and canonicalizations of vector ops, each checked by value. The last five are ones that must not go further.
// RUN: tinytile-interp --check %s | FileCheck %s

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func @through_transpose_and_insert
  // CHECK-NEXT:  vector.extract %arg0[2] : f32
  func.func @through_transpose_and_insert(%row: vector<3xf32>, %m: vector<2x3xf32>) -> f32 {
    %a = vector.insert %row, %m[1] : vector<3xf32> into vector<2x3xf32>
    %t = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
    %r = vector.extract %t[2, 1] : f32 from vector<3x2xf32>
    return %r : f32
  }

  // CHECK-LABEL: func @constants
  // CHECK-NEXT:  arith.constant dense<[8, 6, 2]>
  func.func @constants() -> vector<3xi32> {
    %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
    %part = arith.constant dense<[7, 8]> : vector<2xi32>
    %a = vector.insert_strided_slice %part, %m {offsets = [1, 0], strides = [1]} : vector<2xi32> into vector<2x3xi32>
    %b = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>
    %flat = vector.shape_cast %b : vector<2x2xi32> to vector<4xi32>
    %r = vector.shuffle %flat, %flat [2, 7, 0] : vector<4xi32>, vector<4xi32>
    return %r : vector<3xi32>
  }

  // CHECK-LABEL: func @every_lane_inserted
  // CHECK-NEXT:  vector.from_elements %arg1, %arg0
  func.func @every_lane_inserted(%x: f32, %y: f32, %v: vector<2xf32>) -> vector<2xf32> {
    %a = vector.insert %x, %v[1] : f32 into vector<2xf32>
    %r = vector.insert %y, %a[0] : f32 into vector<2xf32>
    return %r : vector<2xf32>
  }

  // CHECK-LABEL: func @mask_bounds
  // CHECK-NEXT:  vector.constant_mask [2, 2] : vector<3x2xi1>
  func.func @mask_bounds() -> vector<3x2xi1> {
    %c3 = arith.constant 3 : index
    %m = vector.create_mask %c3, %c3 : vector<2x4xi1>
    %t = vector.transpose %m, [1, 0] : vector<2x4xi1> to vector<4x2xi1>
    %r = vector.extract_strided_slice %t {offsets = [1], sizes = [3], strides = [1]} : vector<4x2xi1> to vector<3x2xi1>
    return %r : vector<3x2xi1>
  }

  // CHECK-LABEL: func @read_after_write
  // CHECK-NEXT:  vector.transpose %arg0, [1, 0]
  func.func @read_after_write(%v: vector<2x3xf32>, %t: tensor<4x4xf32>, %pad: f32) -> vector<3x2xf32> {
    %c1 = arith.constant 1 : index
    %w = vector.transfer_write %v, %t[%c1, %c1] : vector<2x3xf32>, tensor<4x4xf32>
    %r = vector.transfer_read %w[%c1, %c1], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<4x4xf32>, vector<3x2xf32>
    return %r : vector<3x2xf32>
  }

  // CHECK-LABEL: func @nothing_reduced
  // CHECK-NEXT:  arith.mulf %arg1, %arg0
  func.func @nothing_reduced(%v: vector<2xf32>, %acc: vector<2xf32>) -> vector<2xf32> {
    %r = vector.multi_reduction <mul>, %v, %acc [] : vector<2xf32> to vector<2xf32>
    return %r : vector<2xf32>
  }

  // CHECK-LABEL: func @masked_lanes_keep_the_accumulator
  // CHECK:       arith.select %{{.*}}, %{{.*}}, %arg1
  func.func @masked_lanes_keep_the_accumulator(%v: vector<4x1xf32>, %acc: vector<4xf32>, %m: vector<4x1xi1>) -> vector<4xf32> {
    %r = vector.mask %m { vector.multi_reduction <add>, %v, %acc [1] : vector<4x1xf32> to vector<4xf32> } : vector<4x1xi1> -> vector<4xf32>
    return %r : vector<4xf32>
  }

  // CHECK-LABEL: func @masked_copy
  // CHECK:       vector.transfer_write
  func.func @masked_copy(%a: tensor<4xf32>, %b: tensor<4xf32>, %m: vector<4xi1>, %pad: f32) -> tensor<4xf32> {
    %c0 = arith.constant 0 : index
    %v = vector.transfer_read %a[%c0], %pad : tensor<4xf32>, vector<4xf32>
    %r = vector.transfer_write %v, %b[%c0], %m : vector<4xf32>, tensor<4xf32>
    return %r : tensor<4xf32>
  }

  // CHECK-LABEL: func @repeats_elsewhere
  // CHECK:       vector.shape_cast
  func.func @repeats_elsewhere(%v: vector<2x1xf32>) -> vector<2x2x2xf32> {
    %wide = vector.broadcast %v : vector<2x1xf32> to vector<2x4xf32>
    %r = vector.shape_cast %wide : vector<2x4xf32> to vector<2x2x2xf32>
    return %r : vector<2x2x2xf32>
  }

  // CHECK-LABEL: func @slice_starts_before_insert
  // CHECK:       vector.insert_strided_slice
  func.func @slice_starts_before_insert(%part: vector<2xf32>, %v: vector<6xf32>) -> vector<3xf32> {
    %a = vector.insert_strided_slice %part, %v {offsets = [0], strides = [1]} : vector<2xf32> into vector<6xf32>
    %b = vector.insert_strided_slice %part, %a {offsets = [2], strides = [1]} : vector<2xf32> into vector<6xf32>
    %r = vector.extract_strided_slice %b {offsets = [1], sizes = [3], strides = [1]} : vector<6xf32> to vector<3xf32>
    return %r : vector<3xf32>
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } : !op
    transform.yield
  }
}
