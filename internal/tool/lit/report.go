package lit

import (
	"fmt"
	"html"
	"io"
	"path/filepath"
	"strings"
)

// printResult writes a result as the test command shows it: if all went well, only when verbose.
func printResult(w io.Writer, r Result, verbose bool) {
	for _, path := range r.Updated {
		fmt.Fprintf(w, "UPDATED: %s\n", path)
	}
	switch {
	case r.Status.Bad():
		fmt.Fprintf(w, "%v: %s\n%s\n\n", r.Status, r.Path, r.Report)
	case r.Status == Skipped:
		fmt.Fprintf(w, "%v: %s (%s)\n", r.Status, r.Path, r.Report)
	case verbose:
		fmt.Fprintf(w, "%v: %s\n", r.Status, r.Path)
	}
}

func printSummary(w io.Writer, results []Result) {
	var counts [Skipped + 1]int
	for _, r := range results {
		counts[r.Status]++
		if r.Status.Bad() && len(results) > 1 {
			fmt.Fprintf(w, "%v: %s\n", r.Status, r.Path)
		}
	}
	var parts []string
	for status, words := range [...]string{"passed", "failed", "failed as expected", "passed unexpectedly", "timed out", "skipped"} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", words))
		}
	}
	fmt.Fprintln(w, strings.Join(parts, ", "))
}

// writeJUnit writes the XML that CI services read, with a suite for each folder.
func writeJUnit(w io.Writer, results []Result) error {
	var suites []string
	members := map[string][]Result{}
	for _, r := range results {
		folder := filepath.ToSlash(filepath.Dir(r.Path))
		if members[folder] == nil {
			suites = append(suites, folder)
		}
		members[folder] = append(members[folder], r)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n", junitTotals(results))
	for _, suite := range suites {
		fmt.Fprintf(&b, "  <testsuite name=\"%s\" %s>\n", escape(suite), junitTotals(members[suite]))
		for _, r := range members[suite] {
			fmt.Fprintf(&b, `    <testcase classname="%s" name="%s" file="%s" time="%.3f">`,
				escape(suite), escape(filepath.Base(r.Path)), escape(r.Path), r.Elapsed.Seconds())
			headline, _, _ := strings.Cut(r.Report, "\n")
			if r.Status.Bad() {
				fmt.Fprintf(&b, `<failure type="%v" message="%s">%s</failure>`, r.Status, escape(headline), escape(r.Report))
			} else if r.Status == Skipped {
				fmt.Fprintf(&b, `<skipped message="%s"/>`, escape(headline))
			}
			b.WriteString("</testcase>\n")
		}
		b.WriteString("  </testsuite>\n")
	}
	_, err := io.WriteString(w, b.String()+"</testsuites>\n")
	return err
}

func junitTotals(results []Result) string {
	failures := 0
	skipped := 0
	seconds := 0.0
	for _, r := range results {
		seconds += r.Elapsed.Seconds()
		if r.Status.Bad() {
			failures++
		} else if r.Status == Skipped {
			skipped++
		}
	}
	return fmt.Sprintf(`tests="%d" failures="%d" errors="0" skipped="%d" time="%.3f"`, len(results), failures, skipped, seconds)
}

// escape also replaces the characters that XML cannot hold. Package xml would add to every command's start-up.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(c rune) rune {
		if c < ' ' && c != '\n' && c != '\t' || c == 0xFFFE || c == 0xFFFF {
			return '\uFFFD'
		}
		return c
	}, text))
}
