package report

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"
)

//go:embed page.css
var style string

// page is written with printf, since a template package would add to every command's start-up.
type page struct {
	strings.Builder
	*Results
	scale scale
}

// printf escapes the arguments that are strings.
func (p *page) printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			for _, pair := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&quot;"}} {
				text = strings.ReplaceAll(text, pair[0], pair[1])
			}
			args[i] = text
		}
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// HTML is one page that needs no other file, and runs no script.
func (r *Results) HTML() string {
	p := &page{Results: r, scale: scaleOf(r.Trials)}
	p.printf(`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">`)
	p.printf("<title>Tuning %s</title>", r.Title)
	p.WriteString("<style>\n" + style + "</style>\n")
	p.printf("<h1>Tuning <code>%s</code></h1>", r.Title)
	if winner := r.Winner(); winner != nil {
		p.printf(`<p class="headline">%s</p><p><code>%s</code></p>`, r.Score(winner.Score()), r.SetFlags(winner.Point))
	} else {
		p.printf(`<p class="headline">No candidate works</p>`)
	}
	p.printf(`<p class="verdict">%s</p><p class="aside">%s. The last run: %s search, seed %d, %v.</p>`,
		r.verdict(), r.tally(), r.Strategy, r.Seed, r.Elapsed.Round(time.Second))
	if p.scale.isUsable() {
		p.history()
		p.effects()
	}
	p.finalists()
	p.failures()
	p.printf("</html>")
	return p.String()
}

func (p *page) finalists() {
	if len(p.Finalists) == 0 {
		return
	}
	p.printf(`<h2>The leaders, measured again</h2><table><tr><th><th>Median<th>Range<th>Choices`)
	for _, f := range p.Finalists {
		var roles []string
		if f == p.Winner() {
			roles = append(roles, "chosen")
		}
		if f.IsDefault {
			roles = append(roles, "default")
		}
		p.printf("<tr><th>%s", strings.Join(roles, ", "))
		if f.Failure != nil {
			p.printf(`<td colspan="2">%s`, firstLine(f.Failure.Error()))
		} else {
			p.printf(`<td class="number">%s<td class="number">%s to %s`,
				p.Score(f.Score()), p.number(slices.Min(f.Scores)), p.number(slices.Max(f.Scores)))
		}
		p.printf("<td><code>%s</code>", p.Space.Describe(f.Point))
	}
	p.printf("</table>")
}

func (p *page) failures() {
	p.printf("<h2>Failures by cause</h2>")
	causes := p.causes()
	if causes == nil {
		p.printf("<p>No trial failed.</p>")
		return
	}
	p.printf("<table><tr><th>Trials<th>Kind<th>The first of them")
	for _, c := range causes {
		p.printf(
			`<tr><td class="number"><span class="bar" style="width:%dpx"></span> %d<td class="number">%s<td>%s<br><code class="aside">%s</code>`,
			1+80*c.count/causes[0].count, c.count, string(c.first.Status), c.first.Error, p.SetFlags(c.first.Point))
	}
	p.printf("</table>")
}
