package interp

import (
	"fmt"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

func (m *machine) RunText(text string, args ...handles.Binding) ([]handles.Binding, error) {
	entry := m.embedded[text]
	if entry == nil {
		var err error
		entry, err = readEmbedded(m.rw.Context(), payload.NewSource("<"+m.step.Op.Name()+">", text))
		if err != nil {
			return nil, fmt.Errorf("the sequence that this step runs is not valid: %w", err)
		}
		m.embedded[text] = entry
	}
	point := m.rw.Point()
	loc := m.rw.Loc
	results, err := m.Run(entry.Body(), args...)
	m.rw.SetPoint(point)
	m.rw.Loc = loc
	return results, err
}

// readEmbedded returns the first sequence of a text, linked with the stock sequences that it needs.
func readEmbedded(ctx *payload.Context, source *payload.Source) (*payload.Op, error) {
	module, err := grammar.Parse(ctx, source, grammar.ParseOptions{})
	if err != nil {
		return nil, err
	}
	var entry *payload.Op
	module.WalkDown(func(op *payload.Op) bool {
		if entry == nil && op.Is(sequences.Name) && op.Body() != nil {
			entry = op
		}
		return entry == nil
	})
	if entry == nil {
		return nil, payload.Errorf(source.At(0), "it holds no %s", sequences.Name)
	}
	schedule, err := library.Link(ctx, library.LinkOptions{Modules: []*payload.Op{module}})
	if err != nil {
		return nil, err
	}
	return entry, payload.Verify(schedule)
}
