
#include <pthread.h>
#include <unistd.h>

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
  enum { most_threads = 256, chunks_per_thread = 16 };
  if (call->in_parallel) {
    run(call, shared, 0, count);
    return;
  }
  i64 threads = tt_max(tt_min(tt_min(TT_THREADS ? TT_THREADS : sysconf(_SC_NPROCESSORS_ONLN), most_threads), count), 1), started = 0;
  tt_job job = {call, run, shared, count, tt_max(count / (threads * chunks_per_thread), 1), 0};
  pthread_t helpers[most_threads];
  call->in_parallel = 1;
  while (started < threads - 1 && pthread_create(&helpers[started], 0, tt_work, &job) == 0) started++;
  tt_work(&job);
  while (started > 0) pthread_join(helpers[--started], 0);
  call->in_parallel = 0;
}
