
#include <pthread.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

// The cores that taskset, a scheduler or a cpuset leaves to this thread.
HELPER i64 tt_cores(void) {
#ifdef __linux__
  u64 allowed[128] = {0};
  i64 cores = 0;
  if (syscall(SYS_sched_getaffinity, 0, sizeof allowed, allowed) > 0) {
    for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++) cores += __builtin_popcountll(allowed[i]);
    return cores;
  }
#endif
  return sysconf(_SC_NPROCESSORS_ONLN);
}

typedef struct {
  tt_call* call;
  void (*run)(tt_call*, void* shared, i64 first, i64 last);
  void* shared;
  i64 count, chunk, next;
} tt_job;

static void* tt_work(void* given) {
  tt_job* job = given;
  for (i64 first; (first = __atomic_fetch_add(&job->next, job->chunk, __ATOMIC_RELAXED)) < job->count;)
    job->run(job->call, job->shared, first, tt_min(first + job->chunk, job->count));
  return 0;
}

// Threads live for one loop, so a library keeps no state. If one cannot start, the others do its share.
static void tt_parallel(tt_call* call, void (*run)(tt_call*, void*, i64, i64), void* shared, i64 count) {
  enum { most_threads = 256, chunks_per_thread = 16, stack_bytes = 8 << 20 };
  if (call->in_parallel) {
    run(call, shared, 0, count);
    return;
  }
  i64 threads = tt_max(tt_min(tt_min(TT_THREADS ? TT_THREADS : tt_cores(), most_threads), count), 1), started = 0;
  tt_job job = {call, run, shared, count, tt_max(count / (threads * chunks_per_thread), 1), 0};
  pthread_t helpers[most_threads];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes); // The default is 128 KB under musl, and 512 KB on macOS.
  call->in_parallel = 1;
  while (started < threads - 1 && pthread_create(&helpers[started], &attributes, tt_work, &job) == 0) started++;
  pthread_attr_destroy(&attributes);
  tt_work(&job);
  while (started > 0) pthread_join(helpers[--started], 0);
  call->in_parallel = 0;
}
