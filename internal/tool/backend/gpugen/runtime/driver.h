#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// What a language gives the host. Work is done in the order in which it is asked for. Every failure ends the program.
typedef struct {
  void* (*allocate)(int64_t bytes);
  void (*release)(void* memory);
  void (*upload)(void* memory, const void* from, int64_t bytes);
  void (*download)(void* to, void* memory, int64_t bytes);
  // sizes has the blocks and then the threads, along x, y and z. Each value is a pointer to an argument.
  void (*launch)(int kernel, const char* where, const int64_t* sizes, int count, void** values, const size_t* lengths);
  void (*finish)(void);
} tt_driver_functions;

static __attribute__((noreturn, unused, format(printf, 1, 2))) void tt_device_fail(const char* format, ...) {
  va_list args;
  va_start(args, format);
  fputs(TT_FAILURE_PREFIX, stderr);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
  abort();
}

static __attribute__((unused)) void tt_check_limit(const char* where, const char* what, int64_t wanted, int64_t most, const char* device) {
  if (wanted > most) tt_device_fail("the launch at %s needs %lld %s, and %s allows %lld", where, (long long)wanted, what, device, (long long)most);
}
