// Calls two functions of kernels.mlir on constant inputs.
#include <math.h>
#include <stdio.h>

void dense(const float* a, const float* b, float* result);
void softmax(const float* x, float* result);

int main(void) {
  static float a[70 * 37], b[37 * 67], product[70 * 67], x[3 * 300], weights[3 * 300];
  for (int i = 0; i < 70 * 37; i++) a[i] = -2;
  for (int i = 0; i < 37 * 67; i++) b[i] = 3;
  dense(a, b, product);
  softmax(x, weights);
  int wrong = 0;
  for (int i = 0; i < 70 * 67; i++) wrong += product[i] != 2 * 3 * 37;
  for (int i = 0; i < 3 * 300; i++) wrong += fabsf(weights[i] * 300 - 1) > 1e-5f;
  printf("%d wrong results\n", wrong);
}
