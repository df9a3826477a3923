#include <cuda_runtime.h>
#include <math.h>
#include <string.h>

typedef int8_t i8; typedef int16_t i16; typedef int32_t i32; typedef int64_t i64;
typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef uint64_t u64;
typedef float f32; typedef double f64;
#define INLINE static __device__ __forceinline__
#define HELPER static __device__
#define TT_GLOBAL
#define TT_WORKGROUP
template <class From, class To> INLINE To tt_bitcast(From from) { To to; memcpy(&to, &from, sizeof to); return to; }
#define TT_BITCAST(From, To, x) tt_bitcast<From, To>(x)
#define TT_COMPARE_AND_SWAP_32 atomicCAS
#define TT_COMPARE_AND_SWAP_64(address, expected, desired) atomicCAS((unsigned long long*)(address), expected, desired)
#define TT_FIRST_LANES(count) ((unsigned)((1ULL << (count)) - 1))
INLINE bool tt_c_isnormal(f32 x) { return isfinite(x) && fabsf(x) >= 0x1p-126f; }
INLINE bool tt_c_isnormal(f64 x) { return isfinite(x) && fabs(x) >= 0x1p-1022; }
#define tt_c_popcountll(n) __popcll((u64)(n))
#define tt_c_clzll(n) __clzll((u64)(n))
