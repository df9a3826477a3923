// The dialect's ops that are not built in are still carried along in generic form.
// RUN: tinytile-interp opt %s | FileCheck %s
// CHECK: "gpu.set_default_device"(%arg0) : (i32) -> ()
func.func @choose(%device: i32) {
  "gpu.set_default_device"(%device) : (i32) -> ()
  return
}
