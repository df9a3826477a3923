package command

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// kernelFlags choose a function and how to compile it, for the commands that run kernels.
type kernelFlags struct {
	schedule scheduleFlags
	function string
	link     []string
	// native is set by load.
	native backend.Options
}

func (f *kernelFlags) declare(flags *pflag.FlagSet) {
	f.schedule.declare(flags)
	f.schedule.load.Optional = true
	flags.StringVar(&f.function, "function", "", "use the function `NAME` (default: the only public one)")
	flags.StringArrayVar(&f.link, "link", nil, "link the C library `NAME`, which may be a path; repeatable")
}

// load reads the program, and notes its signatures before the schedule changes them.
func (f *kernelFlags) load(s *session, args []string) (*interp.Program, error) {
	p, err := f.schedule.program(s, args)
	if err != nil {
		return nil, err
	}
	f.native = f.schedule.target.backendOptions(s.ir, p.Payload)
	f.native.Link = f.link
	return p, nil
}

// scheduledWith applies the schedule, and returns the chosen function with its arguments. Those
// are made first, since it is plainer before the schedule what they must satisfy.
func (f *kernelFlags) scheduledWith(s *session, p *interp.Program, inputs *inputFlags) (*payload.Op, []*array.Array, error) {
	before, err := f.chosen(p.Payload)
	if err != nil {
		return nil, nil, err
	}
	f.function = before.SymbolName()
	args, err := inputs.arrays(before)
	if err != nil {
		return nil, nil, err
	}
	if err := f.schedule.apply(s, p, s.stderr); err != nil {
		return nil, nil, err
	}
	s.warnIfAllOnHost(p.Payload, f.native.Target)
	after, err := f.chosen(p.Payload)
	if err == nil && len(args) != after.Body().NumArgs() { // The schedule has turned results into arguments.
		args, err = inputs.arrays(after)
	}
	return after, args, err
}

func (f *kernelFlags) chosen(module *payload.Op) (*payload.Op, error) {
	wanted := strings.TrimPrefix(f.function, "@")
	functions := backend.Functions(module, wanted == "")
	var names []string
	for _, function := range functions {
		names = append(names, function.SymbolName())
		if function.SymbolName() == wanted || wanted == "" && len(functions) == 1 {
			return function, backend.CheckSignature(function)
		}
	}
	switch nearest := spell.Nearest(wanted, names); {
	case names == nil:
		return nil, payload.Errorf(module.Loc(), "there is no public function to run")
	case wanted == "":
		return nil, payload.Errorf(module.Loc(), "there are several public functions: @%s", strings.Join(names, ", @")).
			Helpf("choose one with --function=NAME")
	case nearest != "":
		return nil, payload.Errorf(module.Loc(), "there is no function @%s", wanted).Helpf("did you mean @%s?", nearest)
	}
	return nil, payload.Errorf(module.Loc(), "there is no function @%s; there are: @%s", wanted, strings.Join(names, ", @"))
}
