// RUN: tinytile-interp --schedule=all %S/first.mlir | grep -F '{filled}'
// RUN: mlir-opt --transform-interpreter=entry-point=all %S/first.mlir | grep -F '{filled}'
