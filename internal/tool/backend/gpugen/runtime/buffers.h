#include <time.h>

// A mirror is the device's copy of a range of the host's memory. No two overlap. A side is current if it has the latest
// values; neither is for a buffer that nobody has written. So data moves only when the other side is about to use it.
typedef struct tt_mirror {
  struct tt_mirror* next;
  char *start, *end;
  void* memory; // Null until a kernel needs it.
  char host_is_current, device_is_current;
} tt_mirror;

enum { TT_VALUE, TT_READ, TT_WRITTEN };
typedef struct { void* data; int64_t bytes; int use; } tt_argument;

// Each thread of the host has its own, so that several can call at once.
static _Thread_local tt_mirror* tt_mirrors;
static _Thread_local void* tt_fault_flag; // On the device, where a failed assertion sets it.
static _Thread_local int64_t tt_copy_nanoseconds;
#define TT_UNTIMED_NANOSECONDS tt_copy_nanoseconds

static int64_t tt_device_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// Moving data is kept out of a benchmark. Earlier kernels end first, so that their time stays in.
#define TT_UNTIMED(statement) do { \
    tt_driver.finish(); \
    int64_t began = tt_device_clock(); \
    statement; \
    tt_copy_nanoseconds += tt_device_clock() - began; \
  } while (0)

static int tt_overlaps(const tt_mirror* m, const char* start, int64_t bytes) { return bytes > 0 && m->start < start + bytes && start < m->end; }

static void tt_fetch(tt_mirror* m) {
  if (m->device_is_current && !m->host_is_current) TT_UNTIMED(tt_driver.download(m->start, m->memory, m->end - m->start));
  m->host_is_current = 1;
}

static void tt_unlink(tt_mirror** link) {
  tt_mirror* m = *link;
  *link = m->next;
  if (m->memory) TT_UNTIMED(tt_driver.release(m->memory));
  free(m);
}

static tt_mirror* tt_new_mirror(char* start, char* end, int host_is_current) {
  tt_mirror* m = malloc(sizeof *m);
  if (!m) tt_device_fail("the host is out of memory");
  *m = (tt_mirror){tt_mirrors, start, end, 0, host_is_current, 0};
  return tt_mirrors = m;
}

// Returns the one mirror that holds a range, after merging those that hold parts of it.
static tt_mirror* tt_mirror_of(char* start, int64_t bytes) {
  char *first = start, *end = start + bytes;
  for (tt_mirror** link = &tt_mirrors; *link;) {
    tt_mirror* m = *link;
    if (m->start <= start && start + bytes <= m->end) return m;
    if (!tt_overlaps(m, start, bytes)) { link = &m->next; continue; }
    if (m->start < first) first = m->start;
    if (m->end > end) end = m->end;
    tt_fetch(m);
    tt_unlink(link);
  }
  return tt_new_mirror(first, end, 1);
}

// The host is about to read a range, or to write it.
static __attribute__((unused)) void tt_to_host(void* start, int64_t bytes, int writes) {
  for (tt_mirror* m = tt_mirrors; m; m = m->next) {
    if (!tt_overlaps(m, start, bytes)) continue;
    tt_fetch(m);
    if (writes) m->device_is_current = 0;
  }
}

// A buffer is about to be freed. A mirror that reaches beyond it has values that others still need.
static __attribute__((unused)) void tt_forget(void* start, int64_t bytes) {
  for (tt_mirror** link = &tt_mirrors; *link;) {
    tt_mirror* m = *link;
    if (!tt_overlaps(m, start, bytes)) { link = &m->next; continue; }
    if (m->start < (char*)start || m->end > (char*)start + bytes) tt_fetch(m);
    tt_unlink(link);
  }
}

// A new buffer has no values to upload.
static __attribute__((unused)) void tt_allocated(void* start, int64_t bytes) {
  tt_forget(start, bytes);
  if (bytes > 0) tt_new_mirror(start, (char*)start + bytes, 0);
}

static __attribute__((unused)) void tt_launch(int kernel, const char* where, const int64_t* sizes, int count, const tt_argument* args) {
  for (int axis = 0; axis < 3; axis++)
    if (sizes[axis] < 0 || sizes[3 + axis] < 1) tt_device_fail("the launch at %s has a negative number of blocks, or no threads", where);
  if (!sizes[0] || !sizes[1] || !sizes[2]) return;
  if (!tt_fault_flag) {
    int32_t clear = 0;
    tt_driver.finish(); // The device starts up here, once.
    TT_UNTIMED(tt_driver.upload(tt_fault_flag = tt_driver.allocate(sizeof clear), &clear, sizeof clear));
  }
  for (int i = 0; i < count; i++) // All merging comes first, since it moves the memory of earlier arguments.
    if (args[i].use != TT_VALUE && args[i].bytes > 0) tt_mirror_of(args[i].data, args[i].bytes);
  void* values[2 * count + 1];
  size_t lengths[2 * count + 1];
  int64_t skips[count + 1];
  int n = 0;
  values[n] = &tt_fault_flag, lengths[n++] = sizeof(void*);
  for (int i = 0; i < count; i++) {
    if (args[i].use == TT_VALUE) { values[n] = args[i].data, lengths[n++] = args[i].bytes; continue; }
    skips[i] = 0;
    values[n] = &tt_fault_flag; // Any memory serves for an empty buffer.
    if (args[i].bytes > 0) {
      tt_mirror* m = tt_mirror_of(args[i].data, args[i].bytes);
      if (!m->memory) TT_UNTIMED(m->memory = tt_driver.allocate(m->end - m->start));
      if (m->host_is_current && !m->device_is_current) TT_UNTIMED(tt_driver.upload(m->memory, m->start, m->end - m->start));
      m->device_is_current = 1;
      skips[i] = (char*)args[i].data - m->start;
      values[n] = &m->memory;
      if (args[i].use == TT_WRITTEN) m->host_is_current = 0;
    }
    lengths[n++] = sizeof(void*);
    values[n] = &skips[i], lengths[n++] = sizeof skips[i];
  }
  tt_driver.launch(kernel, where, sizes, n, values, lengths);
}

// A call ends: all values return to the host, and nothing stays on the device.
static __attribute__((unused)) void tt_return_all(void) {
  for (; tt_mirrors; tt_unlink(&tt_mirrors))
    if (tt_mirrors->device_is_current) tt_fetch(tt_mirrors);
  if (!tt_fault_flag) return;
  int32_t failed;
  TT_UNTIMED(tt_driver.download(&failed, tt_fault_flag, sizeof failed); tt_driver.release(tt_fault_flag));
  tt_fault_flag = 0;
  if (failed) {
    fflush(stdout);
    fputs("an assertion failed in a kernel\n", stderr);
    abort();
  }
}

