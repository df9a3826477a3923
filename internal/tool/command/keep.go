package command

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// keepSchedule moves to the end of the payload the entry, the sequences that the payload's own file had, and all that those reach.
func keepSchedule(p *interp.Program) error {
	rw := payload.NewRewriter(p.Context)
	schedule := p.Entry.Parent()
	kept := map[*payload.Op]bool{}
	for sequence := range schedule.Body().Ops() {
		if kept[sequence] || sequence != p.Entry && sequence.Loc().Source() != p.Payload.Loc().Source() {
			continue
		}
		for _, reached := range choice.Reachable(sequence) {
			kept[reached] = true
		}
	}
	for sequence := range schedule.Body().Ops() {
		if !kept[sequence] {
			rw.Erase(sequence)
		}
	}
	if err := payload.Verify(schedule); err != nil { // Another sequence may include the entry, which --set has given fewer parameters.
		return fmt.Errorf("the schedule cannot be kept with these settings: %w", err)
	}
	rw.Move(schedule, payload.AtEnd(p.Payload.Body()))
	return nil
}
