// Each kernel has one line that takes nearly all its time.
// REQUIRES: cc
// RUN: tinytile-interp bench --profile --time=200ms --function=product %s | FileCheck %s
// RUN: tinytile-interp bench --profile --time=200ms --function=product --schedule=cpu --threads=1 --json %s | FileCheck %s --check-prefix=JSON
// RUN: tinytile-interp bench --profile --time=200ms --function=angles --schedule=cpu --threads=1 %s | FileCheck %s --check-prefix=LANES
!t = tensor<192x192xf32>
func.func @product(%a: !t, %b: !t) -> !t {
  %sum = linalg.add ins(%a, %b : !t, !t) outs(%a : !t) -> !t
  %product = linalg.matmul ins(%sum, %b : !t, !t) outs(%b : !t) -> !t
  return %product : !t
}
func.func @angles(%a: !t) -> !t {
  %angles = math.asinh %a : !t
  return %angles : !t
}
// CHECK:      line ms share of peak op
// CHECK-NEXT: 9 {{.*}}% {{[0-9]+}}% linalg.matmul, {{[0-9]+}}% in scalar loops
// JSON: "profile":[{"line":9,"op":"linalg.matmul","share":{{[^}]*}}"share_of_peak":{{[0-9.e-]+}}}
// LANES: 13 {{.*}} math.asinh, with math.asinh lane by lane

// What is done on a product's accumulators counts for the product.
// RUN: tinytile-interp bench --profile --time=200ms --function=layer --schedule=cpu --threads=1 %s | FileCheck %s --check-prefix=FUSED
// FUSED:      line ms share of peak op
// FUSED-NEXT: [[@LINE+5]] {{.*}} linalg.matmul
func.func @layer(%a: !t, %b: !t) -> !t {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : !t
  %c = linalg.fill ins(%zero : f32) outs(%room : !t) -> !t
  %product = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
  %empty = tensor.empty() : !t
  %sum = linalg.add ins(%product, %a : !t, !t) outs(%empty : !t) -> !t
  return %sum : !t
}
