// Kernels run on an OpenCL device, and give what the evaluator does.
// REQUIRES: opencl
// RUN: tinytile-interp run --target=opencl %S/Inputs/together.mlir | FileCheck %S/Inputs/together.mlir
// RUN: tinytile-interp --check --target=opencl %S/../../examples/gpu_matmul.mlir 2>&1 | FileCheck --check-prefix=EXAMPLE %s
// EXAMPLE: checked: @matmul {{.*}} by the evaluator and on the opencl device
// RUN: tinytile-interp --schedule=gpu --check --target=opencl %S/Inputs/kernels.mlir 2>&1 \
// RUN:   | FileCheck --check-prefix=STOCK %s --implicit-check-not=warning
// STOCK-COUNT-5: checked: {{.*}} on the opencl device
// RUN: tinytile-interp run --target=opencl %S/Inputs/ops.mlir | FileCheck %S/Inputs/ops.mlir
// RUN: tinytile-interp run --engine=eval %S/Inputs/ops.mlir | FileCheck %S/Inputs/ops.mlir

// A kernel that is outlined already, with workgroup memory among its arguments, runs too.
// RUN: tinytile-interp --check --target=opencl %S/staged.mlir 2>&1 | FileCheck --check-prefix=STAGED %s
// STAGED: checked: @product {{.*}} on the opencl device

// RUN: tinytile-interp bench --target=opencl --time=1ms --json %S/../../examples/gpu_matmul.mlir | FileCheck --check-prefix=BENCH %s
// BENCH: "device":"opencl",{{.*}}"flops":589824,"gflops":
// BENCH-NOT: peak

// RUN: tinytile-interp --schedule=gpu --check --target=opencl %S/Inputs/math.mlir 2>&1 | FileCheck --check-prefix=MATH %s
// MATH-COUNT-2: checked: {{.*}} on the opencl device
