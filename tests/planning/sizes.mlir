// Sizes follow from the roles of the loops. With 16 registers of 32 bytes, a large product gets the classic tile of 6 rows by
// 16 lanes.
// RUN: mlir-opt %s --transform-interpreter --verify-diagnostics

func.func @product(%a: tensor<96x512xf32>, %b: tensor<512x256xf32>, %c: tensor<96x256xf32>) -> tensor<96x256xf32> {
  // expected-remark @below {{vector 6 : i64, 16 : i64, 1 : i64}}
  // expected-remark @below {{tile 24 : i64, 16 : i64, 0 : i64}}
  // expected-remark @below {{reduction 0 : i64, 0 : i64, 128 : i64}}
  %r = linalg.matmul ins(%a, %b : tensor<96x512xf32>, tensor<512x256xf32>) outs(%c : tensor<96x256xf32>) -> tensor<96x256xf32>
  return %r : tensor<96x256xf32>
}

!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %bytes = transform.param.constant 32 -> !n
    %registers = transform.param.constant 16 -> !n
    %across = transform.param.constant 2 -> !n
    %down = transform.param.constant 12 -> !n
    %lanes, %rows = transform.tinytile.fit_registers %op (%bytes, %registers, %across, %down) : (!op, !n, !n, !n, !n) -> (!n, !n)
    %vector = transform.tinytile.sizes_by_role %op lanes %lanes rows %rows : !op -> !n
    transform.debug.emit_param_as_remark %vector, "vector" at %op : !n, !op

    %points = transform.param.constant 384 -> !n
    %tile = transform.tinytile.sizes_by_role %op lanes %lanes rows %rows iterations %points : !op -> !n
    transform.debug.emit_param_as_remark %tile, "tile" at %op : !n, !op

    %depth = transform.param.constant 128 -> !n
    %reduction = transform.tinytile.reduction_sizes %op iterations %depth : !op -> !n
    transform.debug.emit_param_as_remark %reduction, "reduction" at %op : !n, !op
    transform.yield
  }
}
