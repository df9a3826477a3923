package tune

import (
	"crypto/sha256"
	"fmt"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/interp"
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
	generic := grammar.PrintOptions{Generic: true, LocalScope: true}
	var parts []string
	for _, sequence := range choice.Reachable(program.Entry) {
		parts = append(parts, grammar.Text(sequence, generic))
	}
	for _, c := range s.Choices {
		parts = append(parts, c.Name)
	}
	return triallog.Identity{Schedule: digest(parts...), Payload: digest(grammar.Text(program.Payload, generic)), Method: method}
}
