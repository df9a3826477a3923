package command

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// timingFlags ask where opt's time goes.
type timingFlags struct {
	on              bool
	display, format string
}

func (f *timingFlags) table() []optFlag {
	return []optFlag{
		{name: "mlir-timing", on: &f.on, doc: "print the time of reading, each pass and printing, to standard error"},
		{name: "mlir-timing-display", text: &f.display, choices: []string{"tree", "list"},
			doc: "tree for the order of the pipeline, or list for the slowest first"},
		{name: "mlir-output-format", text: &f.format, choices: []string{"text", "json"}, doc: "the form of the timings: text or json"},
	}
}

// A stopwatch adds up time by name.
type stopwatch struct {
	start time.Time
	laps  []lap
}

type lap struct {
	name    string
	elapsed time.Duration
}

func (s *stopwatch) measure(name string, work func() error) error {
	start := time.Now()
	err := work()
	i := slices.IndexFunc(s.laps, func(l lap) bool { return l.name == name })
	if i < 0 {
		i = len(s.laps)
		s.laps = append(s.laps, lap{name: name})
	}
	s.laps[i].elapsed += time.Since(start)
	return err
}

// report has the layout of mlir-opt's, which scripts read.
func (s *stopwatch) report(w io.Writer, flags timingFlags) {
	total := time.Since(s.start)
	rest := total
	for _, l := range s.laps {
		rest -= l.elapsed
	}
	if flags.display == "list" {
		slices.SortStableFunc(s.laps, func(a, b lap) int { return cmp.Compare(b.elapsed, a.elapsed) })
	}
	var rows []string
	for _, l := range append(s.laps, lap{"Rest", rest}, lap{"Total", total}) {
		const percent = 100
		share := percent * l.elapsed.Seconds() / total.Seconds()
		row := fmt.Sprintf("  %8.4f (%5.1f%%)  %s", l.elapsed.Seconds(), share, l.name)
		if flags.format == "json" {
			row = fmt.Sprintf(`{"wall": {"duration": %8.4f, "percentage": %5.1f}, "name": %q}`, l.elapsed.Seconds(), share, l.name)
		}
		rows = append(rows, row)
	}
	if flags.format == "json" {
		fmt.Fprintf(w, "[\n%s\n]\n", strings.Join(rows, ",\n"))
		return
	}
	const rule = "===-------------------------------------------------------------------------==="
	fmt.Fprintf(w, "%s\n                         ... Execution time report ...\n%s\n", rule, rule)
	fmt.Fprintf(w, "  Total Execution Time: %.4f seconds\n\n  ----Wall Time----  ----Name----\n%s\n",
		total.Seconds(), strings.Join(rows, "\n"))
}
