package togpu

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// announceHostAccesses lets the runtime keep a buffer on the device from one kernel to the next.
//
// A launch takes its buffers to the device by itself. Before host code uses one, a prefetch marked gpu.HostAttr asks for it
// back; it stands before the outermost op that launches nothing, so a loop nest asks once. A function that others may call
// ends in a gpu.wait, at which all buffers return.
func announceHostAccesses(rw *payload.Rewriter, module *payload.Op) {
	var symbols payload.Symbols
	called := map[string]bool{}
	for _, call := range module.Find("func.call") {
		called[call.Text("callee")] = true
	}
	for op := range module.Body().Ops() {
		function, isFunction := payload.As[fn.Func](op)
		if !isFunction || function.Body() == nil {
			continue
		}
		keepOffStack(rw, op)
		announceIn(rw, op, &symbols)
		for _, exit := range function.Returns() {
			if function.IsPublic() || !called[op.SymbolName()] {
				rw.InsertBefore(exit)
				rw.Create("gpu.wait", payload.Spec{})
			}
		}
	}
}

// keepOffStack moves to the heap each buffer that may reach the device, since the runtime has to hear when it is freed.
func keepOffStack(rw *payload.Rewriter, function *payload.Op) {
	leaves := func(use *payload.Use) bool { return use.Owner().Is(gpu.LaunchFuncName, "func.call") }
	for _, alloca := range function.Find("memref.alloca") {
		if slices.ContainsFunc(alias.Uses(alloca.Result(0)), leaves) {
			rw.InsertBefore(alloca)
			buffer := rw.ReplaceWithNew(alloca, "memref.alloc", alloca.Spec()).Result(0)
			if !alias.Escapes(buffer) {
				memref.Dealloc(rw.At(payload.Before(buffer.Block().Last())), buffer)
			}
		}
	}
}

func announceIn(rw *payload.Rewriter, parent *payload.Op, symbols *payload.Symbols) {
	for _, region := range parent.Regions() {
		for _, block := range region.Blocks() {
			for _, op := range block.BodyOps() {
				switch {
				case op.Is(gpu.LaunchFuncName):
				case len(op.Regions()) > 0 && !isPlainHostCode(op):
					announceIn(rw, op, symbols)
				default:
					announce(rw, op, symbols)
				}
			}
		}
	}
}

// isPlainHostCode reports whether an op launches nothing, and reaches memory only through the memrefs that it is given or allocates.
func isPlainHostCode(root *payload.Op) bool {
	plain := true
	root.Walk(func(op *payload.Op) {
		givesMemRef := slices.ContainsFunc(op.ResultTypes(), (*payload.Type).IsMemRef)
		loadsMemRef := givesMemRef && len(op.Regions()) == 0 && op.Access()&payload.Reads != 0
		plain = plain && !op.Is(gpu.LaunchFuncName, "func.call") && !trait.Has[trait.Global](op) && !loadsMemRef
	})
	return plain
}

func announce(rw *payload.Rewriter, op *payload.Op, symbols *payload.Symbols) {
	if op.Is("func.call") && symbols.Resolve(op, op.Attr("callee")).Body() != nil || trait.Has[trait.Hint](op) {
		return // A function announces its own accesses.
	}
	known := op.Accesses(func(payload.Access, *payload.Value) {})
	written := accessed(op, payload.Writes)
	used := slices.Concat(written, accessed(op, payload.Reads))
	rw.InsertBefore(op)
	for _, buffer := range slices.Concat(op.Operands(), scf.Captured(op)) {
		aliases := func(v *payload.Value) bool { return alias.MayAlias(v, buffer) }
		if !buffer.Type().IsMemRef() || !buffer.Type().IsRanked() || known && !slices.ContainsFunc(used, aliases) {
			continue
		}
		rw.Create("memref.prefetch", payload.Spec{
			Args: append([]*payload.Value{buffer}, slices.Repeat([]*payload.Value{rw.Index(0)}, buffer.Type().Rank())...),
			Attrs: []payload.NamedAttr{
				{Name: "isWrite", Value: payload.Bool(!known || slices.ContainsFunc(written, aliases))},
				{Name: "localityHint", Value: payload.Int(payload.I32, 0)}, {Name: "isDataCache", Value: payload.Bool(true)},
				{Name: gpu.HostAttr, Value: payload.UnitAttr{}},
			},
		})
	}
}
