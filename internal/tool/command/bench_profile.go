package command

import (
	"fmt"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/tinytile/tinytile/internal/tool/backend"
)

// profileRow is one source line in `bench --profile`. The row without a line is for what lies between the loops.
type profileRow struct {
	Line        int      `json:"line,omitempty"`
	Op          string   `json:"op,omitempty"`
	Share       float64  `json:"share"`
	Seconds     float64  `json:"seconds"`
	GFlops      float64  `json:"gflops,omitempty"`
	ShareOfPeak float64  `json:"share_of_peak,omitempty"`
	ScalarShare float64  `json:"scalar_share,omitempty"`
	LaneByLane  []string `json:"lane_by_lane,omitempty"`
}

// addProfile divides the shortest time among the lines.
func (r *benchResult) addProfile(lines []*backend.Line) {
	for _, line := range lines {
		row := profileRow{
			Line: line.Loc.Line(), Op: line.Op, Share: line.Share, Seconds: line.Share * r.MinSeconds,
			ScalarShare: line.Scalar / line.Share, LaneByLane: line.LaneByLane,
		}
		if row.Seconds > 0 && r.CorePeak > 0 {
			row.GFlops = line.Flops / row.Seconds / 1e9
			row.ShareOfPeak = row.GFlops / r.CorePeak / float64(min(r.Threads, runtime.NumCPU()))
		}
		r.Profile = append(r.Profile, row)
	}
}

func profileTable(rows []profileRow) string {
	const leastShown = 0.005
	if rows == nil {
		return ""
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\nline\tms\tshare\tof peak\t  op\n")
	hidden := 0
	rest := 0.0
	for _, row := range rows {
		if row.Share < leastShown {
			hidden++
			rest += row.Share
		} else {
			fmt.Fprintln(table, row)
		}
	}
	_ = table.Flush() // A string takes everything.
	if hidden > 0 {
		fmt.Fprintf(&text, "%.1f%% is in lines that take less than %.1f%% each; --json has them\n", 100*rest, 100*leastShown)
	}
	return text.String()
}

func (r profileRow) String() string {
	const noticeable = 0.05
	times := fmt.Sprintf("%.3f\t%.1f%%", r.Seconds*1e3, 100*r.Share)
	if r.Line == 0 {
		return "\t" + times + "\t\t  outside any loop"
	}
	peak := ""
	if r.ShareOfPeak > 0 {
		peak = fmt.Sprintf("%.0f%%", 100*r.ShareOfPeak)
	}
	what := r.Op
	if r.ScalarShare >= noticeable {
		what += fmt.Sprintf(", %.0f%% in scalar loops", 100*r.ScalarShare)
	}
	if r.LaneByLane != nil {
		what += ", with " + strings.Join(r.LaneByLane, " and ") + " lane by lane"
	}
	return fmt.Sprintf("%d\t%s\t%s\t  %s", r.Line, times, peak, what)
}
