// Calls a built kernel from several threads at once, and counts its allocations.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int made, live;
static int counted_allocate(void** room, size_t alignment, size_t bytes) {
  __atomic_add_fetch(&made, 1, __ATOMIC_RELAXED);
  __atomic_add_fetch(&live, 1, __ATOMIC_RELAXED);
  return posix_memalign(room, alignment, bytes);
}
static void counted_free(void* room) {
  __atomic_sub_fetch(&live, room != 0, __ATOMIC_RELAXED);
  free(room);
}
#define posix_memalign counted_allocate
#define free counted_free
#include "kernel.c"

enum { n = 200, callers = 4 };
static float x[n * n], results[callers][n * n];

static void* call_often(void* result) {
  for (int i = 0; i < 5; i++) cube(x, result);
  return 0;
}

int main(void) {
  pthread_t threads[callers];
  for (int i = 0; i < n * n; i++) x[i] = 1;
  for (int t = 0; t < callers; t++) pthread_create(&threads[t], 0, call_often, results[t]);
  for (int t = 0; t < callers; t++) pthread_join(threads[t], 0);
  int wrong = 0, overwritten = 0;
  for (int i = 0; i < n * n; i++) {
    overwritten += x[i] != 1;
    for (int t = 0; t < callers; t++) wrong += results[t][i] != n * (n + 1) + 1;
  }
  printf("allocates %s; %d leaked, %d wrong, %d inputs overwritten\n", made ? "yes" : "no", live, wrong, overwritten);
  return 0;
}
