// Oclgrind is a second opinion: it finds no race where the evaluator finds none, and one where the barriers are gone.
// REQUIRES: opencl, oclgrind
// RUN: tinytile-interp %S/../../examples/gpu_matmul.mlir -o %t.mlir
// RUN: tinytile-interp build --target=opencl -o %t.c %t.mlir
// RUN: cc -w -o %t.right %t.c %S/Inputs/call_matmul.c -lOpenCL -lm -pthread
// RUN: oclgrind --data-races %t.right 2>&1 | FileCheck %s --implicit-check-not=race --implicit-check-not=Invalid
// CHECK: 0 wrong results
// RUN: grep -v gpu.barrier %t.mlir > %t.racy.mlir
// RUN: tinytile-interp build --target=opencl -o %t.c %t.racy.mlir
// RUN: cc -w -o %t.racy %t.c %S/Inputs/call_matmul.c -lOpenCL -lm -pthread
// RUN: oclgrind --data-races --max-errors 1 %t.racy 2>&1 | FileCheck --check-prefix=RACY %s
// RACY: data race at local memory

// The stock schedule, for a kernel with a product and one with reductions that a block shares.
// RUN: tinytile-interp --schedule=gpu %S/Inputs/kernels.mlir -o %t.stock.mlir
// RUN: tinytile-interp build --target=opencl -o %t.c %t.stock.mlir
// RUN: cc -w -o %t.stock %t.c %S/Inputs/call_stock.c -lOpenCL -lm -pthread
// RUN: oclgrind --data-races %t.stock 2>&1 | FileCheck %s --implicit-check-not=race --implicit-check-not=Invalid
