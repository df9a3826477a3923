// The stock schedule makes one kernel of each group of fused ops, and none of them races.
// RUN: tinytile-interp --schedule=gpu --check --engine=eval %S/Inputs/kernels.mlir 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK-COUNT-5: checked:

// Inputs go through workgroup memory, and the results stay in private memory for the whole reduction.
// CHECK-LABEL: func @dense
// CHECK-DAG:   memref.alloc() : memref<64x13xf32, #gpu.address_space<workgroup>>
// CHECK:       gpu.launch
// CHECK:         linalg.fill
// CHECK:         memref.alloca() : memref<4x4xf32, #gpu.address_space<private>>
// CHECK:         scf.for %{{.*}} = %c0 to %c37
// CHECK:           gpu.barrier
// CHECK:           linalg.matmul {{.*}}workgroup{{.*}} outs({{.*}}private
// CHECK:         linalg.abs
// CHECK-NOT:   gpu.launch

// CHECK-LABEL: func @softmax
// CHECK:       gpu.launch blocks({{.*}}) in (%{{.*}} = %c3,
// CHECK:         gpu.all_reduce maxnumf
// CHECK:         gpu.all_reduce add
// CHECK-NOT:   gpu.launch

// CHECK-LABEL: func @long_softmax
// CHECK:       memref.alloc() : memref<72000xi8>
// CHECK:       gpu.launch

// The knobs change the blocks, and not the results.
// RUN: tinytile-interp --schedule=gpu --set=block_threads=64 --set=block_rows=16 --set=thread_columns=2 --set=staged_terms=8 \
// RUN:   --check --engine=eval %S/Inputs/kernels.mlir 2>&1 | FileCheck --check-prefix=KNOBS %s --implicit-check-not=warning
// KNOBS-COUNT-5: checked:
// KNOBS: gpu.launch blocks({{.*}}) in (%{{.*}} = %c10, {{.*}} threads({{.*}}) in (%{{.*}} = %c64,
// KNOBS: memref<4x2xf32, #gpu.address_space<private>>
