// A named target describes the same machine on every host, and --threads gives its cores.
// RUN: tinytile-interp --target=sse2 %s 2>&1 | FileCheck %s -DBYTES=16 -DREGISTERS=16 -DCORES=8
// RUN: tinytile-interp --target=avx2 --threads=3 %s 2>&1 | FileCheck %s -DBYTES=32 -DREGISTERS=16 -DCORES=3
// RUN: tinytile-interp --target=avx512 %s 2>&1 | FileCheck %s -DBYTES=64 -DREGISTERS=32 -DCORES=8
// RUN: tinytile-interp --target=neon --threads=1 %s 2>&1 | FileCheck %s -DBYTES=16 -DREGISTERS=32 -DCORES=1
// RUN: tinytile-interp opt --target=avx512 --transform-interpreter %s 2>&1 | FileCheck %s -DBYTES=64 -DREGISTERS=32 -DCORES=8
// CHECK: remark: bytes [[BYTES]] : i64
// CHECK: remark: registers [[REGISTERS]] : i64
// CHECK: remark: cores [[CORES]] : i64

// RUN: tinytile-interp --target=avx512 --emit=c %s | FileCheck %s --check-prefix=C
// C: Compile with {{.*}} -fno-strict-aliasing {{.*}} -march=skylake-avx512
// C: typedef f32 f32x16

// RUN: not tinytile-interp --target=avx %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no target "avx"; there are: host, sse2, avx2, avx512, neon
!n = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  func.func @twice(%x: vector<32xf32>) -> vector<32xf32> {
    %y = arith.addf %x, %x : vector<32xf32>
    return %y : vector<32xf32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %bytes, %registers, %l1, %l2, %l3, %cores = transform.tinytile.machine : !n, !n, !n, !n, !n, !n
    transform.debug.emit_param_as_remark %bytes, "bytes" : !n
    transform.debug.emit_param_as_remark %registers, "registers" : !n
    transform.debug.emit_param_as_remark %cores, "cores" : !n
    transform.yield
  }
}
