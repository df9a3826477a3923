package command

import (
	"cmp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/payload"
)

// targetFlags choose the machine to schedule and compile for.
type targetFlags struct {
	name    string
	threads int
}

func (f *targetFlags) declare(flags *pflag.FlagSet) {
	names := strings.Join(target.Names(), ", ")
	flags.StringVar(&f.name, "target", target.HostName, "schedule and compile for `NAME`: "+names)
	flags.IntVar(&f.threads, "threads", 0, "the threads to plan for, and to share parallel loops among (default: one per core)")
}

// extensions give a context like base the chosen target. The default needs none, so the host is detected only if a step asks.
func (f *targetFlags) extensions(base *payload.Context) ([]payload.Extension, error) {
	name := cmp.Or(f.name, target.HostName)
	if f.threads < 0 {
		return nil, usagef("--threads cannot be negative")
	}
	if name == target.HostName && f.threads == 0 {
		return nil, nil
	}
	machine, err := target.Named(name)
	if err != nil {
		return nil, usagef("%v", err)
	}
	if f.threads > 0 {
		machine.Cores = int64(f.threads)
	}
	return []payload.Extension{machine.Extension(base)}, nil
}

// backendOptions are for a payload whose schedule has not run yet, and so has not changed its signatures.
func (f *targetFlags) backendOptions(ir *payload.Context, module *payload.Op) backend.Options {
	return backend.Options{Target: target.Of(ir), Threads: f.threads, Original: backend.Signatures(module)}
}

// warnIfAllOnHost warns where a GPU was asked for, and the schedule has left it nothing to run.
func (s *session) warnIfAllOnHost(module *payload.Op, machine target.Target) {
	if machine.IsGPU() && !backend.Launches(module) {
		s.ir.Report(payload.Warningf(module.Loc(), "there is no kernel for %s, so all the code runs on the host", machine.Name).
			Helpf("--schedule=gpu makes kernels of any payload"))
	}
}
