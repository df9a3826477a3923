!op = !transform.any_op
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  // Converts to a channels-last layout the convolutions whose output channels can fill a vector, along with
  // the layers that follow them.
  transform.named_sequence @choose_layouts(%scope: !op {transform.readonly}) {
    %convolutions = transform.collect_matching @wide_convolution in %scope : (!op) -> !op
    transform.tinytile.channels_last %convolutions : !op
    transform.yield
  }

  transform.named_sequence private @wide_convolution(%op: !op {transform.readonly}) -> !op {
    %filters = transform.tinytile.query %op ["filters"] : !op -> !n
    %least = transform.param.constant 8 -> !n
    transform.match.param.cmpi ge %filters, %least : !n
    transform.yield %op : !op
  }

  // Removes the reshapes, transposes and broadcasts between compute ops, so that those can be fused.
  transform.named_sequence @connect_layers(%scope: !op {transform.readonly}) {
    // Shorter runs would leave vectors partly empty.
    %least_run = transform.param.constant 32 -> !n
    transform.tinytile.dissolve_reshapes %scope least_run %least_run : !op, !n
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.tinytile.fold_moves %ops : !op
    transform.yield
  }

  // Hoists from the inner loops the work that is needed only once per input element: conversions in products of
  // more than %few rows, costly functions, and gathering. What depends on constants alone is then done at build time.
  transform.named_sequence @prepare_operands(%scope: !op {transform.readonly}, %few: !n {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.foreach %ops : !op {
    ^bb0(%op: !op):
      %product, %reuse, %contiguous = transform.tinytile.query %op ["product", "reuse", "contiguous"] : !op -> !n, !n, !n
      // Constant bytes cost nothing to group, so that pays even for a few rows.
      %byte_dot, %constant = transform.tinytile.query %op ["byte_dot", "shared_constant"] : !op -> !n, !n
      transform.tinytile.if %product and (%reuse > %few or not(%contiguous) or %byte_dot and %constant) {
        transform.include @convert_factors failures(propagate) (%op) : (!op) -> ()
      }
    }
    %often = transform.param.constant 16 -> !n
    %repeating = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.tinytile.hoist_invariants %repeating least_repeats %often : !op, !n
    %gathering = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.tinytile.align_inputs %gathering least_reads %often : !op, !n
    // A type of twice the width is worth its bytes. Quantized weights stay as small as they are.
    %growth = transform.param.constant 2 -> !n
    %all = transform.structured.match interface{LinalgOp} in %scope : (!op) -> !op
    transform.tinytile.fold_constants %all most_growth %growth : !op, !n
    transform.include @cleanup failures(propagate) (%scope) : (!op) -> ()
    transform.yield
  }

  // Gives the inputs of a product the types that the fastest multiplication of this machine takes.
  transform.named_sequence private @convert_factors(%op: !op {transform.consumed}) {
    %byte_dot, %pairable, %columns = transform.tinytile.query %op ["byte_dot", "pairable", "lanes"] : !op -> !n, !n, !n
    // Quads may need a sum of each row, which only many columns repay.
    transform.tinytile.if %byte_dot and %columns >= 64 {
      transform.tinytile.quad_products %op : !op
    } else {
      transform.tinytile.if %pairable {
        transform.tinytile.pair_products %op : !op
      } else {
        transform.tinytile.widen_inputs %op : !op
      }
    }
    transform.yield
  }

  // Makes the producer of each tensor.pad write directly into the padded tensor. A pad of dynamic size stays a copy.
  transform.named_sequence @pad_in_place(%scope: !op {transform.readonly}) {
    %pads = transform.structured.match ops{["tensor.pad"]} in %scope : (!op) -> !op
    transform.sequence %pads : !op failures(suppress) {
    ^bb0(%all: !op):
      transform.tinytile.pad_in_place %all : !op
    }
    transform.yield
  }
}
