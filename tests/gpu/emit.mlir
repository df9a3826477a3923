// One kernel in both languages. Neither needs a toolkit to be printed.
// RUN: tinytile-interp --emit=opencl %S/../../examples/gpu_matmul.mlir | FileCheck --check-prefix=OPENCL %s
// OPENCL: __kernel void __attribute__((reqd_work_group_size(8, 8, 1))) tt_kernel_0(
// OPENCL: __local i8 m{{[0-9]+}}[2048]
// OPENCL: get_group_id(1)
// OPENCL: barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
// OPENCL: tt_launch(0, {{.*}}(i64[]){3, 2, 1, 8, 8, 1}
// RUN: tinytile-interp --emit=cuda %S/../../examples/gpu_matmul.mlir | FileCheck --check-prefix=CUDA %s
// CUDA: __global__ void __launch_bounds__(64) tt_kernel_0(
// CUDA: __shared__ i8 m{{[0-9]+}}[2048]
// CUDA: blockIdx.y
// CUDA: __syncthreads();
// CUDA: tt_launch(0, {{.*}}(i64[]){3, 2, 1, 8, 8, 1}
// RUN: tinytile-interp --emit=cuda %S/Inputs/together.mlir | FileCheck --check-prefix=SHUFFLE %s
// SHUFFLE: = __shfl_sync(

// A function has the signature that it has on the CPU.
// RUN: tinytile-interp build --schedule=finish -o %t.cpu.c %S/Inputs/kernels.mlir
// RUN: tinytile-interp build --schedule=gpu --target=opencl -o %t.opencl.c %S/Inputs/kernels.mlir
// RUN: tinytile-interp build --schedule=gpu --target=cuda -o %t.cuda.cu %S/Inputs/kernels.mlir
// RUN: diff %t.cpu.h %t.opencl.h
// RUN: diff %t.cpu.h %t.cuda.h
// RUN: tinytile-interp build --target=opencl -o %t.example.c %S/../../examples/gpu_matmul.mlir
// RUN: FileCheck --check-prefix=HEADER %s < %t.example.h
// HEADER: void matmul(const float* arg0, const float* arg1, float* arg2);

// RUN: tinytile-interp --schedule=finish --emit=opencl %S/Inputs/kernels.mlir 2>&1 | FileCheck --check-prefix=HOST %s
// HOST: warning: there is no kernel for opencl, so all the code runs on the host
// RUN: not tinytile-interp --emit=cuda --target=opencl %S/Inputs/kernels.mlir 2>&1 | FileCheck --check-prefix=BOTH %s
// BOTH: --emit=cuda cannot go with --target=opencl
