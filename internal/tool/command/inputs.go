package command

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/check"
	"github.com/tinytile/tinytile/payload"
)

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

// given reads the arguments that --input names.
func (f *inputFlags) given(function *payload.Op) (args []*array.Array, err error) {
	params := function.Body().Args()
	if len(f.files) > len(params) {
		return nil, payload.Errorf(function.Loc(), "@%s takes %d arguments, but --input is given %d times",
			function.SymbolName(), len(params), len(f.files))
	}
	for i, file := range f.files {
		arg, err := readInput(file, params[i].Type())
		if err != nil {
			return nil, payload.Errorf(params[i].Loc(), "%s cannot be argument %d of @%s: %v", file, i, function.SymbolName(), err)
		}
		args = append(args, arg)
	}
	return args, nil
}

// arrays returns the given arguments, and random ones for the rest.
func (f *inputFlags) arrays(function *payload.Op) ([]*array.Array, error) {
	if f.size < 0 {
		return nil, usagef("--dynamic-size cannot be negative")
	}
	args, err := f.given(function)
	if err != nil {
		return nil, err
	}
	for _, param := range function.Body().Args()[len(args):] {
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
		args = append(args, array.Random(param.Type().Elem(), shape, uint64(len(args))))
	}
	check.KeepIndicesInRange(function, args, len(f.files))
	return args, check.CheckSizesAgree(function, args)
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
