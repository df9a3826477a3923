package gpu

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

var unranked = &payload.Constraint{Name: "an unranked memref", Match: func(t *payload.Type) bool { return t.IsMemRef() && !t.IsRanked() }}

// hostOps manage a device's memory and queue, and print from it.
var hostOps = []*payload.OpDef{
	{
		Name: "gpu.alloc", Doc: "Allocates a buffer on the device.",
		Operands: []payload.Slot{
			dependencies, {Name: "dynamicSizes", Type: payload.IndexOnly, Arity: payload.Variadic},
			{Name: "symbolOperands", Type: payload.IndexOnly, Arity: payload.Variadic},
		},
		Results: []payload.Slot{{Name: "memref", Type: payload.RankedMemRef, Access: payload.Allocates}, tokenResult},
		Attrs:   []payload.AttrSlot{{Name: "hostShared", Kind: payload.Unit}},
		Format: asyncFormat + "(` ` `host_shared` $hostShared^)? ` ` `(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? " +
			"attr-dict `:` type($memref)",
		Effects: payload.SlotEffects,
		Impls:   []any{&directives},
		Verify:  func(op *payload.Op) error { return shaped.VerifyDynamicSizes(op, "dynamicSizes") },
	},
	{
		Name: "gpu.dealloc", Doc: "Frees what gpu.alloc gave.",
		Operands: []payload.Slot{dependencies, {Name: "memref", Type: payload.RankedMemRef, Access: payload.Frees}},
		Results:  []payload.Slot{tokenResult},
		Format:   asyncFormat + "$memref attr-dict `:` type($memref)",
		Effects:  payload.SlotEffects,
		Impls:    []any{&directives},
	},
	{
		Name: "gpu.memcpy", Doc: "Copies a buffer to another, either of which may be on the device.",
		Operands: []payload.Slot{
			dependencies, {Name: "dst", Type: payload.RankedMemRef, Access: payload.Writes},
			{Name: "src", Type: payload.RankedMemRef, Access: payload.Reads},
		},
		Results: []payload.Slot{tokenResult},
		Format:  asyncFormat + "$dst `,` $src `:` type($dst) `,` type($src) attr-dict",
		Effects: payload.SlotEffects,
		Impls:   []any{&directives},
		Verify: func(op *payload.Op) error {
			from := op.Named("src").Type()
			to := op.Named("dst").Type()
			if from.Elem() != to.Elem() || !payload.CompatibleShapes(from, to) {
				return op.Errorf("%v cannot be copied to %v", from, to)
			}
			return nil
		},
	},
	{
		Name: "gpu.memset", Doc: "Fills a buffer on the device with one value.",
		Operands: []payload.Slot{
			dependencies, {Name: "dst", Type: payload.RankedMemRef, Access: payload.Writes},
			{Name: "value", SameAs: "dst", Derive: (*payload.Type).Elem},
		},
		Results: []payload.Slot{tokenResult},
		Format:  asyncFormat + "$dst `,` $value `:` type($dst) `,` type($value) attr-dict",
		Effects: payload.SlotEffects,
		Impls:   []any{&directives},
	},
	{
		Name: "gpu.wait", Doc: "Waits for the ops that gave some tokens; with `async`, gives one token for them all.",
		Operands: []payload.Slot{dependencies}, Results: []payload.Slot{tokenResult},
		Format: asyncFormat + "attr-dict",
		Impls:  []any{&directives},
	},
	{
		Name: "gpu.host_register", Doc: "Lets the device reach a buffer of the host.",
		Operands: []payload.Slot{{Name: "value", Type: unranked}}, Format: "$value attr-dict `:` type($value)",
	},
	{
		Name: "gpu.host_unregister", Doc: "Undoes gpu.host_register.",
		Operands: []payload.Slot{{Name: "value", Type: unranked}}, Format: "$value attr-dict `:` type($value)",
	},
	{
		Name: "gpu.dynamic_shared_memory", Doc: "Gives the bytes of workgroup memory that the launch asked for.",
		Results: []payload.Slot{{Name: "resultMemref", Type: &payload.Constraint{
			Name: "a memref<?xi8> in workgroup memory",
			Match: func(t *payload.Type) bool {
				return t == payload.MemRefOf([]int64{payload.Dynamic}, payload.I8).WithMemorySpace(Workgroup.Attr())
			},
		}}},
		Format:  "attr-dict `:` type($resultMemref)",
		Effects: payload.Pure,
	},
	{
		Name: "gpu.printf", Doc: "Prints numbers from a thread, by a format of C's printf.",
		Operands: []payload.Slot{{Name: "args", Arity: payload.Variadic, Type: &payload.Constraint{
			Name: "an integer, index or float", Match: func(t *payload.Type) bool { return t.IsIntOrIndex() || t.IsFloat() },
		}}},
		Attrs:  []payload.AttrSlot{{Name: "format", Kind: payload.AnyString}},
		Format: "$format attr-dict (`,` $args^ `:` type($args))?",
		Impls:  []any{&grammar.Syntax{Older: []grammar.Spelling{{Format: "$format attr-dict $args `:` type($args)"}}}},
	},
}
