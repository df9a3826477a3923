package command

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// keepSchedule moves the entry, and the sequences that it reaches, to the end of the payload.
func keepSchedule(p *interp.Program) {
	rw := payload.NewRewriter(p.Context)
	schedule := p.Entry.Parent()
	reached := choice.Reachable(p.Entry)
	for sequence := range schedule.Body().Ops() {
		if !slices.Contains(reached, sequence) {
			rw.Erase(sequence)
		}
	}
	rw.Move(schedule, payload.AtEnd(p.Payload.Body()))
}
