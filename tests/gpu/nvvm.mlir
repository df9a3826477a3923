// A prepared kernel goes on through LLVM's own pipeline, down to PTX.
// REQUIRES: mlir-opt-22
// RUN: tinytile-interp %S/../../examples/gpu_matmul.mlir | tinytile-interp opt --mlir-opt=mlir-opt-22 --convert-linalg-to-loops \
// RUN:   --tinytile-prepare-kernels=shuffles=true --gpu-lower-to-nvvm-pipeline=cubin-format=isa | FileCheck %s
// CHECK: gpu.launch_func @matmul_kernel::@matmul_kernel
// CHECK: gpu.binary{{.*}}.shared {{.*}}bar.sync
