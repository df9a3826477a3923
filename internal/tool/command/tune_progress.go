package command

import (
	"fmt"
	"strings"
	"time"

	"github.com/tinytile/tinytile/internal/tool/tune"
)

// progressBar redraws one line on a terminal. Elsewhere it writes a line for each improvement.
type progressBar struct {
	*tuning
	live bool
	best *tune.Trial
}

func (b *progressBar) show(p tune.Progress) {
	if b.live {
		fmt.Fprintf(b.stderr, "\r%s\x1b[K", b.line(p, time.Since(b.start)))
	} else if p.Best != b.best {
		fmt.Fprintf(b.stderr, "trial %d: best so far %s: %s\n", p.Done, b.results.Score(p.Best.Score), b.subject.Space.Describe(p.Best.Point))
	}
	b.best = p.Best
}

// line fits 80 columns, since one that wraps could not be redrawn.
func (b *progressBar) line(p tune.Progress, elapsed time.Duration) string {
	const width, columns = 16, 79
	share := 0.0
	count := fmt.Sprint(p.Done)
	if b.flags.budget > 0 {
		share = elapsed.Seconds() / b.flags.budget.Seconds()
	}
	if p.Total > 0 {
		share = max(share, float64(p.Done)/float64(p.Total))
		if b.flags.budget == 0 {
			count += fmt.Sprint("/", p.Total)
		}
	}
	filled := int(min(share, 1) * width)
	line := fmt.Sprintf("[%s%s] %v, %s trials",
		strings.Repeat("#", filled), strings.Repeat("-", width-filled), elapsed.Round(time.Second), count)
	if p.Best != nil {
		line += ", best " + b.results.Score(p.Best.Score)
	}
	if p.Failed > 0 {
		line += fmt.Sprintf(", %d failed", p.Failed)
	}
	return line[:min(len(line), columns)]
}

func (b *progressBar) end() {
	if b.live {
		fmt.Fprintln(b.stderr)
	}
}

// stoppedEarly saves what it can of a search that will write no schedule.
func (b *progressBar) stoppedEarly() {
	if b.best != nil {
		fmt.Fprintf(b.stderr, "best so far, at %s: %s\n", b.results.Score(b.best.Score), b.results.SetFlags(b.best.Point))
	}
	if b.flags.logs != nil {
		fmt.Fprintf(b.stderr, "the same command resumes from %s\n", b.flags.logs[0])
	}
}
