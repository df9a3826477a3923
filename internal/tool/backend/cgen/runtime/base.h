#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

typedef int8_t i8; typedef int16_t i16; typedef int32_t i32; typedef int64_t i64;
typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef uint64_t u64;
typedef float f32; typedef double f64;

#define INLINE static inline __attribute__((always_inline, unused))
#define HELPER static __attribute__((unused))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#ifdef __clang__
#define TT_ROLLED _Pragma("nounroll")
#define TT_UNROLLED
#define TT_UNROLLED_A_LITTLE _Pragma("unroll 4")
#define TT_OR_MEMORY(class) class // Given the choice, clang would store a register.
#else
#pragma GCC optimize("no-predictive-commoning") // It keeps loads for the next iteration, on the stack.
#define TT_ROLLED _Pragma("GCC unroll 1")
#define TT_UNROLLED _Pragma("GCC unroll 8")
#define TT_UNROLLED_A_LITTLE _Pragma("GCC unroll 4")
#define TT_OR_MEMORY(class) class "m"
#endif
#define TT_CONVERT(To, vector) __builtin_convertvector(vector, To)
#define TT_LOAD(Type, from) (((const struct __attribute__((packed, may_alias)) { Type unaligned; }*)(from))->unaligned)
#define TT_BITCAST(From, To, x) ((union { From from; To to; }){x}.to)
#define TT_TEXT(x) #x
#define TT_LABEL(prefix, name) __asm__(TT_TEXT(prefix) name)
#define TT_SYMBOL(name) TT_LABEL(__USER_LABEL_PREFIX__, name)
#define TT_EXPANDED_TEXT(x) TT_TEXT(x)
#define TT_ASSEMBLY_NAME(name) TT_EXPANDED_TEXT(__USER_LABEL_PREFIX__) name

