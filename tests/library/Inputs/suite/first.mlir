// RUN: tinytile-interp --schedule=all %s | grep -F '{filled}'
func.func @clear(%a: memref<8xf32>, %zero: f32) {
  linalg.fill ins(%zero : f32) outs(%a : memref<8xf32>)
  return
}
