// Package backend compiles kernels through C and runs them in a child process, so that a bad one
// cannot take the tool down.
package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/support/atomicfile"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
	"github.com/tinytile/tinytile/internal/tool/backend/gpugen"
	"github.com/tinytile/tinytile/payload"
)

// Options adjusts compilation.
type Options struct {
	// Target is the processor to compile for; the zero value means the host.
	Target target.Target
	// Threads is how many share a parallel loop; 0 means one per core.
	Threads int
	// Link names the C libraries that the kernel calls.
	Link []string
	// Original has the Signatures from before a schedule bufferized them. What was a tensor is not written to.
	Original map[string]*payload.Type
	// apart keeps equal layers from sharing code, and so their locations.
	apart bool
}

func (o Options) target() target.Target {
	if o.Target.Name == "" {
		return target.Host()
	}
	return o.Target
}

func (o Options) forC() cgen.Options { return cgen.Options{Target: o.target(), Threads: o.Threads} }

// Functions lists a module's functions that have a body: all, or only the public ones.
func Functions(module *payload.Op, onlyPublic bool) []*payload.Op {
	return slices.DeleteFunc(module.Find("func.func"), func(f *payload.Op) bool {
		return f.Body() == nil || onlyPublic && f.Text("sym_visibility") == "private"
	})
}

// Signatures returns the type of each function of a module.
func Signatures(module *payload.Op) map[string]*payload.Type {
	types := map[string]*payload.Type{}
	for _, function := range Functions(module, false) {
		types[function.SymbolName()] = fn.Func{Op: function}.Type()
	}
	return types
}

// Flops counts the floating-point operations of one call of a function, if its sizes are static.
func Flops(function *payload.Op) (float64, bool) {
	flops := cost.Flops(function)
	return flops.Amount, flops.Exact
}

// Kernel is a compiled function.
type Kernel struct {
	program   string
	name      string
	loc       payload.Loc
	signature *payload.Type
}

// Digest identifies the code that Compile compiles. Equal digests mean equal kernels.
func Digest(ir *payload.Context, function *payload.Op, options Options) (string, error) {
	source, err := programFor(ir, function, options)
	return source.Digest(), err
}

func programFor(ir *payload.Context, function *payload.Op, options Options) (cgen.Source, error) {
	kernels, err := finish(ir, []*payload.Op{function}, options)
	if err != nil {
		return cgen.Source{}, err
	}
	host, err := cgen.Program(kernels[0], options.forC())
	if err != nil {
		return host, err
	}
	return gpugen.Source(kernels[0].Function.Parent(), options.target(), host)
}

// Compile compiles a function, which it leaves as it is. Whatever is still on tensors or in linalg is finished first.
func Compile(ctx context.Context, ir *payload.Context, function *payload.Op, options Options) (*Kernel, error) {
	source, err := programFor(ir, function, options)
	if err != nil {
		return nil, err
	}
	program, err := compileCached(ctx, source, options.target(), options.Link)
	if err != nil {
		return nil, err
	}
	return &Kernel{program, function.SymbolName(), function.Loc(), fn.Func{Op: function}.Type()}, nil
}

// Library returns the C text of a module's public functions, and their header.
func Library(ir *payload.Context, functions []*payload.Op, options Options) (text, header string, err error) {
	source, header, err := libraryFor(ir, functions, options)
	return source.Text(), header, err
}

func libraryFor(ir *payload.Context, functions []*payload.Op, options Options) (source cgen.Source, header string, err error) {
	if len(functions) == 0 {
		return source, "", errors.New("the module has no public function to compile")
	}
	kernels, err := finish(ir, functions, options)
	if err != nil {
		return source, "", err
	}
	source, header, err = cgen.Library(kernels, options.forC())
	if err == nil {
		source, err = gpugen.Source(kernels[0].Function.Parent(), options.target(), source)
	}
	return source, header, err
}

// Build writes a shared library, an object file or C source, by the extension of path, and a header beside it.
func Build(ctx context.Context, ir *payload.Context, functions []*payload.Op, path string, options Options) error {
	source, header, err := libraryFor(ir, functions, options)
	if err != nil {
		return err
	}
	var product []byte
	extension := filepath.Ext(path)
	mode := os.FileMode(0o644)
	if extension == ".c" || extension == ".cu" {
		product = []byte(source.Text())
	} else {
		flags := append([]string{"-fPIC", "-shared"}, linkFlags(options.Link)...)
		mode = 0o755
		if extension == ".o" {
			flags = []string{"-fPIC", "-c"}
			mode = 0o644
		}
		if product, err = compile(ctx, source, options.target(), flags); err != nil {
			return err
		}
	}
	if err := atomicfile.WriteMode(path, product, mode); err != nil {
		return err
	}
	return atomicfile.Write(strings.TrimSuffix(path, extension)+".h", []byte(header))
}

// CheckSignature returns an error unless every argument and result can be given as an array.
func CheckSignature(function *payload.Op) error {
	signature := fn.Func{Op: function}.Type()
	for i, t := range slices.Concat(signature.Inputs(), signature.Results()) {
		if !array.Supports(t.Elem()) || t.IsShaped() && !t.IsRanked() || t.IsScalable() {
			role := fmt.Sprint("argument ", i)
			if i >= len(signature.Inputs()) {
				role = fmt.Sprint("result ", i-len(signature.Inputs()))
			}
			return payload.Errorf(function.Loc(), "%s of @%s is %v, which cannot be passed as an array of numbers", role,
				function.SymbolName(), t)
		}
	}
	return nil
}
