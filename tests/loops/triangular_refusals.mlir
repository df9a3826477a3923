// What cannot be done to a triangular nest is refused, with its one cause.
// RUN: not tinytile-interp --entry=jam %s 2>&1 | FileCheck %s --check-prefix=JAM
// RUN: not tinytile-interp --entry=coalesce %s 2>&1 | FileCheck %s --check-prefix=COALESCE
// RUN: not tinytile-interp --entry=pack %s 2>&1 | FileCheck %s --check-prefix=PACK

// JAM:      error: {{.*}}would overtake the affine.{{.*}}, and both access element
// COALESCE: error: the affine.for on line {{[0-9]+}} has a bound that is no symbol
// PACK:     error: {{.*}}an affine.for whose bounds are computed by a map
func.func @wave(%a: memref<12x12xi32>) {
  affine.for %k = 0 to 4 {
    affine.for %i = 0 to affine_map<(k) -> (k + 1)>(%k) {
      affine.for %j = 0 to 4 {
        %x = affine.load %a[%i, %j + 1] : memref<12x12xi32>
        affine.store %x, %a[%i + 1, %j] : memref<12x12xi32>
      }
    } {middle}
  }
  return
}

func.func @rows(%a: memref<4x8xf32>, %b: memref<8xf32>) {
  affine.for %k = 0 to 4 {
    affine.for %i = 0 to affine_map<(k) -> (k + 1)>(%k) {
      %row = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
      linalg.copy ins(%row : memref<8xf32, strided<[1], offset: ?>>) outs(%b : memref<8xf32>)
    }
  } {outer}
  return
}

!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @jam(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {middle} in %root : (!h) -> !h
    transform.loop.unroll_and_jam %op {factor = 2} : !h
    transform.yield
  }

  transform.named_sequence @coalesce(%root: !h {transform.readonly}) {
    %op = transform.structured.match attributes {middle} in %root : (!h) -> !h
    %merged = transform.loop.coalesce %op : (!h) -> !h
    transform.yield
  }

  transform.named_sequence @pack(%root: !h {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.copy"]} in %root : (!h) -> !h
    %loop = transform.structured.match attributes {outer} in %root : (!h) -> !h
    %made:3 = transform.tinytile.pack_operand %op[0] at %loop : (!h, !h) -> (!h, !h, !h)
    transform.yield
  }
}
