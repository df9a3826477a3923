// Transfers keep their values through each lowering, also at the edge of a memref and under a mask.
// RUN: tinytile-interp --entry=plain --check %s | FileCheck %s --check-prefix=PLAIN
// RUN: tinytile-interp --entry=loops --check %s | FileCheck %s --check-prefix=LOOPS
// RUN: tinytile-interp --entry=unrolled --check %s | FileCheck %s --check-prefix=UNROLLED
// RUN: tinytile-interp --entry=copy --check %s | FileCheck %s --check-prefix=COPY
// RUN: tinytile-interp --entry=slow --check %s | FileCheck %s --check-prefix=SLOW

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // PLAIN-LABEL: func @permuted
  // PLAIN:       vector.load {{.*}} vector<3x2xf32>
  // PLAIN:       vector.transpose {{.*}} to vector<2x4x3xf32>
  // LOOPS-LABEL: func @permuted
  // LOOPS:       memref.load %arg0
  func.func @permuted(%a: memref<4x5xf32>, %pad: f32) -> vector<2x4x3xf32> {
    %c1 = arith.constant 1 : index
    %r = vector.transfer_read %a[%c1, %c1], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(i, j) -> (j, 0, i)>}
        : memref<4x5xf32>, vector<2x4x3xf32>
    return %r : vector<2x4x3xf32>
  }

  // PLAIN-LABEL: func @column
  // PLAIN:       transfer_write {{.*}} : vector<3x1xf32>, memref<4x5xf32>
  func.func @column(%a: memref<4x5xf32>, %v: vector<3xf32>, %m: vector<3xi1>) {
    %c1 = arith.constant 1 : index
    vector.transfer_write %v, %a[%c1, %c1], %m {permutation_map = affine_map<(i, j) -> (i)>} : vector<3xf32>, memref<4x5xf32>
    return
  }

  // LOOPS-LABEL:      func @over_the_edge
  // LOOPS:            scf.for
  // LOOPS:            scf.if
  // LOOPS:            transfer_read {{.*}} vector<4xf32>
  // UNROLLED-LABEL:   func @over_the_edge
  // UNROLLED-COUNT-3: transfer_read {{.*}} vector<4xf32>
  // UNROLLED-NOT:     scf.for
  // COPY-LABEL:       func @over_the_edge
  // COPY:             linalg.fill
  // COPY:             transfer_read {{.*}} {in_bounds = [true, true]}
  // COPY:             transfer_write {{.*}} {in_bounds = [true, true]}
  // COPY:             memref.copy
  // SLOW-LABEL:       func @over_the_edge
  // SLOW-COUNT-2:     vector.type_cast
  func.func @over_the_edge(%a: memref<5x6xf32>, %b: memref<5x6xf32>, %pad: f32) {
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %v = vector.transfer_read %a[%c3, %c3], %pad : memref<5x6xf32>, vector<3x4xf32>
    vector.transfer_write %v, %b[%c1, %c3] : vector<3x4xf32>, memref<5x6xf32>
    return
  }

  // UNROLLED-LABEL: func @masked(
  // LOOPS-LABEL: func @masked(
  // LOOPS:       memref.alloca() : memref<vector<2x3xi1>>
  func.func @masked(%a: memref<5x6xf32>, %m: vector<2x3xi1>, %pad: f32) {
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %v = vector.transfer_read %a[%c3, %c3], %pad, %m : memref<5x6xf32>, vector<2x3xf32>
    vector.transfer_write %v, %a[%c1, %c1], %m : vector<2x3xf32>, memref<5x6xf32>
    return
  }

  // A mask is in the order of the memref's dimensions, which here is not that of the vector's rows.
  // LOOPS-LABEL: func @masked_and_permuted
  // LOOPS:       vector.transpose %arg1, [1, 0] : vector<3x2xi1> to vector<2x3xi1>
  // LOOPS:       memref.load %arg0
  func.func @masked_and_permuted(%a: memref<5x6xf32>, %m: vector<3x2xi1>, %pad: f32) -> vector<2x3xf32> {
    %c1 = arith.constant 1 : index
    %r = vector.transfer_read %a[%c1, %c1], %pad, %m {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<5x6xf32>, vector<2x3xf32>
    return %r : vector<2x3xf32>
  }

  transform.named_sequence @plain(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.transfer_permutation_patterns
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 2
    } : !op
    transform.yield
  }

  transform.named_sequence @loops(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.transfer_to_scf
    } : !op
    transform.yield
  }

  transform.named_sequence @unrolled(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.transfer_to_scf full_unroll = true
    } : !op
    transform.yield
  }

  transform.named_sequence @copy(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial
    } : !op
    transform.yield
  }

  transform.named_sequence @slow(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
    } : !op
    transform.yield
  }
}
