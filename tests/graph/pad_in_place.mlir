// What is padded is computed inside its borders, even if it has another use. An argument is copied one tile at a time.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK-LABEL: func @computed(
// CHECK:       bufferization.alloc_tensor() : tensor<8x8xf32>
// CHECK-COUNT-3: linalg.fill
// CHECK:       %[[INSIDE:.*]] = tensor.extract_slice %{{.*}}[1, 0] [5, 7] [1, 1]
// CHECK:       linalg.abs {{.*}} outs(%[[INSIDE]]
// CHECK-NOT:   linalg.copy
func.func @computed(%x: tensor<5x7xf32>) -> (tensor<8x8xf32>, tensor<5x7xf32>) {
  %value = arith.constant -1.5 : f32
  %e = tensor.empty() : tensor<5x7xf32>
  %y = linalg.abs ins(%x : tensor<5x7xf32>) outs(%e : tensor<5x7xf32>) -> tensor<5x7xf32>
  %padded = tensor.pad %y low[1, 0] high[2, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %value : f32
  } : tensor<5x7xf32> to tensor<8x8xf32>
  return %padded, %y : tensor<8x8xf32>, tensor<5x7xf32>
}

// CHECK-LABEL: func @given(
// CHECK:       scf.forall
// CHECK:       bufferization.alloc_tensor() : tensor<3x9xf32>
// CHECK:       linalg.copy {{.*}} -> tensor<3x7xf32>
func.func @given(%x: tensor<9x7xf32>, %out: tensor<9x9xf32>) -> tensor<9x9xf32> {
  %value = arith.constant -1.5 : f32
  %padded = tensor.pad %x low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %value : f32
  } : tensor<9x7xf32> to tensor<9x10xf32>
  %r = scf.forall (%i) = (0) to (9) step (3) shared_outs(%o = %out) -> tensor<9x9xf32> {
    %tile = tensor.extract_slice %padded[%i, 0] [3, 9] [1, 1] : tensor<9x10xf32> to tensor<3x9xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %o[%i, 0] [3, 9] [1, 1] : tensor<3x9xf32> into tensor<9x9xf32>
    }
  }
  return %r : tensor<9x9xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %computed, %given = transform.split_handle %functions : (!op) -> (!op, !op)
    %pad = transform.structured.match ops{["tensor.pad"]} in %computed : (!op) -> !op
    transform.tinytile.pad_in_place %pad : !op
    transform.include @pad_in_place failures(propagate) (%given) : (!op) -> ()
    transform.yield
  }
}
