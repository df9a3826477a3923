package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/tool/tune"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
)

// scale is the vertical axis of every plot. It is logarithmic unless a score is 0 or less.
type scale struct{ least, most float64 }

func scaleOf(trials []tune.Trial) scale {
	s := scale{math.Inf(1), math.Inf(-1)}
	for _, t := range trials {
		if t.Status == triallog.OK {
			s = scale{min(s.least, t.Score), max(s.most, t.Score)}
		}
	}
	return s
}

func (s scale) isUsable() bool { return s.least <= s.most }

// share is how far up the axis a score is, from 0 to 1.
func (s scale) share(score float64) float64 {
	switch {
	case s.least == s.most:
		return 0.5
	case s.least > 0:
		return math.Log(score/s.least) / math.Log(s.most/s.least)
	}
	return (score - s.least) / (s.most - s.least)
}

// ticks returns round scores that are well apart, starting with the best.
func (s scale) ticks() []float64 {
	const steps = 4
	ticks := []float64{s.least}
	for i := 1.0; i <= steps && s.least < s.most; i++ {
		score := s.least + (s.most-s.least)*i/steps
		if s.least > 0 {
			score = s.least * math.Pow(s.most/s.least, i/steps)
		}
		gap := score - ticks[len(ticks)-1]
		unit := math.Pow(10, math.Floor(math.Log10(gap/2)))
		ticks = append(ticks, math.Floor(score/unit)*unit)
	}
	return ticks
}

// plot is a frame with the scores' axis. Failures go in a strip above it.
type plot struct {
	*page
	width, height float64
}

const left, right, top, bottom, failedY = 64, 16, 30, 40, 12

func (p *page) plot(width, height float64, description string) plot {
	pl := plot{p, width, height}
	p.printf(`<svg viewBox="0 0 %g %g" role="img" aria-label="%s">`, width, height, description)
	for _, score := range p.scale.ticks() {
		p.printf(`<path class="grid" d="M%d %.1fH%g"/><text x="%d" y="%.1f" text-anchor="end">%s</text>`,
			left, pl.y(score), width-right, left-6, pl.y(score)+4, p.number(score))
	}
	if p.causes() != nil {
		p.printf(`<text x="%d" y="%d" text-anchor="end">failed</text>`, left-6, failedY+4)
	}
	return pl
}

func (p plot) x(share float64) float64 { return left + share*(p.width-left-right) }

func (p plot) y(score float64) float64 {
	return p.height - bottom - p.scale.share(score)*(p.height-bottom-top)
}

func (p plot) label(x, row float64, text string) {
	p.printf(`<text x="%.1f" y="%.1f" text-anchor="middle">%s</text>`, x, p.height-bottom+18+15*row, text)
}

func (p plot) dot(x float64, t tune.Trial) {
	class := "failed"
	y := float64(failedY)
	outcome := string(t.Status)
	if t.Status == triallog.OK {
		class = "trial"
		y = p.y(t.Score)
		outcome = p.Score(t.Score)
	}
	p.printf(`<circle class="%s" cx="%.1f" cy="%.1f" r="2.5"><title>%s: %s</title></circle>`, class, x, y, outcome, p.Space.Describe(t.Point))
}

// mostDots keeps the page of a long search small. The lines and marks still come from every trial.
const mostDots = 1500

func (p *page) isDrawn(i int) bool { return i%(1+len(p.Trials)/mostDots) == 0 }

func (p *page) history() {
	p.printf(`<h2>Best so far</h2><p class="aside">Each dot is a trial; point at one for its choices. Lower is better.</p>`)
	pl := p.plot(960, 300, "The score of each trial, and the best so far")
	count := len(p.Trials)
	at := func(trial int) float64 { return pl.x((float64(trial) - 0.5) / float64(count)) }
	best := math.Inf(1)
	line := ""
	for i, t := range p.Trials {
		improves := t.Status == triallog.OK && t.Score < best
		if improves && line == "" {
			best = t.Score
			line = fmt.Sprintf("M%.1f %.1f", at(i+1), pl.y(t.Score))
		} else if improves {
			best = t.Score
			line += fmt.Sprintf("H%.1fV%.1f", at(i+1), pl.y(t.Score))
		}
		if improves || p.isDrawn(i) {
			pl.dot(at(i+1), t)
		}
	}
	p.printf(`<path class="best" d="%sH%.1f"/>`, line, pl.x(1))
	step := 1
	for i := 0; count > 10*step; i++ {
		step = step * [...]int{4, 5, 4}[i%3] / 2
	}
	for trial := step; trial <= count; trial += step {
		pl.label(at(trial), 0, fmt.Sprint(trial))
	}
	pl.label(pl.x(0.5), 1, "trial")
	p.printf("</svg>")
}

