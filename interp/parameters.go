package interp

import (
	"github.com/tinytile/tinytile/internal/holes"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// withNumbers returns a copy of a step in which numbers stand for the parameters in its attributes. The copy has a block
// of its own, whose arguments point where the step's operands do, so the schedule never changes. The caller must leave that block.
func (m *machine) withNumbers(op *payload.Op, parameterized *holes.Parameterized) (*payload.Op, error) {
	def, spec, err := parameterized.Fill(op, m.Params)
	if err != nil {
		return nil, transform.Silenceable(nil, "%w", err)
	}
	rw := payload.NewRewriter(m.rw.Context())
	rw.Loc = op.Loc()
	block := payload.NewBlock()
	for _, group := range spec.Operands {
		for i, handle := range group {
			group[i] = rw.AddArg(block, handle.Type())
			m.table.Bind(group[i], m.table.Get(handle))
		}
	}
	filled := rw.At(payload.AtEnd(block)).CreateFrom(def, spec)
	if err := payload.Verify(filled); err != nil {
		m.leave(block)
		return nil, transform.Silenceable(nil, "with the values of its parameters, %w", err)
	}
	return filled, nil
}
