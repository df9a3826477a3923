package command

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/payload"
)

var runCommand = command{
	name:     "run",
	operands: "[flags] FILE",
	summary:  "Applies the schedule, if there is one, and runs the kernel.",
	examples: []string{
		"examples/conv_relu.mlir",
		"--schedule=cpu --input=a.npy --input=b.npy --output=c.npy matmul.mlir",
		"--no-schedule --engine=eval kernel.mlir",
	},
	declare: declareRun,
}

func declareRun(s *session, flags *pflag.FlagSet) func([]string) error {
	var kernel kernelFlags
	var inputs inputFlags
	kernel.declare(flags)
	inputs.declare(flags)
	files := flags.StringArray("output", nil,
		"an .npy `FILE` for each result or, without results, each memref argument (default: print them)")
	engine := flags.String("engine", "", "native, or eval for the built-in evaluator (default: native if there is a C compiler)")
	return func(args []string) error {
		if err := checkEngineName(*engine); err != nil {
			return err
		}
		p, err := kernel.load(s, args)
		if err != nil {
			return err
		}
		function, arrays, err := kernel.scheduledWith(s, p, &inputs)
		if err != nil {
			return err
		}
		outputs, err := s.execute(*engine, function, arrays, kernel.native)
		if err != nil {
			return err
		}
		return s.deliver(function, outputs, *files)
	}
}

func (s *session) execute(engine string, function *payload.Op, args []*array.Array, options backend.Options) ([]*array.Array, error) {
	if _, missing := backend.Compiler(); engine == "eval" || engine == "" && missing != nil && !options.Target.IsGPU() {
		return eval.Run(s.ctx, s.ir, function, args, s.stdout)
	}
	kernel, err := backend.Compile(s.ctx, s.ir, function, options)
	if err != nil {
		return nil, err
	}
	return kernel.Run(s.ctx, args, s.stdout)
}

// deliver saves the first outputs in the files, and prints the rest.
func (s *session) deliver(function *payload.Op, outputs []*array.Array, files []string) error {
	if len(files) > len(outputs) {
		return payload.Errorf(function.Loc(), "@%s has %d outputs, but --output is given %d times", function.SymbolName(), len(outputs),
			len(files))
	}
	for i, output := range outputs {
		path := ""
		write := func(w io.Writer) error {
			_, err := fmt.Fprintf(w, "output %d: %s\n%v\n", i, output.Type(), output)
			return err
		}
		if i < len(files) {
			path = files[i]
			write = output.WriteNPY
		}
		if err := s.writeOutput(path, write); err != nil {
			return err
		}
	}
	return nil
}
