package command

import (
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/payload"
)

var buildCommand = command{
	name:     "build",
	operands: "-o NAME.so|NAME.o|NAME.c [flags] FILE",
	summary:  "Applies the schedule, if there is one, and compiles each public function to a C function, with a header.",
	examples: []string{"-o conv.so examples/conv_relu.mlir", "--schedule=cpu --threads=1 -o kernel.c kernel.mlir"},
	declare:  declareBuild,
}

func declareBuild(s *session, flags *pflag.FlagSet) func([]string) error {
	var kernel kernelFlags
	kernel.declare(flags)
	output := flags.StringP("output", "o", "", "the `FILE` to write; NAME.h goes beside it")
	return func(args []string) error {
		if !slices.Contains([]string{".so", ".dylib", ".o", ".c", ".cu"}, filepath.Ext(*output)) {
			return usagef("-o must name a file that ends in .so, .dylib, .o, .c or .cu")
		}
		p, err := kernel.load(s, args)
		if err != nil {
			return err
		}
		if err := kernel.schedule.apply(s, p, s.stderr); err != nil {
			return err
		}
		s.warnIfAllOnHost(p.Payload, kernel.native.Target)
		functions := backend.Functions(p.Payload, true)
		if kernel.function != "" {
			only, err := kernel.chosen(p.Payload)
			if err != nil {
				return err
			}
			functions = []*payload.Op{only}
		}
		return backend.Build(s.ctx, s.ir, functions, *output, kernel.native)
	}
}
