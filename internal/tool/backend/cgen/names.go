package cgen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
)

// reservedNames are C's keywords, the types in the header, and the library functions that any program relies on.
const reservedNames = "auto bool break case char const continue default do double else enum extern false float for goto if inline " +
	"int long register restrict return short signed sizeof static struct switch true typedef union unsigned void volatile while " +
	"asm typeof int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t " +
	"main abort exit free malloc memcpy memmove memset printf " +
	"exp exp2 expm1 log log2 log10 log1p pow sqrt cbrt sin cos tan tanh erf ceil floor round trunc fmod"

// impliedCalls gives, for a function that the code calls, the symbols that it needs besides.
// Compilers bring some of them in by themselves.
var impliedCalls = [...][2]string{
	{"tt_parallel", "tt_allocate_aligned"}, {"tt_keep", "tt_allocate_aligned"}, {"tt_allocate_aligned", "posix_memalign madvise tt_fail"},
	{"tt_fail", "fprintf fputs fputc fwrite stderr"}, {"printf", "puts putchar"}, {"tt_powi", "pow"},
	{"tt_parallel", "tt_work tt_cores syscall sysconf pthread_create pthread_join"},
	{"tt_parallel", "pthread_attr_init pthread_attr_setstacksize pthread_attr_destroy"},
	{"tt_parallel", "tt_serve tt_await tt_announce tt_start_team tt_dismiss_team sched_yield pthread_mutex_lock pthread_mutex_unlock"},
	{"tt_parallel", "pthread_cond_wait pthread_cond_broadcast pthread_cond_destroy pthread_mutex_destroy"},
	{"powf", "exp2f exp10f"}, {"pow", "exp10"},
}

// unavailableNames returns what no exported function may be called, once all the code is written. One that had
// the name of a function which the code calls would be called in its place.
func (u *unit) unavailableNames() map[string]bool {
	names := map[string]bool{"tt_run": true, "tt_release": true}
	calls := regexp.MustCompile(`\b(?:__builtin_(\w+)|(tt_\w+|printf|fflush))\(`)
	code := u.prelude.String() + u.bodies.String() + strings.Join(lists.Map(u.layers, (*strings.Builder).String), "")
	for _, call := range calls.FindAllStringSubmatch(code, -1) {
		if !u.isInstruction(call[1]) {
			names[call[1]+call[2]] = true
		}
	}
	for _, row := range impliedCalls {
		for _, name := range strings.Fields(row[1]) {
			names[name] = names[name] || names[row[0]]
		}
	}
	names["sincos"] = names["sin"] && names["cos"]
	names["sincosf"] = names["sinf"] && names["cosf"]
	for _, name := range strings.Fields(reservedNames) {
		names[name] = true
	}
	return names
}

// isInstruction reports whether a built-in function compiles to no call.
func (u *unit) isInstruction(builtin string) bool {
	always := strings.Fields("fabs fabsf copysign copysignf sqrtf isnan isinf isfinite isnormal nan inf prefetch")
	withFMA := strings.Fields("fma fmaf rint rintf ceilf floorf truncf")
	return slices.Contains(always, builtin) || u.options.Target.HasFMA() && slices.Contains(withFMA, builtin)
}

// exportName is a function's name in C: its own if it can be, and otherwise kernel_ and that, as an identifier.
func (u *unit) exportName(symbol string, unavailable map[string]bool) string {
	if isIdentifier(symbol) && !unavailable[symbol] {
		return symbol
	}
	name := "kernel_" + regexp.MustCompile(`\W`).ReplaceAllString(symbol, "_")
	for u.exported[name] || u.declared["external_"+name] {
		name += "_"
	}
	u.exported[name] = true
	return name
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isIdentifier(name string) bool {
	for i, c := range []byte(name) {
		if c != '_' && !isLetter(c) && (i == 0 || !isDigit(c)) {
			return false
		}
	}
	return name != ""
}
