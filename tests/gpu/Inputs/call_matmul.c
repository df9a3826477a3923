// Calls the example's matmul on small integers, whose sums are exact.
#include <stdio.h>

void matmul(const float* a, const float* b, float* c);

int main(void) {
  enum { M = 64, N = 96, K = 48 };
  static float a[M][K], b[K][N], c[M][N];
  for (int k = 0; k < K; k++) {
    for (int i = 0; i < M; i++) a[i][k] = (i + 2 * k) % 5;
    for (int j = 0; j < N; j++) b[k][j] = (3 * j + k) % 7;
  }
  matmul(*a, *b, *c);
  int wrong = 0;
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++) {
      float sum = 0;
      for (int k = 0; k < K; k++) sum += a[i][k] * b[k][j];
      wrong += sum != c[i][j];
    }
  printf("%d wrong results\n", wrong);
}
