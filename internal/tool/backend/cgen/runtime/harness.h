// The program reads 64-bit words and data from standard input, and answers on descriptor 3.
//   In:  the least and the most timed runs; the nanoseconds to spend on them;
//        the numbers of arguments, results, dynamic argument sizes and dynamic result sizes; those argument sizes;
//        for each argument, its length and its bytes.
//   Out: the dynamic result sizes.
//   In:  for each argument and result, how many of its bytes to send.
//   Out: those bytes, as the first run left them; then the nanoseconds of each timed run.
//        With TT_SITES, then -1, and for each site how often the timed runs were found in it.
#include <poll.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void tt_receive(void* to, i64 bytes) {
  if (fread(to, 1, bytes, stdin) != (size_t)bytes) exit(1);
}

static i64 tt_word(void) {
  i64 word;
  tt_receive(&word, sizeof word);
  return word;
}

// A GPU's runtime counts here the time that it spends on moving data.
#ifndef TT_UNTIMED_NANOSECONDS
#define TT_UNTIMED_NANOSECONDS 0
#endif

static i64 tt_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// A kernel that never ends must not outlive a tool that was killed.
static void* tt_exit_when_unheard(void* unused) {
  struct pollfd answers = {3, POLLHUP, 0};
  while (poll(&answers, 1, -1) < 0) {}
  if (answers.revents & (POLLERR | POLLHUP)) _exit(1);
  return 0;
}

#ifdef TT_SITES
static i64 tt_samples[TT_SITES], tt_sampled_enough;

// The pauses vary, so that they keep in step with no loop.
static void* tt_sample(void* site) {
  for (u32 n = 0; !__atomic_load_n(&tt_sampled_enough, __ATOMIC_RELAXED); n++) {
    tt_samples[*(volatile i32*)site]++;
    nanosleep(&(struct timespec){0, 100000 + n * 2654435761u % 100000}, 0);
  }
  return 0;
}
#endif

int main(void) {
  pthread_t watcher;
  pthread_create(&watcher, 0, tt_exit_when_unheard, 0);
#ifdef __GLIBC__
  // Freed memory stays mapped, so that page faults are not timed.
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_MAX, 0);
#endif
  FILE* out = fdopen(3, "wb");
  i64 least = tt_word(), most = tt_word(), budget = tt_word();
  i64 arguments = tt_word(), results = tt_word(), num_sizes = tt_word(), num_result_sizes = tt_word();
  i64 *sizes = tt_allocate(8 * num_sizes), *result_sizes = tt_allocate(8 * num_result_sizes);
  void** data = calloc(arguments + results + 1, sizeof(void*));
  tt_receive(sizes, 8 * num_sizes);
  for (i64 i = 0; i < arguments; i++) {
    i64 bytes = tt_word();
    tt_receive(data[i] = tt_allocate(bytes), bytes);
  }
  tt_run(TT_KERNEL, data, sizes, result_sizes);
  fflush(stdout);
  fwrite(result_sizes, 8, num_result_sizes, out);
  fflush(out);
  for (i64 i = 0; i < arguments + results; i++) fwrite(data[i], 1, tt_word(), out);
#ifdef TT_SITES
  pthread_t sampler;
  if (pthread_create(&sampler, 0, tt_sample, (void*)&tt_site)) tt_fail("cannot start the thread that takes samples");
#endif
  for (i64 run = 0, spent = 0; run < least || (run < most && spent < budget); run++) {
    i64 start = tt_now(), untimed = TT_UNTIMED_NANOSECONDS;
    tt_run(TT_KERNEL, data, sizes, 0);
    i64 elapsed = tt_now() - start;
    spent += elapsed;
    elapsed -= TT_UNTIMED_NANOSECONDS - untimed;
    fwrite(&elapsed, 8, 1, out);
  }
#ifdef TT_SITES
  __atomic_store_n(&tt_sampled_enough, 1, __ATOMIC_RELAXED);
  pthread_join(sampler, 0);
  fwrite(&(i64){-1}, 8, 1, out);
  fwrite(tt_samples, 8, TT_SITES, out);
#endif
  for (i64 i = 0; i < arguments + results; i++) free(data[i]); // So that a leak checker sees only the kernel's.
  free(data);
  free(sizes);
  free(result_sizes);
  return fclose(out) != 0;
}
