package payload_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func TestTheFirstFaultOfALongBlockIsReported(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const badCast, badCall = "arith.extsi %x : i32 to i16", "func.call @missing() : () -> ()"
	for want, faults := range map[string]map[int]string{
		"":              {},
		"in.mlir:2:":    {0: badCast, 1999: badCast},
		"in.mlir:702:":  {700: badCast, 1200: badCast},
		"in.mlir:2001:": {1999: badCast},
		"in.mlir:1202:": {1200: badCall, 1900: badCall},
		"in.mlir:1502:": {1500: "arith.addi %late, %x : i32"},
	} {
		lines := slices.Repeat([]string{"arith.addi %x, %x : i32"}, 2000)
		for line, fault := range faults {
			lines[line] = fault
		}
		text := "func.func @f(%x: i32) {\n" + strings.Join(lines, "\n") + "\n%late = arith.constant 0 : i32\nreturn\n}"
		module, err := grammar.Parse(interp.NewContext(), payload.NewSource("in.mlir", text), grammar.ParseOptions{})
		require.NoError(t, err)
		err = payload.Verify(module)
		if want == "" {
			require.NoError(t, err)
		} else {
			require.Error(t, err)
			require.True(t, strings.HasPrefix(payload.AsDiagnostic(err, payload.Loc{}).Render(false), want), "want %s, got %v", want, err)
		}
	}
}
