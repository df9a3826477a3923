#define TT_DEVICE
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define TT_ROLLED
#define TT_UNROLLED_A_LITTLE
#define tt_call TT_GLOBAL int
#define tt_fail(why) do { printf("%s\n", why); *call = 1; return; } while (0)
#define tt_c_nan(unused) NAN
#define tt_c_inf() INFINITY
#define tt_c_isnan isnan
#define tt_c_isinf isinf
#define tt_c_isfinite isfinite
#define tt_c_ctzll(n) (63 - tt_c_clzll((u64)(n) & -(u64)(n)))
#define memmove(to, from, bytes) for (i64 n = 0; n < (i64)(bytes) / (i64)sizeof *(to); n++) (to)[n] = (from)[n]
