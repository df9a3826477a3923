package greedy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/support/audit"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const storingLoop = `func.func @f(%x: f32, %m: memref<?xf32>, %from: index, %to: index, %step: index) {
  scf.for %i = %from to %to step %step {
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}`

func TestAuditFindsWhatAPatternChangedBeforeItGaveUp(t *testing.T) {
	const refusal = payload.NoMatch("on second thoughts")
	cases := map[string]struct {
		act   func(rw *payload.Rewriter, loop *payload.Op)
		fault string
	}{
		"looks": {act: func(*payload.Rewriter, *payload.Op) {}},
		"builds and takes it back": {act: func(rw *payload.Rewriter, loop *payload.Op) {
			_ = rw.Try(func() error {
				rw.Value("arith.addi", loop.Operand(0), loop.Operand(1))
				return refusal
			})
		}},
		"builds": {
			act:   func(rw *payload.Rewriter, loop *payload.Op) { rw.Value("arith.addi", loop.Operand(0), loop.Operand(1)) },
			fault: "left behind a new arith.addi",
		},
		"sets an operand": {
			act:   func(rw *payload.Rewriter, loop *payload.Op) { rw.SetOperand(loop, 0, loop.Operand(2)) },
			fault: "changed or erased scf.for",
		},
		"erases": {
			act:   func(rw *payload.Rewriter, loop *payload.Op) { rw.Erase(loop.Body().First()) },
			fault: "changed or erased memref.store",
		},
		"takes the body": {
			act:   func(rw *payload.Rewriter, loop *payload.Op) { rw.TakeRegion(loop.Region(0)) },
			fault: "took blocks from scf.for",
		},
	}
	audit.Enable()
	defer func() { audit.OnFault = nil }()
	ctx := interp.NewContext()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			module, err := grammar.Parse(ctx, payload.NewSource("in.mlir", storingLoop), grammar.ParseOptions{})
			require.NoError(t, err)
			pattern := &payload.Pattern{Name: "hasty", Root: "scf.for", Rewrite: func(rw *payload.Rewriter, loop *payload.Op) error {
				c.act(rw, loop)
				return refusal
			}}
			run := func() { require.NoError(t, greedy.Run(payload.NewRewriter(ctx), module, []*payload.Pattern{pattern})) }
			if c.fault == "" {
				assert.NotPanics(t, run)
				return
			}
			assert.PanicsWithValue(t, "the pattern hasty reported no match on scf.for (on second thoughts), but "+c.fault, run)
		})
	}
}
