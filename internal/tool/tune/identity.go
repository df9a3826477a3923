package tune

import (
	"crypto/sha256"
	"fmt"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// Identify names a search, before it selects anything. Comments, layout, value names, file names and
// sequences that are never reached make no difference. Logs store the result, so it must not change.
func Identify(program *interp.Program, s *space.Space, method string) triallog.Identity {
	return triallog.Identity{Schedule: ScheduleDigest(program, s), Payload: digest(canonicalText(program.Payload)), Method: method}
}

// ScheduleDigest is the part of an identity that stands for the schedule and its open choices.
func ScheduleDigest(program *interp.Program, s *space.Space) string {
	var parts []string
	for _, sequence := range choice.Reachable(program.Entry) {
		parts = append(parts, canonicalText(sequence))
	}
	for _, c := range s.Choices {
		parts = append(parts, c.Name)
	}
	return digest(parts...)
}

func canonicalText(op *payload.Op) string {
	return grammar.Text(op, grammar.PrintOptions{Generic: true, LocalScope: true})
}
