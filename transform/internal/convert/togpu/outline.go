package togpu

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/support/names"
	"github.com/tinytile/tinytile/payload"
)

// Outline moves the body of each gpu.launch in a module's functions to a kernel, in a gpu.module of its own.
//
//	gpu.launch { body(%x) }  =>  gpu.launch_func @f_kernel::@f_kernel args(%x)
func Outline(rw *payload.Rewriter, module *payload.Op) error {
	var symbols payload.Symbols
	var taken names.Set
	for op := range module.Body().Ops() {
		taken.Add(op.SymbolName())
	}
	for _, function := range slices.Collect(module.Body().Ops()) {
		if function.SymbolName() == "" || function.Has(payload.SymbolTable) {
			continue
		}
		after := payload.After(function)
		for _, launch := range function.Find(gpu.LaunchName) {
			if gpu.KernelAround(launch) != nil {
				return launch.Errorf("a kernel cannot launch another")
			}
			usual := function.SymbolName() + "_kernel"
			holder := newModule(rw, launch, after, taken.AddUnused(cmp.Or(launch.Text("module"), usual)))
			outline(rw, launch, holder, cmp.Or(launch.Text("function"), usual))
			copySymbols(rw, module, holder, &symbols)
			rw.SetAttr(module, gpu.ContainerAttr, payload.UnitAttr{})
		}
	}
	return nil
}

func newModule(rw *payload.Rewriter, launch *payload.Op, at payload.Point, name string) *payload.Op {
	rw.InsertBefore(launch)
	return rw.At(at).Create(gpu.ModuleName, payload.Spec{
		Attrs:   []payload.NamedAttr{{Name: "sym_name", Value: payload.StringAttr(name)}},
		Regions: []*payload.Region{payload.NewRegion(payload.NewBlock())},
	})
}

func outline(rw *payload.Rewriter, launch, holder *payload.Op, name string) {
	captured := scf.Captured(launch)
	source := gpu.Kernel{Op: launch}
	kernel := gpu.NewKernel(rw.At(payload.AtEnd(holder.Body())), name, payload.TypesOf(captured), source)
	b := rw.At(payload.AtEnd(kernel.Body()))
	var args []*payload.Value
	for _, parameter := range source.Parameters() {
		name, axis := gpu.ParameterOf(parameter)
		args = append(args, gpu.ID(b, name, axis))
	}
	args = append(args, kernel.Body().Args()[len(captured):]...)
	parameters := payload.Mapping{}
	parameters.SetAll(captured, kernel.Body().Args()[:len(captured)])
	replaceInBody(rw, launch, parameters)
	blocks := slices.Clone(launch.Region(0).Blocks())
	rw.InsertBlocks(kernel.Region(0), 1, blocks[1:]...)
	rw.InlineBlock(blocks[0], b.Point(), args...)
	for _, exit := range kernel.Find(gpu.TerminatorName) {
		rw.InsertBefore(exit)
		rw.ReplaceWithNew(exit, gpu.ReturnName, payload.Spec{})
	}
	reference := payload.SymbolRefAttr{Name: holder.SymbolName(), Nested: payload.Array(payload.StringAttr(name))}
	rw.InsertBefore(launch)
	rw.ReplaceWithNew(launch, gpu.LaunchFuncName, payload.Spec{
		Operands: append(launch.Groups(), captured),
		Results:  launch.ResultTypes(),
		Attrs:    []payload.NamedAttr{{Name: "kernel", Value: reference}},
	})
}

// replaceInBody visits the launch, not the uses of each value, which every other launch may share.
func replaceInBody(rw *payload.Rewriter, launch *payload.Op, replacements payload.Mapping) {
	var uses []*payload.Use
	launch.Walk(func(op *payload.Op) {
		for i := range op.NumOperands() {
			if op != launch && replacements[op.Operand(i)] != nil {
				uses = append(uses, op.Use(i))
			}
		}
	})
	for _, use := range slices.Backward(uses) {
		rw.SetOperand(use.Owner(), use.Index(), replacements[use.Value()])
	}
}

// copySymbols gives a gpu.module its own copy of each function and global that it refers to.
func copySymbols(rw *payload.Rewriter, module, holder *payload.Op, symbols *payload.Symbols) {
	copied := map[*payload.Op]bool{}
	for user := holder.Body().First(); user != nil; user = user.Next() {
		user.Walk(func(op *payload.Op) {
			for _, attr := range op.Attrs() {
				symbol := symbols.Resolve(module, attr.Value)
				if symbol != nil && symbol.Parent() == module && !copied[symbol] {
					copied[symbol] = true
					rw.At(payload.AtEnd(holder.Body())).Clone(symbol, nil)
				}
			}
		})
	}
}

// SinkIndexComputations gives each launch its own copy of the constants, sizes, comparisons and selects that it uses,
// where those need nothing that the kernel would not be passed anyway.
func SinkIndexComputations(rw *payload.Rewriter, root *payload.Op) {
	for _, launch := range root.Find(gpu.LaunchName) {
		captured := scf.Captured(launch)
		var sinks func(v *payload.Value) bool
		sinks = func(v *payload.Value) bool {
			op := v.Op()
			isCheap := op != nil && (op.Has(payload.ConstantLike) || op.Is("memref.dim", "arith.select", "arith.cmpi"))
			return isCheap && !slices.ContainsFunc(op.Operands(), func(operand *payload.Value) bool {
				return !sinks(operand) && !slices.Contains(captured, operand)
			})
		}
		sink(rw, launch, sinks)
	}
}

// sink recomputes, at the start of a launch, the values from outside it that are chosen.
func sink(rw *payload.Rewriter, launch *payload.Op, chosen func(*payload.Value) bool) {
	b := rw.At(payload.AtStart(launch.Body()))
	copies := payload.Mapping{}
	replacements := payload.Mapping{}
	for _, v := range scf.Captured(launch) {
		if chosen(v) {
			replacements[v] = recompute(b, v, chosen, copies)
		}
	}
	replaceInBody(rw, launch, replacements)
}

// recompute clones the ops behind v for as long as their values are chosen.
func recompute(b *payload.Builder, v *payload.Value, chosen func(*payload.Value) bool, copies payload.Mapping) *payload.Value {
	if copies[v] == nil && chosen(v) {
		for _, operand := range v.Op().Operands() {
			recompute(b, operand, chosen, copies)
		}
		copies.SetAll(v.Op().Results(), b.Clone(v.Op(), copies).Results())
	}
	return copies.Get(v)
}
