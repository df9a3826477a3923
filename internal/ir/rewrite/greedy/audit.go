package greedy

import (
	"slices"

	"github.com/tinytile/tinytile/internal/support/audit"
	"github.com/tinytile/tinytile/payload"
)

func isNoMatch(err error) bool {
	_, noMatch := err.(payload.NoMatch) //nolint:errorlint // errors.As would allocate on every try.
	return noMatch
}

func tryPattern(rw *payload.Rewriter, pattern *payload.Pattern, op *payload.Op) error {
	if audit.Enabled() {
		return tryAudited(rw, pattern, op)
	}
	return pattern.Rewrite(rw, op)
}

// tryAudited holds a pattern to its word: if it reports no match, the IR is as it was. Every change goes
// through the rewriter, so listening is enough, and costs nothing for the size of the IR. The exception is
// Rewriter.TakeRegion, which tells no one, so the root's blocks are compared too. A pattern may build ops
// in order to decide, provided that it erases them again.
func tryAudited(rw *payload.Rewriter, pattern *payload.Pattern, op *payload.Op) error {
	var created, touched []*payload.Op
	touch := func(changed *payload.Op) { touched = append(touched, changed) }
	stop := rw.Listen(&payload.Listener{
		Inserted: func(inserted *payload.Op) { created = append(created, inserted) },
		Modified: touch,
		Erasing:  touch,
	})
	defer stop()
	blocks := blocksOf(op)
	err := pattern.Rewrite(rw, op)
	if !isNoMatch(err) {
		return err
	}
	fail := func(did string, to *payload.Op) error {
		audit.Failf("the pattern %s reported no match on %s (%v), but %s %s", pattern.Name, op.Name(), err, did, to.Name())
		return err
	}
	for _, changed := range touched {
		if !slices.Contains(created, changed) {
			return fail("changed or erased", changed)
		}
	}
	for _, inserted := range created {
		if !inserted.IsErased() {
			return fail("left behind a new", inserted)
		}
	}
	if !slices.Equal(blocks, blocksOf(op)) {
		return fail("took blocks from", op)
	}
	return err
}

func blocksOf(op *payload.Op) []*payload.Block {
	var blocks []*payload.Block
	for _, region := range op.Regions() {
		blocks = append(blocks, region.Blocks()...)
	}
	return blocks
}
