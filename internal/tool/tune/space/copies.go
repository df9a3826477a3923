package space

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// ProgramAt returns a copy of a program in which a point is selected.
func (s *Space) ProgramAt(program *interp.Program, p Point) *interp.Program {
	copied, _ := s.selectedCopy(program, p)
	copied.Context = program.Context
	return copied
}

// selectedCopy is copyOf with a point selected, but gives the originals of the open choices alone.
func (s *Space) selectedCopy(program *interp.Program, p Point) (*interp.Program, map[*payload.Op]*payload.Op) {
	run, original := copyOf(program)
	rw := payload.NewRewriter(run.Context)
	open := map[*payload.Op]*payload.Op{}
	for copied, op := range original {
		if i := slices.IndexFunc(s.Choices, func(c *Choice) bool { return c.Op == op }); i >= 0 {
			choice.Choice{Op: copied}.Select(rw, s.Choices[i].Option(p[i]))
			open[copied] = op
		}
	}
	return run, open
}

// copyOf returns a program that can be changed and run without a word, and the original of each op of its schedule.
func copyOf(program *interp.Program) (*interp.Program, map[*payload.Op]*payload.Op) {
	quiet := program.Context.WithReporter(nil)
	rw := payload.NewRewriter(quiet)
	run := &interp.Program{Context: quiet, Payload: rw.Clone(program.Payload, nil)}
	var originals []*payload.Op
	program.Entry.Parent().Walk(func(op *payload.Op) { originals = append(originals, op) })
	original := map[*payload.Op]*payload.Op{}
	rw.Clone(program.Entry.Parent(), nil).Walk(func(copied *payload.Op) {
		op := originals[len(original)]
		original[copied] = op
		if op == program.Entry {
			run.Entry = copied
		}
	})
	return run, original
}
