// The CUDA compiles and links. That needs no GPU.
// REQUIRES: cc, nvcc, nm
// RUN: tinytile-interp build --target=cuda --schedule=gpu -o %t.so %S/Inputs/kernels.mlir
// RUN: nm -D %t.so | FileCheck --check-prefix=STOCK %s
// STOCK: T dense
// RUN: tinytile-interp build --target=cuda -o %t.o %S/Inputs/together.mlir
// RUN: nm %t.o | FileCheck --check-prefix=OBJECT %s
// OBJECT-DAG: T together
// OBJECT-DAG: U cudaLaunchKernel
// RUN: tinytile-interp --emit=cuda %S/Inputs/ops.mlir -o %t.cu
// RUN: nvcc -w -ptx %t.cu -o - | FileCheck --check-prefix=PTX %s
// PTX: .entry {{.*}}tt_kernel_0
// PTX: atom.{{.*}}cas.b32
// RUN: tinytile-interp --schedule=gpu --emit=cuda %S/Inputs/math.mlir -o %t.cu
// RUN: nvcc -w -ptx %t.cu -o - | FileCheck --check-prefix=MATH %s
// MATH: popc.b
