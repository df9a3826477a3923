package trace

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

func (d *document) rows() (rows []*row) {
	d.root.each(func(p *part) { rows = append(rows, p.rows...) })
	return rows
}

// requireTrueSnapshots runs a program with every op of one block as a frame, and counts its snapshots.
// Each must read back as the payload, and have the rows that printing everything again gives.
func requireTrueSnapshots(t *testing.T, p *interp.Program) (count int) {
	r := New(p, Options{Page: true, leastFramed: 1})
	c := r.snapshotter
	seen := snapshot(0)
	compare := interp.Observer{After: func(step *interp.Step, _ error) error {
		if len(c.copies) > 0 || c.latest() == seen && !declaresWrites(step.Op) {
			return nil
		}
		seen = c.latest()
		count++
		rows := c.text.rows()
		require.Equal(t, c.print(c.root, "", ""), rows, "after %v", step.Op.Loc())
		shown, err := grammar.Parse(p.Context, payload.NewSource("snapshot", textOf(rows)), grammar.ParseOptions{})
		require.NoError(t, err, "after %v", step.Op.Loc())
		require.Equal(t, grammar.Text(p.Payload, grammar.PrintOptions{}), grammar.Text(shown, grammar.PrintOptions{}), "after %v", step.Op.Loc())
		return nil
	}}
	require.NoError(t, p.Apply(interp.Options{Observers: []interp.Observer{r.Observer(), compare}}))
	return count
}

// Lasting names and reused parts must never make a snapshot say anything but what the payload is.
func TestSnapshotsReadBackAsThePayload(t *testing.T) {
	for _, c := range []struct{ file, stock string }{
		{"conv_relu", ""}, {"dense_layer", ""}, {"dense_layer", "cpu"}, {"dense_layer", "gpu"}, {"dense_layer", "lower_to_llvm"},
	} {
		p := load(t, read(t, "../../../examples/"+c.file+".mlir"), interp.LoadOptions{Stock: c.stock})
		assert.Greater(t, requireTrueSnapshots(t, p), 4)
	}
}

const twoLoops = `func.func @f(%longer: memref<9xi32>, %x: i32) {
%m = memref.alloc() : memref<8xi32>
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%end = arith.constant 8 : index
scf.for %i = %c0 to %end step %c1 {
  %twice = arith.addi %x, %x : i32
  memref.store %twice, %m[%i] : memref<8xi32>
}
scf.for %i = %c0 to %end step %c1 {
  %twice = arith.muli %x, %x : i32
  memref.store %twice, %m[%i] : memref<8xi32>
}
return
}`

// Each change goes through a rewriter that the interpreter does not know, and alters the text of ops that it does not name.
func TestSnapshotsFollowChangesFromAfar(t *testing.T) {
	for name, change := range map[string]func(rw *payload.Rewriter, root *payload.Op){
		"a hoisted name is in use in another loop": func(rw *payload.Rewriter, root *payload.Op) {
			sum := root.Find("arith.addi")[0]
			rw.Move(sum, payload.Before(sum.Parent()))
		},
		"a bound changes in place": func(rw *payload.Rewriter, root *payload.Op) {
			constants := root.Find("arith.constant")
			rw.SetAttr(constants[2], "value", constants[1].Attr("value"))
		},
		"users show a new type": func(rw *payload.Rewriter, root *payload.Op) {
			buffer := root.Find("memref.alloc")[0].Result(0)
			rw.SetType(buffer, root.Body().First().Body().Arg(0).Type())
		},
		"the module gains an attribute": func(rw *payload.Rewriter, root *payload.Op) {
			rw.SetAttr(root, "test.seen", payload.UnitAttr{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			step := &payload.OpDef{
				Name: "transform.change", Format: "attr-dict",
				Impls: []any{&transform.Semantics{WritesPayload: true, Apply: func(s transform.State, _ *payload.Op) ([]handles.Binding, error) {
					change(payload.NewRewriter(s.Rewriter().Context()), s.Root())
					return nil, nil
				}}},
			}
			assert.Equal(t, 1, requireTrueSnapshots(t, load(t, scheduled(twoLoops, "transform.change"), interp.LoadOptions{}, step)))
		})
	}
}

func TestComposedSplicesHaveTheEffectOfTheirLog(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fresh := func(count int) (rows []*row) {
		for range count {
			rows = append(rows, &row{text: fmt.Sprint(random.Int())})
		}
		return rows
	}
	for range 500 {
		first := fresh(30)
		now := first
		var log []splice
		for range 1 + random.IntN(12) {
			at := random.IntN(len(now) + 1)
			end := min(at+random.IntN(4), len(now))
			log = append(log, splice{at: at, olds: now[at:end], news: fresh(random.IntN(4))})
			now = slices.Concat(now[:at], log[len(log)-1].news, now[end:])
		}
		list := composeAll(log)
		require.Equal(t, textOf(now), textOf(spliced(first, list)))
		for _, s := range list {
			require.Equal(t, textOf(first[s.at:s.end()]), textOf(s.olds))
		}
	}
}

// longFunction has a schedule that tiles each op of one function in a step of its own.
func longFunction(count int) *payload.Source {
	copies := strings.Repeat("linalg.copy ins(%a : memref<64xf32>) outs(%b : memref<64xf32>)\n", count)
	return scheduled("func.func @f(%a: memref<64xf32>, %b: memref<64xf32>) {\n"+copies+"return\n}",
		`%all = transform.structured.match ops{["linalg.copy"]} in %root : (!h) -> !h
transform.foreach %all : !h {
^bb0(%op: !h):
  %tile, %loop = transform.structured.tile_using_for %op tile_sizes [8] : (!h) -> (!h, !h)
}`)
}

func TestPartsDoNotLengthenTheDiff(t *testing.T) {
	var whole, inParts strings.Builder
	record(load(t, longFunction(20), interp.LoadOptions{}), Options{Diff: &whole, leastFramed: 1 << 30})
	record(load(t, longFunction(20), interp.LoadOptions{}), Options{Diff: &inParts, leastFramed: 1})
	assert.ElementsMatch(t, changedLines(whole.String()), changedLines(inParts.String()))
	assert.Contains(t, inParts.String(), "@@ -152,7 +152,14 @@ func.func @f\n") // Two lines and 19 loops of 8 precede the last op.
}

func TestAStepCostsWhatItChanges(t *testing.T) {
	allocations := func(count int) float64 {
		return testing.AllocsPerRun(1, func() {
			r := record(load(t, longFunction(count), interp.LoadOptions{}), Options{Diff: io.Discard, Page: true})
			require.NoError(t, r.WritePage(io.Discard, "t.mlir"))
		})
	}
	assert.Less(t, allocations(800), 5*allocations(200))
}