// effect is the trials that reached a choice, in columns by its value.
type effect struct {
	choice  int
	columns []column
	// spread is how far apart the columns' best scores are, on the axis.
	spread float64
}

type column struct {
	first, last int64
	trials      []int
	scores      []float64 // Ascending.
}

func (p *page) effectOf(choice int) effect {
	const mostColumns = 12
	byValue := map[int64][]int{}
	for i, t := range p.Trials {
		if p.Space.IsReached(t.Point, choice) {
			byValue[t.Point[choice]] = append(byValue[t.Point[choice]], i)
		}
	}
	e := effect{choice: choice}
	values := slices.Sorted(maps.Keys(byValue))
	var bests []float64
	for run := range slices.Chunk(values, max((len(values)+mostColumns-1)/mostColumns, 1)) {
		c := column{first: run[0], last: run[len(run)-1]}
		for _, value := range run {
			c.trials = append(c.trials, byValue[value]...)
		}
		for _, i := range c.trials {
			if p.Trials[i].Status == triallog.OK {
				c.scores = append(c.scores, p.Trials[i].Score)
			}
		}
		slices.Sort(c.scores)
		if c.scores != nil {
			bests = append(bests, p.scale.share(c.scores[0]))
			e.spread = slices.Max(bests) - slices.Min(bests)
		}
		e.columns = append(e.columns, c)
	}
	return e
}

func (p *page) effects() {
	effects := make([]effect, len(p.Space.Choices))
	for i := range effects {
		effects[i] = p.effectOf(i)
	}
	effects = slices.DeleteFunc(effects, func(e effect) bool { return e.columns == nil })
	if len(effects) == 0 {
		return
	}
	slices.SortStableFunc(effects, func(a, b effect) int { return cmp.Compare(b.spread, a.spread) })
	p.printf(`<h2>The effect of each choice</h2><p class="aside">For each value, <b class="key">the best score</b> and the median, dashed. ` +
		`The choice whose best scores differ most comes first; the chosen value is shaded. ` +
		`A search that learns tries good values more often.</p><div class="effects">`)
	for _, e := range effects {
		p.effect(e)
	}
	p.printf("</div>")
}

func (p *page) effect(e effect) {
	c := p.Space.Choices[e.choice]
	p.printf("<figure><figcaption><code>%s</code></figcaption>", c.Name)
	pl := p.plot(470, 220, "The scores for each value of "+c.Name)
	width := (pl.x(1) - pl.x(0)) / float64(len(e.columns))
	half := min(width*0.4, 28)
	for n, col := range e.columns {
		middle := pl.x(0) + width*(float64(n)+0.5)
		w := p.Winner()
		if w != nil && p.Space.IsReached(w.Point, e.choice) && col.first <= w.Point[e.choice] && w.Point[e.choice] <= col.last {
			p.printf(`<rect class="chosen" x="%.1f" y="2" width="%.1f" height="%g"/>`, middle-half-3, 2*half+6, pl.height-bottom+4)
		}
		for _, i := range col.trials {
			_, offset := math.Modf(float64(i) * math.Phi)
			if p.isDrawn(i) {
				pl.dot(middle+half*0.8*(2*offset-1), p.Trials[i])
			}
		}
		if col.scores != nil {
			p.printf(`<path class="median" d="M%.1f %.1fh%.1f"/><path class="best" d="M%.1f %.1fh%.1f"/>`,
				middle-half, pl.y(col.scores[len(col.scores)/2]), 2*half, middle-half, pl.y(col.scores[0]), 2*half)
		}
		label := c.Label(col.first)
		row := 0.0
		if col.last != col.first {
			label += "–" + c.Label(col.last)
		}
		const letterWidth = 6.5
		if float64(len(label))*letterWidth > width {
			row = float64(n % 2)
		}
		pl.label(middle, row, label)
	}
	p.printf("</svg></figure>")
}
