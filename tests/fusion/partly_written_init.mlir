// Fusing the producer of a shared output would leave the half that the loop never writes uninitialized.
// RUN: not tinytile-interp --entry=__transform_main %s 2>&1 | FileCheck %s

!h = !transform.any_op
!t = tensor<8xi32>
!half = tensor<2xi32>

// CHECK: error: {{.*}}the slices leave out part of dimension 0
module attributes {transform.with_named_sequence} {
  func.func @kernel(%in: !t, %scratch: !t, %out: !t) -> (!t, !t) {
    %twice = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%in : !t) outs(%scratch : !t) {
    ^bb0(%x: i32, %unused: i32):
      %y = arith.addi %x, %x : i32
      linalg.yield %y : i32
    } -> !t
    %front = scf.forall (%i) = (0) to (4) step (2) shared_outs(%shared = %twice) -> (!t) {
      %tile = tensor.extract_slice %shared[%i] [2] [1] : !t to !half
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %tile into %shared[%i] [2] [1] : !half into !t
      }
    }
    return %front, %twice : !t, !t
  }

  transform.named_sequence @__transform_main(%root: !h) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!h) -> !h
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!h) -> !h
    %fused, %same = transform.structured.fuse_into_containing_op %op into %loop : (!h, !h) -> (!h, !h)
    transform.yield
  }
}
