// `ops`, `schedules` and `version` describe the product from its own definitions.
// RUN: tinytile-interp ops | FileCheck %s --check-prefix=ALL
// ALL:      Transform ops:
// ALL:        transform.apply_cse {{[A-Z].*\.$}}
// ALL:      Pattern sets:
// ALL:      Passes:
// ALL:        --transform-interpreter Runs a named sequence
// ALL:      The linalg dialect:

// RUN: tinytile-interp ops tile_using_for | FileCheck %s --check-prefix=ONE
// ONE:      {{^}}transform.structured.tile_using_for{{$}}
// ONE:      Example:
// ONE-NEXT:   func.func @matmul(
// ONE:        transform.structured.tile_using_for %matmul tile_sizes [
// ONE:      operand target an op handle; consumed
// ONE:      Format:

// RUN: tinytile-interp ops --example loop.coalesce | tinytile-interp --check --strict - | grep -F floordiv
// RUN: not tinytile-interp ops --example tile_using 2>&1 | grep -F '2 ops fit "tile_using"'
// RUN: not tinytile-interp ops --example linalg.matmul 2>&1 | grep -F "linalg.matmul has no example to run"
// RUN: not tinytile-interp ops --example 2>&1 | grep -F "needs the name of an op"
// RUN: tinytile-interp ops --canonicalize | grep -F "option    max-iterations"
// RUN: tinytile-interp ops cf | FileCheck %s --check-prefix=DIALECT --implicit-check-not=scf.
// DIALECT: cf.br
// RUN: not tinytile-interp ops tile_usng_for 2>&1 | grep -F "did you mean tile_using_for?"

// RUN: tinytile-interp schedules -L %s | FileCheck %s --check-prefix=LIST --implicit-check-not=@helper
// LIST:      describe.mlir:
// LIST-NEXT:   @mine(%op: op consumed, %size: param) -> op
// LIST-NEXT:     Does a thing.
// LIST:      @cpu(
// RUN: tinytile-interp schedules -L %s @mine | FileCheck %s --check-prefix=PRINT --implicit-check-not=@unused
// PRINT:      !h = !transform.any_op
// PRINT-NEXT: module attributes
// PRINT-NEXT:   // Does a thing.
// PRINT:        "}"
// PRINT:        private @helper
// RUN: not tinytile-interp schedules cpuu 2>&1 | grep -F "did you mean cpu?"

// RUN: tinytile-interp --version | FileCheck %s --check-prefix=VERSION
// RUN: mlir-opt --version | FileCheck %s --check-prefix=VERSION
// RUN: not tinytile-interp verison 2>&1 | grep -F "did you mean version?"
// VERSION: tinytile-interp {{.+}}
// VERSION: built with: go
!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Does a thing.
  transform.named_sequence @mine(%op: !h {transform.consumed}, %size: !transform.param<i64> {transform.readonly}) -> !h {
    transform.annotate %op "}" : !h // }
    transform.include @helper failures(propagate) () : () -> ()
    transform.yield %op : !h
  }
  transform.named_sequence private @helper() {
    transform.yield
  }
  transform.named_sequence private @unused() {
    transform.yield
  }
}
