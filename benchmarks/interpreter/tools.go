package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A use is a command line for a model, in which MODEL is its file, and TEST a test that schedules it.
type use struct {
	name, args string
	// share is the part of a model's size at which it is measured.
	share float64
}

var uses = []use{
	{"--schedule=cpu", "--schedule=cpu MODEL -o out.mlir", 1},
	{"--diff", "--schedule=cpu --diff MODEL -o out.mlir", 1},
	{"--trace", "--schedule=cpu --trace=steps.html MODEL -o out.mlir", 1},
	{"--timing", "--schedule=cpu --timing MODEL -o out.mlir", 1},
	{"--check", "--schedule=cpu --check --strict MODEL -o out.mlir", 1},
	{"run", "run --schedule=cpu MODEL", 1},
	{"build", "build --schedule=cpu MODEL -o model.so", 1},
	{"--emit=c", "--schedule=cpu --emit=c MODEL -o out.c", 1},
	{"--schedule=lower_to_llvm", "--schedule=lower_to_llvm MODEL -o out.mlir", 1},
	{"--schedule=gpu", "--schedule=gpu --emit=opencl MODEL -o out.c", 1},
	{"test --coverage", "test --coverage=out.lcov TEST", 1},
	{"tune", "tune --schedule=cpu --trials=1 --time=1ms MODEL -o out.mlir", 1},
	{"bench --profile", "bench --schedule=cpu --profile --time=1ms MODEL", 0.1}, // It compiles every layer, even equal ones.
}

// depthTable prints the processor time and peak memory of each use, with those of the C compiler that it runs.
// A row's name is that of its model, a space, and that of its use.
func (b *bench) depthTable(chosen, inEveryUse *regexp.Regexp) {
	fmt.Println("\n| Model | Use | Layers | Processor time, memory | Ten times the layers | Time | Memory |\n|---|---|--:|--:|--:|--:|--:|")
	for _, model := range models {
		for i, u := range uses {
			if !chosen.MatchString(model.name+" "+u.name) || i > 0 && !inEveryUse.MatchString(model.name) {
				continue
			}
			shallow := b.measureUse(model, u, u.share)
			deep := b.measureUse(model, u, 10*u.share)
			b.row("| `%s` | `%s` | %d | %v | %v | %.1fx | %.1fx |", model.name, u.name, model.scaled(u.share**scale), shallow, deep,
				deep.time.Seconds()/shallow.time.Seconds(), float64(deep.bytes)/float64(shallow.bytes))
		}
	}
}

func (b *bench) measureUse(model workload, u use, times float64) cost {
	file := filepath.Base(b.write(model, times))
	if b.err == nil {
		b.err = os.WriteFile(filepath.Join(b.folder, "test.mlir"), []byte("// RUN: tinytile-interp --schedule=cpu %S/"+file+" -o %t\n"), 0o600)
	}
	args := strings.Fields(strings.NewReplacer("MODEL", file, "TEST", "test.mlir").Replace(u.args))
	measured := b.measureCommand(*runs, b.folder, *tool, args)
	measured.time = measured.processor
	return measured
}
