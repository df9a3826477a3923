package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// The formats and slots that most transform ops share.
const (
	functionalFormat = "$target attr-dict `:` functional-type(operands, results)"
	targetFormat     = "$target attr-dict `:` type($target)"
)

var (
	targetOperand = []payload.Slot{{Name: "target", Type: transform.OpHandle}}
	onTarget      = []string{"target"}
	oneResult     = []payload.Slot{{Name: "result", Type: transform.OpHandle}}
)

// bind points each result at one op, or at none where that is nil.
func bind(ops ...*payload.Op) []handles.Binding {
	bindings := make([]handles.Binding, len(ops))
	for i, op := range ops {
		if op != nil {
			bindings[i] = handles.Ops(op)
		}
	}
	return bindings
}

// patternSet defines transform.apply_patterns.NAME, for a set that takes no options.
func patternSet(name, doc string, patterns func() []*payload.Pattern) *payload.OpDef {
	def := &payload.OpDef{Name: "transform.apply_patterns." + name, Doc: doc, Format: "attr-dict"}
	if patterns != nil {
		def.Impls = []any{&transform.PatternSet{Patterns: func(*payload.Op) []*payload.Pattern { return patterns() }}}
	}
	return def
}

// refuseOwnSchedule fails if target holds the running op, which a rewrite of it could erase.
func refuseOwnSchedule(op, target *payload.Op) error {
	if !target.Contains(op) {
		return nil
	}
	return transform.Definite(target, "the target holds the schedule that is running").
		Helpf(`match the functions first, with transform.structured.match ops{["func.func"]}`)
}

// handleTo is the constraint of a handle whose type names one kind of op.
func handleTo(name string) *payload.Constraint {
	t := payload.DialectType("transform.op", `"`+name+`"`)
	return &payload.Constraint{Name: "a " + t.String(), Match: func(given *payload.Type) bool { return given == t }}
}

func switchSlot(name string, on bool) payload.AttrSlot {
	return payload.AttrSlot{Name: name, Kind: payload.Boolean, Default: payload.Bool(on)}
}

// plainPass defines a pass without options.
func plainPass(name, anchor, doc string, run func(*payload.Rewriter, *payload.Op) error) *payload.Pass {
	return &payload.Pass{Name: name, Anchor: anchor, Doc: doc, Run: func(rw *payload.Rewriter, op *payload.Op,
		_ payload.PassOptions) error {
		return run(rw, op)
	}}
}

func infallible(run func(*payload.Rewriter, *payload.Op)) func(*payload.Rewriter, *payload.Op) error {
	return func(rw *payload.Rewriter, op *payload.Op) error {
		run(rw, op)
		return nil
	}
}

func listed(patterns ...*payload.Pattern) func() []*payload.Pattern {
	return func() []*payload.Pattern { return patterns }
}
