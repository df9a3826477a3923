package interp

import (
	"fmt"
	"io"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

func (m *machine) Rewriter() *payload.Rewriter { return m.rw }
func (m *machine) Root() *payload.Op           { return m.root }

func (m *machine) Binding(handle *payload.Value) handles.Binding { return m.table.Get(handle) }
func (m *machine) Ops(handle *payload.Value) []*payload.Op       { return m.table.Get(handle).Ops() }
func (m *machine) Values(handle *payload.Value) []*payload.Value { return m.table.Get(handle).Values() }
func (m *machine) Params(handle *payload.Value) []payload.Attr   { return m.table.Get(handle).Params() }
func (m *machine) Follow(op, replacement *payload.Op)            { m.table.Follow(op, replacement) }

func (m *machine) Run(block *payload.Block, args ...handles.Binding) ([]handles.Binding, error) {
	if len(args) != block.NumArgs() {
		return nil, payload.Errorf(block.Parent().Loc(), "this sequence takes %d arguments, but is given %d", block.NumArgs(), len(args))
	}
	return m.runOnce(block, partial, args)
}

// runOnce is run, for a block that may be reached again from within itself.
func (m *machine) runOnce(block *payload.Block, how mode, args []handles.Binding) ([]handles.Binding, error) {
	if _, active := m.running[block]; active {
		return nil, payload.Errorf(block.Parent().Loc(), "@%s is reached again while it is still running", block.Parent().SymbolName())
	}
	return m.run(block, how, args)
}

func (m *machine) Sequence(name string) *payload.Op {
	if found := m.symbols.Resolve(m.step.Op, payload.SymbolRefAttr{Name: name}); found.Is(sequences.Name) {
		return found
	}
	return nil
}

func (m *machine) Print(text string) {
	if m.options.Output != nil {
		_, _ = io.WriteString(m.options.Output, text) // Like a log line, it must not fail the schedule.
	}
}

func (m *machine) Unsafe(target *payload.Op, format string, args ...any) error {
	reason := fmt.Errorf(format, args...)
	if !m.options.AllowUnsafe {
		return transform.Silenceable(target, "this step would change the result: %w", reason).
			Helpf("--allow-unsafe applies it anyway")
	}
	m.warn(target, "", "this step changes the result: "+reason.Error(), format)
	return nil
}

func (m *machine) Doubt(target *payload.Op, format string, args ...any) {
	m.warn(target, "`tinytile-interp --check` runs the kernel before and after the schedule",
		"this step may change the result: "+fmt.Sprintf(format, args...), format)
}

func (m *machine) Warn(target *payload.Op, format string, args ...any) {
	m.warn(target, "", fmt.Sprintf(format, args...), format)
}

// warning identifies a warning, so that it prints once however often its step runs.
type warning struct {
	step *payload.Op
	kind string
}

func (m *machine) warn(target *payload.Op, help, message, kind string) {
	if key := (warning{m.step.Op, kind}); !m.warned[key] {
		m.warned[key] = true
		d := payload.Warningf(m.step.Op.Loc(), "%s", message)
		d.Help = help
		addContext(d, target, m.step)
		m.rw.Context().Report(d)
	}
}
