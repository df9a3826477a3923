// Package report presents a finished search, as a few lines and as a page.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tinytile/tinytile/internal/tool/tune"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
)

// Results is a search with its outcome.
type Results struct {
	*tune.Search
	Finalists []*tune.Finalist
	Title     string
	Elapsed   time.Duration
	// Timed says that scores are seconds. Flops is then the work of one run, or 0.
	Timed bool
	Flops float64
}

// Winner is the chosen candidate, or nil.
func (r *Results) Winner() *tune.Finalist {
	if len(r.Finalists) == 0 || r.Finalists[0].Failure != nil {
		return nil
	}
	return r.Finalists[0]
}

// Score spells a score, with the rate if that is known.
func (r *Results) Score(score float64) string {
	if r.Flops > 0 {
		return fmt.Sprintf("%s (%.1f GFLOP/s)", r.number(score), r.Flops/score/1e9)
	}
	return r.number(score)
}

func (r *Results) number(score float64) string {
	switch {
	case !r.Timed:
		return fmt.Sprintf("%.6g", score)
	case score >= 1:
		return fmt.Sprintf("%.4g s", score)
	case score >= 1e-3:
		return fmt.Sprintf("%.4g ms", score*1e3)
	}
	return fmt.Sprintf("%.4g us", score*1e6)
}

// SetFlags selects a point on a shell's command line.
func (r *Results) SetFlags(p space.Point) string {
	var flags []string
	for i, c := range r.Space.Choices {
		setting := c.Name + "=" + c.Label(p[i])
		if strings.ContainsFunc(setting, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("=_.-", r)
		}) {
			setting = "'" + strings.ReplaceAll(setting, "'", `'\''`) + "'"
		}
		if r.Space.IsReached(p, i) {
			flags = append(flags, "--set="+setting)
		}
	}
	return strings.Join(flags, " ")
}

// cause is the trials that failed for one reason.
type cause struct {
	first tune.Trial
	count int
}

// causes groups failures whose messages differ only in their numbers, the largest group first.
func (r *Results) causes() (causes []*cause) {
	byKey := map[string]*cause{}
	for _, t := range r.Trials {
		if t.Status == triallog.OK {
			continue
		}
		place, message, _ := strings.Cut(firstLine(t.Error), " ")
		key := string(t.Status) + place + strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) {
				return -1
			}
			return r
		}, message)
		if byKey[key] == nil {
			byKey[key] = &cause{first: t}
			causes = append(causes, byKey[key])
		}
		byKey[key].count++
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return cmp.Compare(b.count, a.count) })
	return causes
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func (r *Results) tally() string {
	failed := 0
	reused := 0
	for _, t := range r.Trials {
		if t.Status != triallog.OK {
			failed++
		}
		if t.Reused {
			reused++
		}
	}
	return fmt.Sprintf("%d of %v schedules tried: %d failed, %d gave the same code as an earlier one",
		len(r.Trials), r.Solutions.Count(), failed, reused)
}

// verdict compares the winner with the default, or is "" if there is none.
func (r *Results) verdict() string {
	i := slices.IndexFunc(r.Finalists, func(f *tune.Finalist) bool { return f.IsDefault })
	switch {
	case i < 0 || r.Winner() == nil || len(r.Space.Choices) == 0:
		return ""
	case i == 0:
		return "the default stays: no candidate was clearly better"
	case r.Finalists[i].Failure != nil:
		return "the default fails: " + firstLine(r.Finalists[i].Failure.Error())
	case r.Timed:
		byDefault := r.Finalists[i].Score()
		return fmt.Sprintf("%.2f times as fast as the default, at %s", byDefault/r.Winner().Score(), r.Score(byDefault))
	}
	return "the default scores " + r.Score(r.Finalists[i].Score())
}

// Summary is for the terminal.
func (r *Results) Summary() string {
	const mostCauses = 3
	lines := []string{r.tally()}
	causes := r.causes()
	for _, c := range causes[:min(len(causes), mostCauses)] {
		lines = append(lines, fmt.Sprintf("  %d %s, as in: %s", c.count, c.first.Status, firstLine(c.first.Error)))
	}
	if len(causes) > mostCauses {
		lines = append(lines, fmt.Sprintf("  --report has the other %d causes", len(causes)-mostCauses))
	}
	if winner := r.Winner(); winner != nil {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("best: %s: %s", r.Score(winner.Score()), r.Space.Describe(winner.Point)), ": "))
	}
	if verdict := r.verdict(); verdict != "" {
		lines = append(lines, verdict)
	}
	return strings.Join(lines, "\n") + "\n"
}
