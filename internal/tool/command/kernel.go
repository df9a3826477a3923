package command

import (
	"errors"
	"fmt"
	"os"
	"strconv"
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
	flags.StringVar(&f.function, "function", "", "the function, by `NAME` (default: the only public one)")
	flags.StringArrayVar(&f.link, "link", nil, "a C library that the kernel calls, by `NAME` or path; repeatable")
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

// scheduled applies the schedule, and returns the chosen function.
func (f *kernelFlags) scheduled(s *session, p *interp.Program) (*payload.Op, error) {
	before, err := f.chosen(p.Payload)
	if err != nil {
		return nil, err
	}
	f.function = before.SymbolName()
	if err := f.schedule.apply(s, p, s.stderr); err != nil {
		return nil, err
	}
	return f.chosen(p.Payload)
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

// inputFlags give a kernel its arguments.
type inputFlags struct {
	files []string
	size  int64
}

func (f *inputFlags) declare(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.files, "input", nil,
		"an .npy `FILE` for each argument in order, or a number for a scalar; those left out are seeded random values")
	flags.Int64Var(&f.size, "dynamic-size", 64, "the size of each dynamic dimension of a random input")
}

// A random input may take this many bytes.
const mostRandomBytes = 16 << 30

func (f *inputFlags) arrays(function *payload.Op) ([]*array.Array, error) {
	params := function.Body().Args()
	if len(f.files) > len(params) {
		return nil, payload.Errorf(function.Loc(), "@%s takes %d arguments, but --input is given %d times", function.SymbolName(),
			len(params), len(f.files))
	}
	if f.size < 0 {
		return nil, usagef("--dynamic-size cannot be negative")
	}
	args := make([]*array.Array, len(params))
	for i, param := range params {
		var err error
		if i < len(f.files) {
			if args[i], err = readInput(f.files[i], param.Type()); err != nil {
				return nil, payload.Errorf(param.Loc(), "%s cannot be argument %d of @%s: %v", f.files[i], i, function.SymbolName(), err)
			}
			continue
		}
		var shape []int64
		for _, size := range param.Type().Shape() {
			if size == payload.Dynamic {
				size = f.size
			}
			shape = append(shape, size)
		}
		if elem := param.Type().Elem(); payload.TensorOf(shape, elem).NumElements() > mostRandomBytes/int64(array.ElemSize(elem)) {
			return nil, payload.Errorf(param.Loc(), "a random input of the shape %v would take more than %d GB", shape, mostRandomBytes>>30)
		}
		args[i] = array.Random(param.Type().Elem(), shape, uint64(i))
	}
	return args, checkSizesAgree(function, args)
}

func readInput(path string, t *payload.Type) (*array.Array, error) {
	scalar := array.New(t.Elem(), nil)
	if !t.IsShaped() {
		if n, err := strconv.ParseInt(path, 10, 64); err == nil && !t.IsFloat() {
			scalar.SetInt(0, n)
			return scalar, nil
		}
		if x, err := strconv.ParseFloat(path, 64); err == nil && t.IsFloat() {
			scalar.SetFloat(0, x)
			return scalar, nil
		}
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	read, err := array.ParseNPY(file)
	if err != nil {
		return nil, err
	}
	converted, ok := read.As(t.Elem())
	if !ok {
		return nil, fmt.Errorf("its elements are %v, but %v is needed; convert it with astype", read.Elem, t)
	}
	return converted, converted.Fits(t)
}
