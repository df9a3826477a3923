package backend

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// finish copies the functions, with all that they refer to, and brings the copies down to what C can express.
func finish(ir *payload.Context, functions []*payload.Op, options Options) ([]cgen.Kernel, error) {
	for _, function := range functions {
		if err := CheckSignature(function); err != nil {
			return nil, err
		}
	}
	module, err := extract(ir, functions)
	if err != nil {
		return nil, err
	}
	if err := lower(ir, module, options); err != nil {
		return nil, fmt.Errorf("preparing the kernel for C: %w", err)
	}
	var symbols payload.Symbols
	kernels := make([]cgen.Kernel, len(functions))
	for i, function := range functions {
		now := fn.Func{Op: function}.Type()
		before := options.Original[function.SymbolName()]
		// A schedule that drops results returns them in the arguments.
		if before == nil || len(before.Inputs()) != len(now.Inputs()) || len(before.Results()) != len(now.Results()) {
			before = now
		}
		kernels[i].Function = symbols.In(module, function.SymbolName())
		for _, t := range before.Inputs() {
			kernels[i].ReadOnly = append(kernels[i].ReadOnly, t.IsTensor())
		}
	}
	return kernels, nil
}

// lower brings a module down to loops over buffers, and then makes the decisions that an emitter only spells.
// Layers and tasks are outlined first, since each has a stack frame of its own.
func lower(ir *payload.Context, module *payload.Op, options Options) error {
	if err := lowerAffineOnTensors(ir, module); err != nil {
		return err
	}
	schedule, err := library.Link(ir, library.LinkOptions{Stock: []string{"finish"}})
	if err != nil {
		return err
	}
	program := interp.Program{Context: ir, Payload: module, Entry: schedule.Body().First()}
	if err := program.Apply(interp.Options{}); err != nil {
		return err
	}
	if err := payload.Verify(module); err != nil {
		return err
	}
	passes, err := devicePasses(module, options.target())
	if err != nil {
		return err
	}
	decisions, err := pipeline.Parse(ir, cmp.Or(passes, hostPasses(options)))
	if err != nil {
		return err
	}
	return decisions.Run(payload.NewRewriter(ir), module)
}

// lowerAffineOnTensors turns the affine loops and branches that carry tensors into those of scf, which can be bufferized.
func lowerAffineOnTensors(ir *payload.Context, module *payload.Op) error {
	carriesTensors := func(yield *payload.Op) bool {
		return slices.ContainsFunc(payload.TypesOf(yield.Operands()), (*payload.Type).IsTensor)
	}
	if !slices.ContainsFunc(module.Find(affine.YieldName), carriesTensors) {
		return nil
	}
	return pipeline.RunText(payload.NewRewriter(ir), module, "lower-affine")
}

func hostPasses(options Options) string {
	passes := "tinytile-place-buffers,tinytile-share-workspace,tinytile-expand-math"
	if options.Threads != 1 {
		passes = "tinytile-share-loops," + passes
	}
	return fmt.Sprintf("tinytile-outline-layers{merge=%t},%s", !options.apart, passes)
}

// extract copies functions, with all that they refer to, into a module of their own.
func extract(ir *payload.Context, functions []*payload.Op) (*payload.Op, error) {
	rw := payload.NewRewriter(ir)
	module := rw.Create("builtin.module", payload.Spec{Regions: []*payload.Region{payload.NewRegion(payload.NewBlock())}})
	var symbols payload.Symbols
	needed := slices.Clone(functions)
	names := map[string]*payload.Op{}
	for i := 0; i < len(needed); i++ {
		switch other := names[needed[i].SymbolName()]; other {
		case needed[i]:
			continue
		case nil:
			names[needed[i].SymbolName()] = needed[i]
		default:
			return nil, needed[i].Errorf("C has one space of names, and another module also defines @%s", other.SymbolName()).
				Note(other.Loc(), "the other is here")
		}
		rw.At(payload.AtEnd(module.Body())).Clone(needed[i], nil)
		needed[i].Walk(func(op *payload.Op) {
			for _, attr := range op.Attrs() {
				symbol := symbols.Resolve(op, attr.Value)
				if symbol != nil && symbol.Parent().Is(gpu.ModuleName) { // Kernels come with their whole module.
					symbol = symbol.Parent()
					rw.SetAttr(module, gpu.ContainerAttr, payload.UnitAttr{})
				}
				if symbol != nil && symbol.Dialect() != "transform" {
					needed = append(needed, symbol)
				}
			}
		})
	}
	return module, nil
}
