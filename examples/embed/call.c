// Calls the kernel of dense.mlir through the header that `build` writes.
#include <stdio.h>

#include "libdense.h"

int main(void) {
  enum { batch = 2 };
  const float x[batch][3] = {{1, 2, 3}, {-1, 0, 1}};
  const float w[3][4] = {{1, 0, 0, -1}, {0, 1, 0, -1}, {0, 0, 1, -1}};
  const float b[4] = {0.5f, 0.5f, 0.5f, 0.5f};
  float y[batch][4];
  dense(&x[0][0], &w[0][0], b, &y[0][0], batch);
  for (int row = 0; row < batch; row++) printf("%g %g %g %g\n", y[row][0], y[row][1], y[row][2], y[row][3]);
  return 0;
}
