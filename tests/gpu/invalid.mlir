// RUN: tinytile-interp opt --split-input-file --verify-diagnostics %s
func.func @axis() {
  // expected-error @below {{expected one of x, y, z, but found 'w'}}
  %id = gpu.thread_id w
  return
}
// -----
func.func @kind(%x: f32) {
  // expected-error @below {{'xor' cannot combine values of type f32}}
  %all = gpu.all_reduce xor %x {} : (f32) -> f32
  return
}
// -----
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel { gpu.return }
  }
  func.func @types(%n: index) {
    // expected-error @below {{argument 0 is index, but @m::@k needs f32}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}
// -----
gpu.module @m {
  // expected-error @below {{a workgroup buffer cannot be in #gpu.address_space<private>}}
  gpu.func @k() workgroup(%w: memref<4xf32, #gpu.address_space<private>>) kernel { gpu.return }
}
