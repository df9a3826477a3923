// convert-vector-to-scf prints a vector element by element, with the same text as before.
// RUN: mlir-opt %s --convert-vector-to-scf -o %t && FileCheck %s --check-prefix=IR < %t
// RUN: tinytile-interp run --engine=eval %s | FileCheck %s
// RUN: tinytile-interp run --engine=eval %t | FileCheck %s

// IR-COUNT-2: scf.for
// IR:         vector.print %{{.*}} : i8 punctuation <no_punctuation>
// CHECK:      ( ( 1, -2, 3 ), ( 4, 5, -6 ) )
func.func @main() {
  %v = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : vector<2x3xi4>
  vector.print %v : vector<2x3xi4>
  return
}
