package command

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/backend"
)

var benchCommand = command{
	name:     "bench",
	operands: "[flags] FILE",
	summary:  "Applies the schedule, if there is one, then compiles the kernel and times it.",
	examples: []string{"--threads=1 examples/conv_relu.mlir", "--schedule=cpu --json kernel.mlir", "--schedule=cpu --profile model.mlir"},
	declare:  declareBench,
}

// benchResult is what --json prints. The rates are left out if the work depends on run-time values.
type benchResult struct {
	Function      string       `json:"function"`
	Threads       int          `json:"threads"`
	Device        string       `json:"device,omitempty"`
	Runs          int          `json:"runs"`
	MinSeconds    float64      `json:"min_seconds"`
	MedianSeconds float64      `json:"median_seconds"`
	Flops         float64      `json:"flops,omitempty"`
	GFlops        float64      `json:"gflops,omitempty"`
	CorePeak      float64      `json:"core_peak_gflops,omitempty"`
	ShareOfPeak   float64      `json:"share_of_peak,omitempty"`
	Profile       []profileRow `json:"profile,omitempty"`
}

func declareBench(s *session, flags *pflag.FlagSet) func([]string) error {
	var kernel kernelFlags
	var inputs inputFlags
	kernel.declare(flags)
	inputs.declare(flags)
	budget := flags.Duration("time", time.Second, "how long to go on repeating the kernel, after three runs")
	asJSON := flags.Bool("json", false, "print one JSON object")
	profiled := flags.Bool("profile", false, "also give the time of each source line, and say what was not vectorized")
	return func(args []string) error {
		p, err := kernel.load(s, args)
		if err != nil {
			return err
		}
		function, err := kernel.chosen(p.Payload)
		if err != nil {
			return err
		}
		flops, counted := backend.Flops(function) // Before the schedule, so that padding and recomputation do not count.
		profiler := backend.NewProfiler(function)
		function, arrays, err := kernel.scheduledWith(s, p, &inputs)
		if err != nil {
			return err
		}
		compiled, err := backend.Compile(s.ctx, s.ir, function, kernel.native)
		if err != nil {
			return err
		}
		timing := backend.Timing{Least: 3, Most: 100_000, Budget: *budget}
		_, times, err := compiled.Time(s.ctx, arrays, io.Discard, timing)
		if err != nil {
			return err
		}
		r := benchResult{Function: function.SymbolName(), Threads: kernel.native.Threads, Runs: len(times), MinSeconds: times[0].Seconds(),
			MedianSeconds: times[len(times)/2].Seconds()}
		if r.Threads == 0 {
			r.Threads = runtime.NumCPU()
		}
		if kernel.native.Target.IsGPU() && backend.Launches(p.Payload) {
			r.Device = kernel.native.Target.Name
		}
		if counted && flops > 0 && r.MinSeconds > 0 {
			r.Flops = flops
			r.GFlops = flops / r.MinSeconds / 1e9
		}
		if r.GFlops > 0 && r.Device == "" {
			if r.CorePeak, err = backend.Peak(s.ctx, kernel.native); err != nil {
				return err
			}
			r.ShareOfPeak = r.GFlops / r.CorePeak / float64(min(r.Threads, runtime.NumCPU()))
		}
		if *profiled {
			lines, err := profiler.Profile(s.ctx, s.ir, function, kernel.native, arrays, timing)
			if err != nil {
				return err
			}
			r.addProfile(lines)
		}
		if *asJSON {
			return json.NewEncoder(s.stdout).Encode(r)
		}
		_, err = io.WriteString(s.stdout, r.String())
		return err
	}
}

func (r benchResult) String() string {
	threads := fmt.Sprintf("%d threads", r.Threads)
	if r.Threads == 1 {
		threads = "1 thread"
	}
	if r.Device != "" {
		threads = "the " + r.Device + " device, without copies"
	}
	text := fmt.Sprintf("@%s on %s: minimum %.4g ms, median %.4g ms, of %d runs\n", r.Function, threads, r.MinSeconds*1e3,
		r.MedianSeconds*1e3, r.Runs)
	if r.GFlops > 0 && r.Device != "" {
		text += fmt.Sprintf("%.1f GFLOP/s\n", r.GFlops)
	} else if r.GFlops > 0 {
		text += fmt.Sprintf("%.1f GFLOP/s, %.0f%% of the measured f32 peak, at %.1f GFLOP/s a core\n", r.GFlops, 100*r.ShareOfPeak,
			r.CorePeak)
	}
	return text + profileTable(r.Profile)
}
