// Calls a built kernel, and counts the buffers that it holds at once.
#include <stdio.h>
#include <stdlib.h>

static int live, most;
static int counted_allocate(void** room, size_t alignment, size_t bytes) {
  if (++live > most) most = live;
  return posix_memalign(room, alignment, bytes);
}
static void counted_free(void* room) {
  live -= room != 0;
  free(room);
}
#define posix_memalign counted_allocate
#define free counted_free
#include "kernel.c"

int main(void) {
  float x[2] = {1, 2}, y[2];
  sums(x, y);
  printf("%g %g; at most %d buffers, %d leaked\n", y[0], y[1], most, live);
  return 0;
}
