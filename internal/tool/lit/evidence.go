package lit

import (
	"context"
	"sync/atomic"
)

// evidence is what a test has to show for its pass. A --check that could not be made only warns, so its status shows nothing.
type evidence struct {
	// found is set by a --check that was made, and by any other kind of check in a RUN line.
	found atomic.Bool
	// missed is set by a --check that could not be made.
	missed atomic.Bool
}

type evidenceKey struct{}

// NoteCheck tells the test that is running a command, if there is one, whether the command's --check could be made.
func NoteCheck(ctx context.Context, made bool) {
	e, inTest := ctx.Value(evidenceKey{}).(*evidence)
	switch {
	case inTest && made:
		e.found.Store(true)
	case inTest:
		e.missed.Store(true)
	}
}
