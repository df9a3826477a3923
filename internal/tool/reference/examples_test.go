package reference

import (
	"fmt"
	"maps"
	"regexp"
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

var statedEffect = regexp.MustCompile(`(?m)^// (Adds|Removes|Prints): (.+)\z`)

// An outcome is what a run of an example lets a user see.
type outcome struct {
	// before is the payload as the example's op first found it or, if that op rewrites nothing itself, as it was read.
	before, after string
	printed       string
	warnings      []string
	// opRan and opRewrote are about the example's op, if that is a step.
	opRan, opRewrote bool
}

func runExample(file string, def *payload.OpDef) (outcome, error) {
	var seen outcome
	var printed strings.Builder
	ctx := interp.NewContext().WithReporter(func(d *payload.Diagnostic) {
		if d.Severity == payload.SeverityRemark {
			fmt.Fprintln(&printed, d.Message)
		} else {
			seen.warnings = append(seen.warnings, d.Message)
		}
	})
	program, err := interp.Load(ctx, payload.NewSource("example", file), interp.LoadOptions{})
	if err != nil {
		return seen, err
	}
	text := func() string { return grammar.Text(program.Payload, grammar.PrintOptions{LocalScope: true}) }
	seen.before = text()
	observer := interp.Observer{
		Before: func(step *interp.Step) error {
			if step.Op.Is(def.Name) && !seen.opRan {
				seen.before = text()
				seen.opRan = true
			}
			return nil
		},
		After: func(step *interp.Step, _ error) error {
			if step.Op.Is(def.Name) && text() != seen.before {
				seen.opRewrote = true
			}
			return nil
		},
	}
	if err := program.Apply(interp.Options{Output: &printed, Observers: []interp.Observer{observer}}); err != nil {
		return seen, err
	}
	seen.after = text()
	seen.printed = printed.String()
	return seen, payload.Verify(program.Payload)
}

func (o outcome) shows(effect, text string) bool {
	switch effect {
	case "Adds":
		return !strings.Contains(o.before, text) && strings.Contains(o.after, text)
	case "Removes":
		return strings.Contains(o.before, text) && !strings.Contains(o.after, text)
	}
	return strings.Contains(o.printed, text)
}

func TestEachOpHasAnExampleWithAnEffect(t *testing.T) {
	ctx := interp.NewContext()
	unclaimed := maps.Clone(examplesByOp())
	for _, e := range entries(ctx) {
		if e.group != transformOps && e.group != patternSets {
			continue
		}
		delete(unclaimed, e.name)
		t.Run(e.name, func(t *testing.T) {
			require.NotNil(t, e.example, "add an example to examples/")
			use := e.example.use(e.name)
			require.NotEmpty(t, use, "the example does not use the op")
			effect := statedEffect.FindStringSubmatch(e.example.steps)
			require.NotNil(t, effect, "the last line must state the effect")

			def := ctx.Def(e.name)
			seen, err := runExample(e.example.file(), def)
			require.NoError(t, err)
			assert.Empty(t, seen.warnings)
			assert.True(t, seen.shows(effect[1], effect[2]), "%s\nThe example prints:\n%sand gives:\n%s", effect[0], seen.printed, seen.after)

			if e.group == patternSets {
				without, err := runExample(strings.Replace(e.example.file(), use, "", 1), def)
				assert.False(t, err == nil && without.shows(effect[1], effect[2]), "the effect is the same without the set")
			} else if semantics := payload.Impl[transform.Semantics](def); semantics != nil && def.Traits&payload.Terminator == 0 {
				assert.True(t, seen.opRan, "the op does not run")
				assert.True(t, seen.opRewrote || !semantics.WritesPayload, "the op changes nothing")
			}
		})
	}
	assert.Empty(t, unclaimed, "examples of ops that do not exist")
}

func TestUseIsOneOp(t *testing.T) {
	e := example{steps: "%a = transform.outer.first\ntransform.outer %a {\n^bb0:\n  transform.inner<1>\n      : !h\n}\n// Prints: x"}
	assert.Equal(t, "transform.outer %a {\n^bb0:\n  transform.inner<1>\n      : !h\n}", e.use("transform.outer"))
	assert.Equal(t, "transform.inner<1>\n    : !h", e.use("transform.inner"))
	assert.Empty(t, e.use("transform.other"))
}

func TestAnExtensionsStepGetsAUse(t *testing.T) {
	def := &payload.OpDef{
		Name:     "transform.mine.copy",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}},
		Results:  []payload.Slot{{Name: "copied", Type: transform.OpHandle}},
		Format:   "$target attr-dict `:` functional-type(operands, results)",
		Impls: []any{&transform.Semantics{Each: func(_ transform.State, _, target *payload.Op) ([]handles.Binding, error) {
			return []handles.Binding{handles.Ops(target)}, nil
		}}},
	}
	ctx := interp.NewContext(payload.Extension{Ops: []*payload.OpDef{def}})
	assert.Equal(t, "%copied = transform.mine.copy %target : (!h) -> !h", Use(ctx, def))
}