// Layers and globals are private to the file or, if it was split to be compiled side by side, to what is linked of the parts.
#define TT_HIDDEN __attribute__((visibility("hidden")))
#ifdef __APPLE__
#define TT_HIDE ".private_extern "
#else
#define TT_HIDE ".hidden "
#endif
#ifdef TT_SPLIT
#define TT_SHARED TT_HIDDEN
#define TT_SHARE(name) ".globl " name "\n" TT_HIDE name "\n"
#else
#define TT_SHARED static
#define TT_SHARE(name)
#endif
#define TT_LAYER TT_SHARED __attribute__((noinline))
#define TT_INCLUDE(name, alignment, path) \
  __asm__(".data\n" TT_SHARE(TT_ASSEMBLY_NAME(name)) ".balign " #alignment "\n" TT_ASSEMBLY_NAME(name) ":\n.incbin " path "\n.text")

// Kernels share what follows.
#define TT_PICK(c, a, b) ((c) ? (a) : (b))
#define TT_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TT_BELOW_HALF(x) (sizeof(x) == 4 ? 0x1.fffffep-2 : 0x1.fffffffffffffp-2)

INLINE i64 tt_min(i64 a, i64 b) { return a < b ? a : b; }
INLINE i64 tt_max(i64 a, i64 b) { return a > b ? a : b; }
INLINE i64 tt_floordiv(i64 a, i64 b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
INLINE i64 tt_ceildiv(i64 a, i64 b) { return a / b + (a % b != 0 && (a < 0) == (b < 0)); }
INLINE i64 tt_mod(i64 a, i64 b) { return a % b + (a % b < 0 ? b : 0); }

HELPER i64 tt_ipow(i64 base, i64 power) {
  if (power < 0) return base == 1 || base == -1 ? (power & 1 ? base : 1) : 0;
  u64 result = 1, square = base;
  for (; power; power >>= 1, square *= square)
    if (power & 1) result *= square;
  return result;
}

// The sign comes from the integer, since a float cannot tell whether a large one is odd.
HELPER f64 tt_powi(f64 base, i64 power) {
  f64 size = __builtin_pow(__builtin_fabs(base), power);
  return power & 1 ? __builtin_copysign(size, base) : size;
}

// These round to odd: an inexact result has its last bit set. Rounding that again, to a much narrower
// float, then gives what rounding the exact number once would.
INLINE f32 tt_odd_f32(f64 x) {
  f32 nearest = x;
  u32 bits = TT_BITCAST(f32, u32, nearest) - (__builtin_fabs(nearest) > __builtin_fabs(x));
  return nearest == x || x != x ? nearest : TT_BITCAST(u32, f32, bits | 1);
}
INLINE f64 tt_odd_unsigned(u64 n) { return n >> 53 ? (n >> 11 | ((n & 2047) != 0)) * 2048.0 : n; }
INLINE f64 tt_odd_signed(i64 n) { return n < 0 ? -tt_odd_unsigned(-(u64)n) : tt_odd_unsigned(n); }
INLINE f64 tt_odd_sum(f64 a, f64 b) {
  f64 sum = a + b, rounded_b = sum - a, lost = (a - (sum - rounded_b)) + (b - rounded_b);
  u64 bits = TT_BITCAST(f64, u64, sum) - ((lost < 0) != (sum < 0));
  return lost == 0 || lost != lost ? sum : TT_BITCAST(u64, f64, bits | 1);
}

INLINE f32 tt_from_bf16(u16 bits) { return TT_BITCAST(u32, f32, (u32)bits << 16); }
INLINE u16 tt_to_bf16(f32 x) {
  u32 bits = TT_BITCAST(f32, u32, x);
  return x != x ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
#if defined TT_DEVICE
#elif defined __aarch64__ || (defined __F16C__ && defined __clang__)
#define TT_HALF __fp16
#elif defined __F16C__
#define TT_HALF _Float16
#endif
#ifdef TT_HALF
INLINE f32 tt_from_f16(u16 bits) { return TT_BITCAST(u16, TT_HALF, bits); }
INLINE u16 tt_to_f16(f32 x) { return TT_BITCAST(TT_HALF, u16, x); }
#else
// Moving the bits into place and scaling by the difference of the biases also handles subnormals.
INLINE f32 tt_from_f16(u16 bits) {
  u32 moved = (u32)(bits & 0x7FFF) << 13;
  f32 size = (bits & 0x7C00) == 0x7C00 ? TT_BITCAST(u32, f32, moved | 0x7F800000) : TT_BITCAST(u32, f32, moved) * 0x1p112f;
  return bits & 0x8000 ? -size : size;
}
INLINE u16 tt_to_f16(f32 x) {
  u32 bits = TT_BITCAST(f32, u32, x) & 0x7FFFFFFF, sign = TT_BITCAST(f32, u32, x) >> 16 & 0x8000;
  if (bits >= 0x47800000) return sign | (x != x ? 0x7E00 : 0x7C00);
  if (bits < 0x38800000) return sign | (u16)__builtin_rintf(__builtin_fabsf(x) * 0x1p24f);
  return sign | (bits - 0x38000000 + 0xFFF + (bits >> 13 & 1)) >> 13;
}
#endif
// Kernels share no more.

// These load or store the first `count` lanes of a register. Their slow halves stay out of the caller's loop.
#define TT_PARTIAL_LOAD(name, V, E, N) \
  static __attribute__((noinline)) void name##_slowly(E* lanes, const E* from, i64 stride, i64 count) { \
    for (i64 i = 0; i < N && i < count; i++) __builtin_memcpy(lanes + i, (const char*)(from + i * stride), sizeof(E)); \
  } \
  INLINE V name(const E* from, i64 stride, i64 count, V padding) { \
    if (__builtin_expect(stride == 1 && count >= N, 1)) return *(const V##_mem*)from; \
    union { V vector; E lanes[N]; } part = {padding}; \
    if (count > 0) name##_slowly(part.lanes, from, stride, count); \
    return part.vector; \
  }
#define TT_PARTIAL_STORE(name, V, E, N) \
  INLINE void name(E* to, i64 stride, i64 count, V vector) { \
    if (__builtin_expect(stride == 1 && count >= N, 1)) { *(V##_mem*)to = vector; return; } \
    union { V vector; E lanes[N]; } part = {vector}; \
    for (i64 i = 0; i < N && i < count; i++) __builtin_memcpy((char*)(to + i * stride), part.lanes + i, sizeof(E)); \
  }

// On x86, a move can be masked for free, in units of 32 bits or, with AVX-512, of 8. Each is named for the vector of those units.
// These built-ins need no header, which would triple the compile time.
#define TT_BITS(count) ((1ull << (count)) - 1)
#if defined __AVX512VL__
#define TT_LOAD_f32x4(from, count, padding) __builtin_ia32_loadups128_mask(from, (f32x4)padding, TT_BITS(count))
#define TT_LOAD_f32x8(from, count, padding) __builtin_ia32_loadups256_mask(from, (f32x8)padding, TT_BITS(count))
#define TT_LOAD_f32x16(from, count, padding) __builtin_ia32_loadups512_mask(from, (f32x16)padding, TT_BITS(count))
#define TT_STORE_f32x4(to, count, vector) __builtin_ia32_storeups128_mask(to, (f32x4)vector, TT_BITS(count))
#define TT_STORE_f32x8(to, count, vector) __builtin_ia32_storeups256_mask(to, (f32x8)vector, TT_BITS(count))
#define TT_STORE_f32x16(to, count, vector) __builtin_ia32_storeups512_mask(to, (f32x16)vector, TT_BITS(count))
#elif defined __AVX2__
#define TT_LANES(count) ((i32x8){0, 1, 2, 3, 4, 5, 6, 7} < (i32)(count))
#define TT_LOAD_f32x8(from, count, padding) \
  ((i32x8)__builtin_ia32_maskloadps256(from, TT_LANES(count)) | ((i32x8)padding & ~TT_LANES(count)))
#define TT_STORE_f32x8(to, count, vector) __builtin_ia32_maskstoreps256(to, TT_LANES(count), (f32x8)vector)
#endif
#if defined __AVX512VL__ && defined __AVX512BW__
#define TT_CHARS(N, vector) ((char __attribute__((vector_size(N))))vector)
#define TT_BITS_64(count) ((count) == 64 ? ~0ull : TT_BITS(count))
#define TT_LOAD_i8x16(from, count, padding) __builtin_ia32_loaddquqi128_mask(from, TT_CHARS(16, padding), TT_BITS(count))
#define TT_LOAD_i8x32(from, count, padding) __builtin_ia32_loaddquqi256_mask(from, TT_CHARS(32, padding), TT_BITS(count))
#define TT_LOAD_i8x64(from, count, padding) __builtin_ia32_loaddquqi512_mask(from, TT_CHARS(64, padding), TT_BITS_64(count))
#define TT_STORE_i8x16(to, count, vector) __builtin_ia32_storedquqi128_mask(to, TT_CHARS(16, vector), TT_BITS(count))
#define TT_STORE_i8x32(to, count, vector) __builtin_ia32_storedquqi256_mask(to, TT_CHARS(32, vector), TT_BITS(count))
#define TT_STORE_i8x64(to, count, vector) __builtin_ia32_storedquqi512_mask(to, TT_CHARS(64, vector), TT_BITS_64(count))
#endif
// A lane takes K of the units.
#define TT_MASKED_LOAD(name, V, E, N, units, K) \
  TT_PARTIAL_LOAD(name##_strided, V, E, N) \
  INLINE V name(const E* from, i64 stride, i64 count, V padding) { \
    if (stride == 1) return (V)TT_LOAD_##units((const void*)from, tt_max(tt_min(count, N), 0) * K, padding); \
    return name##_strided(from, stride, count, padding); \
  }
#define TT_MASKED_STORE(name, V, E, N, units, K) \
  TT_PARTIAL_STORE(name##_strided, V, E, N) \
  INLINE void name(E* to, i64 stride, i64 count, V vector) { \
    if (stride == 1) TT_STORE_##units((void*)to, tt_max(tt_min(count, N), 0) * K, vector); \
    else name##_strided(to, stride, count, vector); \
  }

// All the state of one call of a kernel, so that several can run at once.
typedef struct tt_block { struct tt_block* next; void* data; } tt_block;
typedef struct tt_team tt_team;
typedef struct {
  void** data;       // The arguments, then the results.
  const i64* sizes;  // The arguments' dynamic sizes.
  i64* result_sizes; // Receives the results' dynamic sizes, unless it is null.
  tt_block* kept;    // Allocations that outlive their scope.
  tt_team* team;     // The threads, once a loop has needed them.
  void (*dismiss)(tt_team*);
  char locked, in_parallel;
} tt_call;

HELPER __attribute__((noreturn, cold)) void tt_fail(const char* why) {
  fprintf(stderr, "%s\n", why);
  abort();
}

HELPER __attribute__((malloc, assume_aligned(64))) void* tt_allocate_aligned(i64 bytes, i64 alignment) {
  void* room = 0;
  if (bytes < 0 || posix_memalign(&room, alignment, bytes + !bytes)) tt_fail("out of memory");
#ifdef MADV_HUGEPAGE
  // The C library maps so large a block anew each time, and small pages would cost more to fault in than to fill.
  enum { always_mapped = 32 << 20, huge_page = 2 << 20 };
  if (bytes >= always_mapped) madvise((char*)room + -(uintptr_t)room % huge_page, bytes - huge_page, MADV_HUGEPAGE);
#endif
  return room;
}
#define tt_allocate(bytes) tt_allocate_aligned(bytes, 64)

HELPER void* tt_keep(tt_call* call, i64 bytes, i64 alignment) {
  tt_block* block = tt_allocate_aligned(bytes < 0 ? bytes : bytes + alignment, alignment);
  block->data = (char*)block + alignment;
  while (__atomic_test_and_set(&call->locked, __ATOMIC_ACQUIRE)) {}
  block->next = call->kept;
  call->kept = block;
  __atomic_clear(&call->locked, __ATOMIC_RELEASE);
  return block->data;
}

// Memory that tt_keep did not give belongs to a scope or to the caller, and is left alone.
HELPER void tt_release(tt_call* call, void* data) {
  while (__atomic_test_and_set(&call->locked, __ATOMIC_ACQUIRE)) {}
  tt_block** link = &call->kept;
  while (*link && (*link)->data != data) link = &(*link)->next;
  tt_block* found = *link;
  if (found) *link = found->next;
  __atomic_clear(&call->locked, __ATOMIC_RELEASE);
  free(found);
}

// A caller that cannot know a result's size passes null, and then owns what it finds there.
HELPER void* tt_result(tt_call* call, int position, i64 bytes) {
  if (!call->data[position]) call->data[position] = tt_allocate(bytes);
  return call->data[position];
}

HELPER void tt_run(void (*kernel)(tt_call*), void** data, const i64* sizes, i64* result_sizes) {
  tt_call call = {data, sizes, result_sizes, 0, 0, 0, 0, 0};
  kernel(&call);
  if (call.team) call.dismiss(call.team);
  while (call.kept) tt_release(&call, call.kept->data);
}
