// RUN: tinytile-interp --schedule=all %S/first.mlir | grep -F '{filled}'
