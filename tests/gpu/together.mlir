// Shuffles and reductions give the same values as written, and once they are expanded for either kind of device.
// DEFINE: %{input} = %S/Inputs/together.mlir
// RUN: tinytile-interp run --engine=eval %{input} | FileCheck %{input}
// RUN: tinytile-interp opt --tinytile-prepare-kernels %{input} -o %t.memory
// RUN: FileCheck --check-prefix=MEMORY %s --implicit-check-not=gpu.shuffle --implicit-check-not=_reduce < %t.memory
// MEMORY: gpu.func @together_kernel(%arg0: memref<8x40xi32>) workgroup(
// RUN: tinytile-interp run --engine=eval %t.memory | FileCheck %{input}
// RUN: tinytile-interp opt --tinytile-prepare-kernels=shuffles=true %{input} -o %t.lanes
// RUN: FileCheck --check-prefix=LANES %s --implicit-check-not=_reduce < %t.lanes
// LANES: gpu.shuffle idx
// RUN: tinytile-interp run --engine=eval %t.lanes | FileCheck %{input}
