// Each conversion takes its own dialect, and casts stand between what is converted and what is not. Any order ends the same.
// RUN: tinytile-interp opt %s --convert-arith-to-llvm | FileCheck %s --check-prefix=ARITH
// RUN: tinytile-interp opt %s --convert-scf-to-cf | FileCheck %s --check-prefix=CF
// RUN: tinytile-interp opt %s --convert-scf-to-cf --convert-cf-to-llvm --convert-arith-to-llvm --convert-index-to-llvm \
// RUN:   --convert-ub-to-llvm --convert-math-to-llvm --convert-vector-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm \
// RUN:   --reconcile-unrealized-casts | FileCheck %s --check-prefix=ALL --implicit-check-not=builtin.
// RUN: tinytile-interp opt %s --convert-func-to-llvm --finalize-memref-to-llvm --convert-vector-to-llvm --convert-math-to-llvm \
// RUN:   --convert-ub-to-llvm --convert-index-to-llvm --convert-scf-to-cf --convert-arith-to-llvm --convert-cf-to-llvm \
// RUN:   --reconcile-unrealized-casts | FileCheck %s --check-prefix=ALL --implicit-check-not=builtin.
// RUN: tinytile-interp opt %s --convert-scf-to-cf --convert-to-llvm | FileCheck %s --check-prefix=ALL --implicit-check-not=builtin.
// RUN: tinytile-interp opt %s --test-lower-to-llvm | FileCheck %s --check-prefix=ALL --implicit-check-not=builtin.
// RUN: tinytile-interp opt %s --convert-index-to-llvm=index-bitwidth=32 | FileCheck %s --check-prefix=NARROW

// ARITH:      %[[N:.*]] = builtin.unrealized_conversion_cast %arg1 : index to i64
// ARITH:      %[[TWICE:.*]] = llvm.add %[[N]], %[[N]] overflow<nsw> : i64
// ARITH-NEXT: %[[END:.*]] = builtin.unrealized_conversion_cast %[[TWICE]] : i64 to index
// ARITH:      scf.for %{{.*}} to %[[END]]
// ARITH:      llvm.fadd %{{.*}} {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32

// CF:      cf.br ^bb1(
// CF-NEXT: ^bb1(%[[I:.*]]: index, %[[SUM:.*]]: f32):
// CF-NEXT:   %[[MORE:.*]] = arith.cmpi slt, %[[I]],
// CF-NEXT:   cf.cond_br %[[MORE]], ^bb2, ^bb3
// CF:      ^bb3:
// CF-NEXT:   return %[[SUM]]

// ALL:      llvm.func @sum(%arg0: !llvm.ptr, %[[DATA:.*]]: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64) -> f32
// ALL:      ^bb1(%{{.*}}: i64, %[[SUM:.*]]: f32):
// ALL:        llvm.load %{{.*}} {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
// ALL:        llvm.intr.sqrt
// ALL:        llvm.intr.vector.reduce.fmax(
// ALL:        llvm.return %[[SUM]] : f32

// NARROW: llvm.mlir.constant(4 : index) : i32
func.func @sum(%buffer: memref<?xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = index.constant 4
  %any = ub.poison : f32
  %end = arith.addi %n, %n overflow<nsw> : index
  %total = scf.for %i = %c0 to %end step %c4 iter_args(%sum = %any) -> f32 {
    %row = vector.load %buffer[%i] : memref<?xf32>, vector<4xf32>
    %roots = math.sqrt %row : vector<4xf32>
    %most = vector.reduction <maxnumf>, %roots : vector<4xf32> into f32
    %next = arith.addf %sum, %most fastmath<reassoc,nnan> : f32
    scf.yield %next : f32
  }
  return %total : f32
}
