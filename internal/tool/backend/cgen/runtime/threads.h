
#include <pthread.h>
#include <sched.h>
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

static void tt_work(tt_job* job) {
  for (i64 first; (first = __atomic_fetch_add(&job->next, job->chunk, __ATOMIC_RELAXED)) < job->count;)
    job->run(job->call, job->shared, first, tt_min(first + job->chunk, job->count));
}

// A call starts its helpers when it first needs them, and joins them at its end, so a library keeps no state.
// The caller counts `round` up to open a job, and again to close it. A helper adds itself to `working`, and takes part only
// if the job is then still open. So the caller waits for no helper that was late, and none reads a job that is being replaced.
enum { tt_most_threads = 256, tt_dismissed = -2 };
struct tt_team {
  i64 round, working, sleeping;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  i64 wanted, started;
  pthread_t helpers[tt_most_threads];
  tt_job job;
};
#define TT_READ(field) __atomic_load_n(&team->field, __ATOMIC_SEQ_CST)
#define TT_ADD(field, amount) __atomic_fetch_add(&team->field, amount, __ATOMIC_SEQ_CST)

// The next layer is usually microseconds away, so a helper stays awake for a while. It yields, in case cores are scarce.
static i64 tt_await(tt_team* team, i64 seen) {
  enum { patience = 2000 };
  for (int i = 0; i < patience && TT_READ(round) == seen; i++) sched_yield();
  if (TT_READ(round) == seen) {
    pthread_mutex_lock(&team->lock);
    TT_ADD(sleeping, 1);
    while (TT_READ(round) == seen) pthread_cond_wait(&team->changed, &team->lock);
    TT_ADD(sleeping, -1);
    pthread_mutex_unlock(&team->lock);
  }
  return TT_READ(round);
}

static void tt_announce(tt_team* team, i64 round) {
  __atomic_store_n(&team->round, round, __ATOMIC_SEQ_CST);
  if (!TT_READ(sleeping)) return;
  pthread_mutex_lock(&team->lock);
  pthread_cond_broadcast(&team->changed);
  pthread_mutex_unlock(&team->lock);
}

static void* tt_serve(void* given) {
  tt_team* team = given;
  for (i64 round = 0; (round = tt_await(team, round)) != tt_dismissed;) {
    if (round % 2 == 0) continue;
    TT_ADD(working, 1);
    if (TT_READ(round) == round) tt_work(&team->job);
    TT_ADD(working, -1);
  }
  return 0;
}

static void tt_dismiss_team(tt_team* team) {
  tt_announce(team, tt_dismissed);
  while (team->started > 0) pthread_join(team->helpers[--team->started], 0);
  pthread_cond_destroy(&team->changed);
  pthread_mutex_destroy(&team->lock);
  free(team);
}

// If a thread cannot start, the others do its share.
static void tt_start_team(tt_team* team, i64 threads) {
  enum { stack_bytes = 8 << 20 };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes); // The default is 128 KB under musl, and 512 KB on macOS.
  while (team->started + 1 < threads && pthread_create(&team->helpers[team->started], &attributes, tt_serve, team) == 0) team->started++;
  pthread_attr_destroy(&attributes);
}

HELPER void tt_parallel(tt_call* call, void (*run)(tt_call*, void*, i64, i64), void* shared, i64 count) {
  enum { chunks_per_thread = 16 };
  if (call->in_parallel || count <= 1) {
    run(call, shared, 0, count);
    return;
  }
  if (!call->team) {
    call->team = tt_allocate(sizeof(tt_team));
    call->dismiss = tt_dismiss_team;
    *call->team = (tt_team){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    call->team->wanted = tt_max(tt_min(TT_THREADS ? TT_THREADS : tt_cores(), tt_most_threads), 1);
  }
  tt_team* team = call->team;
  i64 threads = tt_min(team->wanted, count);
  team->job = (tt_job){call, run, shared, count, tt_max(count / (threads * chunks_per_thread), 1), 0};
  call->in_parallel = 1;
  tt_announce(team, TT_READ(round) + 1);
  if (team->started + 1 < threads) tt_start_team(team, threads);
  tt_work(&team->job);
  TT_ADD(round, 1);
  while (TT_READ(working)) sched_yield();
  call->in_parallel = 0;
}
