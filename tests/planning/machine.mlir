// The figures of the machine differ from host to host, but come in their documented order, and the stock register tile is made
// from them.
// RUN: tinytile-interp --check %s 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK:       linalg.matmul {bytes = {{16|32|64}} : i64, cores = {{[1-9][0-9]*}} : i64, registers = {{16|32}} : i64}
func.func @product(%a: tensor<24x2xf32>, %b: tensor<2x128xf32>, %c: tensor<24x128xf32>) -> tensor<24x128xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<24x2xf32>, tensor<2x128xf32>) outs(%c : tensor<24x128xf32>) -> tensor<24x128xf32>
  return %r : tensor<24x128xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    transform.annotate %op "bytes" = %bytes : !op, !n
    transform.annotate %op "registers" = %registers : !op, !n
    transform.annotate %op "cores" = %cores : !op, !n
    transform.match.param.cmpi lt %bytes, %l1 : !n
    transform.match.param.cmpi lt %l1, %l2 : !n

    // The tile is whole vectors wide, and its accumulators leave room for the operands.
    %lanes, %rows = transform.include @register_shape failures(propagate) (%op) : (!op) -> (!n, !n)
    %rounded = transform.tinytile.param.min affine_map<()[lanes, bytes] -> (((lanes * 4) ceildiv bytes) * (bytes floordiv 4))>(
        %lanes, %bytes) : !n
    transform.match.param.cmpi eq %rounded, %lanes : !n
    %used = transform.tinytile.param.min affine_map<()[lanes, rows, bytes] -> ((lanes * rows * 4) floordiv bytes)>(
        %lanes, %rows, %bytes) : !n
    transform.match.param.cmpi lt %used, %registers : !n
    transform.yield
  }
}
