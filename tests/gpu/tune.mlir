// The tuner times the stock schedule's candidates on the device, and holds each to the unscheduled results.
// REQUIRES: opencl
// RUN: tinytile-interp tune --schedule=gpu --target=opencl --retune --trials=2 --time=1ms -o %t %s 2>&1 | FileCheck %s 
// CHECK: block_threads=
// CHECK: 2 of {{[0-9]+}} schedules tried: 0 failed
// RUN: tinytile-interp --schedule=%t %s | FileCheck --check-prefix=TUNED %s
// TUNED: gpu.launch
func.func @rows(%x: tensor<16x200xf32>, %sums: tensor<16xf32>) -> tensor<16xf32> {
  %r = linalg.reduce { arith.addf } ins(%x : tensor<16x200xf32>) outs(%sums : tensor<16xf32>) dimensions = [1]
  return %r : tensor<16xf32>
}
