typedef char i8; typedef short i16; typedef int i32; typedef long i64;
typedef uchar u8; typedef ushort u16; typedef uint u32; typedef ulong u64;
typedef float f32;
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#else
typedef float f64; // Only for helpers that no kernel calls. The host has checked that.
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#define INLINE static inline
#define HELPER static
#define INT64_MIN LONG_MIN
#define TT_GLOBAL __global
#define TT_WORKGROUP __local
#define TT_BITCAST(From, To, x) ((union { From from; To to; }){x}.to)
#define TT_COMPARE_AND_SWAP_32 atomic_cmpxchg
#define TT_COMPARE_AND_SWAP_64 atom_cmpxchg
#define tt_c_isnormal isnormal
#define tt_c_popcountll(n) popcount((u64)(n))
#define tt_c_clzll(n) clz((u64)(n))
#define memcpy(to, from, bytes) for (int n = 0; n < (bytes); n++) ((char*)(to))[n] = ((char*)(from))[n]
