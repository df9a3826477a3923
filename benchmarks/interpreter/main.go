// Command interpreter times `tinytile-interp opt` beside mlir-opt, as whole processes, and measures how its
// time grows with the work, and that of each command with the depth of a model.
// It prints Markdown tables. Run it from the project's root, after `make build`.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"
)

var (
	tool    = flag.String("tool", "bin/tinytile-interp", "the binary to measure")
	mlirOpt = flag.String("mlir-opt", "mlir-opt-22", "upstream's tool")
	rows    = flag.String("rows", "", "measure only the rows that match this `regexp`")
	inFull  = flag.String("models", "mlp", "measure every command, not only the schedule, on the models that match this `regexp`")
	runs    = flag.Int("runs", 3, "take the best of this many runs, and of five times as many for a kernel")
	show    = flag.String("show", "", "print the module of this `row`, and measure nothing")
	scale   = flag.Float64("scale", 1, "multiply the size of each generated module")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *show != "" {
		all := slices.Concat(compared, stressed, models)
		i := slices.IndexFunc(all, func(w workload) bool { return w.name == *show })
		if i < 0 {
			return fmt.Errorf("no generated row is named %s", *show)
		}
		_, err := fmt.Print(all[i].module(all[i].scaled(*scale)))
		return err
	}
	chosen, err := regexp.Compile(*rows)
	if err != nil {
		return err
	}
	inEveryUse, err := regexp.Compile(*inFull)
	if err != nil {
		return err
	}
	if *tool, err = absolutePath(*tool); err != nil {
		return err
	}
	if _, err := exec.LookPath(*mlirOpt); err != nil {
		return fmt.Errorf("%w; install Debian's mlir-22-tools, or name the tool with -mlir-opt", err)
	}
	folder, err := os.MkdirTemp("", "tinytile-benchmark")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	b := bench{folder: folder}

	fmt.Println("| Work | tinytile-interp | mlir-opt | Speed-up | Ten times the work |\n|---|--:|--:|--:|--:|")
	for _, kernel := range []string{"conv_relu", "matmul", "attention"} {
		path := "benchmarks/kernels/workloads/" + kernel
		if chosen.MatchString(kernel) {
			_, cells := b.compare(5**runs, path+".mlir", "--transform-preload-library=transform-library-paths="+path+".schedule.mlir")
			b.row("| `%s` | %s | |", kernel, cells)
		}
	}
	for _, w := range compared {
		if chosen.MatchString(w.name) {
			ours, cells := b.compare(*runs, b.write(w, 1))
			b.row("| `%s` | %s | %s |", w.name, cells, b.growth(w, ours))
		}
	}
	fmt.Println("\n| Work | tinytile-interp | Ten times the work |\n|---|--:|--:|")
	for _, w := range stressed {
		if chosen.MatchString(w.name) {
			ours := b.measure(*runs, *tool, "opt", b.write(w, 1))
			b.row("| `%s` | %v | %s |", w.name, ours, b.growth(w, ours))
		}
	}
	b.depthTable(chosen, inEveryUse)
	return b.err
}

func absolutePath(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (w workload) scaled(factor float64) int { return max(int(math.Round(float64(w.size)*factor)), 1) }

// bench keeps its first error, after which it measures and prints nothing.
type bench struct {
	folder string
	err    error
}

// cost is the least wall time and the least processor time of some runs, and their peak memory.
type cost struct {
	time, processor time.Duration
	bytes           int64
}

func (c cost) String() string {
	return fmt.Sprintf("%.0f ms, %d MB", 1000*c.time.Seconds(), c.bytes>>20)
}

func (b *bench) row(format string, args ...any) {
	if b.err == nil {
		fmt.Printf(format+"\n", args...)
	}
}

// write has another process make the module: a child's peak memory starts from that of its parent.
func (b *bench) write(w workload, times float64) (path string) {
	path = filepath.Join(b.folder, w.name+".mlir")
	if b.err != nil {
		return path
	}
	file, err := os.Create(path)
	if b.err = err; err != nil {
		return path
	}
	generator := exec.Command(os.Args[0], "-show", w.name, "-scale", fmt.Sprint(times**scale))
	generator.Stdout = file
	b.err = errors.Join(generator.Run(), file.Close())
	return path
}

func (b *bench) compare(runs int, args ...string) (ours cost, cells string) {
	ours = b.measure(runs, *tool, append([]string{"opt"}, args...)...)
	theirs := b.measure(runs, *mlirOpt, args...)
	return ours, fmt.Sprintf("%v | %v | %.1fx", ours, theirs, theirs.time.Seconds()/ours.time.Seconds())
}

func (b *bench) growth(w workload, base cost) string {
	if w.capped {
		return ""
	}
	return fmt.Sprintf("%.1fx the time", b.measure(*runs, *tool, "opt", b.write(w, 10)).time.Seconds()/base.time.Seconds())
}

func (b *bench) measure(runs int, program string, args ...string) cost {
	return b.measureCommand(runs, "", program, append(args, "--transform-interpreter", "-o", filepath.Join(b.folder, "out.mlir")))
}

// measureCommand runs a program in a folder, each time with an empty cache of compiled kernels.
func (b *bench) measureCommand(runs int, folder, program string, args []string) cost {
	best := cost{time: math.MaxInt64, processor: math.MaxInt64}
	cache := filepath.Join(b.folder, "cache")
	for ; runs > 0 && b.err == nil; runs-- {
		command := exec.Command(program, args...)
		command.Dir = folder
		command.Env = append(os.Environ(), "TINYTILE_CACHE="+cache)
		var messages ending
		command.Stdout = &messages
		command.Stderr = &messages
		start := time.Now()
		if err := command.Run(); err != nil {
			b.err = fmt.Errorf("%v: %w\n%s", command, err, messages)
			break
		}
		best.time = min(best.time, time.Since(start))
		best.processor = min(best.processor, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
		b.err = os.RemoveAll(cache)
		peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
		if runtime.GOOS != "darwin" {
			peak <<= 10
		}
		best.bytes = max(best.bytes, peak)
	}
	return best
}

// ending keeps the last of what is written to it. All of a long diff would count towards the next child's peak memory.
type ending []byte

func (e *ending) Write(data []byte) (int, error) {
	const kept = 2000
	*e = append(*e, data...)
	*e = slices.Delete(*e, 0, max(len(*e)-kept, 0))
	return len(data), nil
}
