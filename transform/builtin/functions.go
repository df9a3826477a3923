package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/convert/signature"
)

const tensorCasts = "transform.type_conversion.tensor.cast_shape_dynamic_dims"

var (
	moduleOperand     = []payload.Slot{{Name: "module", Type: transform.OpHandle}}
	moduleAndFunction = []payload.Slot{
		{Name: "transformed_module", Type: transform.OpHandle}, {Name: "transformed_function", Type: transform.OpHandle},
	}
)

const atModuleFormat = "`at` $module attr-dict `:` functional-type(operands, results)"

var functionOps = []*payload.OpDef{
	{
		Name: "transform.func.cast_and_call",
		Doc: "Calls a function on the inputs, just before or after an op, and replaces the uses of the outputs by its results. " +
			"The region lists the casts that it may make. Nothing checks that the function computes the outputs. " +
			"Silenceable if the numbers of values differ or the call cannot stand there; definite if a type cannot be cast.",
		Operands: []payload.Slot{
			{Name: "insertion_point", Type: transform.OpHandle},
			{Name: "inputs", Type: transform.ValueHandle, Arity: payload.Optional},
			{Name: "outputs", Type: transform.ValueHandle, Arity: payload.Optional},
			{Name: "function", Type: transform.OpHandle, Arity: payload.Optional},
		},
		Results: oneResult,
		Attrs: []payload.AttrSlot{{Name: "insert_after", Kind: payload.Unit},
			{Name: "function_name", Kind: payload.SymbolRef, Optional: true}},
		Regions: []payload.RegionSlot{{Name: "conversions", Blocks: payload.Optional}},
		Format: "($function_name^)? ($function^)? (`(` $inputs^ `)`)? (`->` $outputs^)? (`after` $insert_after^):(`before`)?" +
			" $insertion_point ($conversions^)? attr-dict `:` functional-type(operands, results)",
		Traits: payload.NoTerminator | payload.GraphRegions,
		Verify: verifyCastAndCall,
		Impls:  []any{&transform.Semantics{WritesPayload: true, Apply: castAndCall}},
	},
	{
		Name: "transform.func.replace_func_signature",
		Doc: "Reorders the arguments and results of a function in a module: number i becomes the one that the interchange lists at i. " +
			"With adjust_func_calls its calls follow; without, it is refused as unsafe if there are any. " +
			"Silenceable if there is no such function, or a list is no permutation.",
		Operands: moduleOperand, Results: moduleAndFunction,
		Attrs: []payload.AttrSlot{
			{Name: "function_name", Kind: payload.SymbolRef}, {Name: "adjust_func_calls", Kind: payload.Unit},
			{Name: "args_interchange", Kind: payload.DenseI32s}, {Name: "results_interchange", Kind: payload.DenseI32s},
		},
		Format: "$function_name `args_interchange` `=` $args_interchange `results_interchange` `=` $results_interchange " + atModuleFormat,
		Impls:  []any{&transform.Semantics{Consumes: []string{"module"}, WritesPayload: true, Apply: onNamedFunction(replaceSignature)}},
	},
	{
		Name: "transform.func.deduplicate_func_args",
		Doc: "Drops each argument to which the only call of a function passes the same value as to an earlier one. " +
			"Silenceable if there is no such function, it has not exactly one call, or no value is passed twice.",
		Operands: moduleOperand, Results: moduleAndFunction,
		Attrs:  []payload.AttrSlot{{Name: "function_name", Kind: payload.SymbolRef}},
		Format: "$function_name " + atModuleFormat,
		Impls:  []any{&transform.Semantics{Consumes: []string{"module"}, WritesPayload: true, Apply: onNamedFunction(deduplicateArgs)}},
	},
}

func onlyOp(s transform.State, op *payload.Op, slot string) (*payload.Op, error) {
	ops := s.Ops(op.Named(slot))
	if len(ops) != 1 {
		return nil, transform.Silenceable(nil, "'%s' must point to one op, and points to %d", slot, len(ops))
	}
	return ops[0], nil
}

type functionChange func(s transform.State, op *payload.Op, f fn.Func) error

func onNamedFunction(change functionChange) func(transform.State, *payload.Op) ([]handles.Binding, error) {
	return func(s transform.State, op *payload.Op) ([]handles.Binding, error) {
		module, err := onlyOp(s, op, "module")
		if err != nil {
			return nil, err
		}
		if !module.Has(payload.SymbolTable) {
			return nil, transform.Silenceable(module, "it needs a module, not %s", module.Name())
		}
		f, found := payload.As[fn.Func](new(payload.Symbols).Resolve(module, op.Attr("function_name")))
		if !found {
			return nil, transform.Silenceable(module, "the module has no function named %v", op.Attr("function_name"))
		}
		return bind(module, f.Op), change(s, op, f)
	}
}

func replaceSignature(s transform.State, op *payload.Op, f fn.Func) error {
	args := op.Ints("args_interchange")
	results := op.Ints("results_interchange")
	calls, err := signature.Users(f)
	if err == nil {
		err = signature.CheckOrder("arguments", args, len(f.Type().Inputs()))
	}
	if err == nil {
		err = signature.CheckOrder("results", results, len(f.Type().Results()))
	}
	if err != nil {
		return refusedAt(f.Op, "cannot reorder its signature", err)
	}
	if !op.Flag("adjust_func_calls") && len(calls) > 0 && (!slices.IsSorted(args) || !slices.IsSorted(results)) {
		if err := s.Unsafe(f.Op, "its calls would keep the former order; add {adjust_func_calls}"); err != nil {
			return err
		}
		calls = nil
	}
	signature.Reorder(s.Rewriter(), f, calls, args, results)
	return nil
}

func deduplicateArgs(s transform.State, _ *payload.Op, f fn.Func) error {
	return refusedAt(f.Op, "cannot drop repeated arguments", signature.Deduplicate(s.Rewriter(), f))
}

func verifyCastAndCall(op *payload.Op) error {
	if op.HasAttr("function_name") == (op.Named("function") != nil) {
		return op.Errorf("it takes either the name of a function or a handle to one")
	}
	for _, listed := range listedIn(op.Region(0)) {
		if !listed.Is(tensorCasts, llvmTypeConverter) {
			return op.Errorf("it may hold only type conversions").Note(listed.Loc(), "%s is not one", listed.Name())
		}
	}
	return nil
}

func calleeOf(s transform.State, op, anchor *payload.Op) (fn.Func, error) {
	var symbols payload.Symbols
	callee := symbols.Resolve(anchor, op.Attr("function_name"))
	if op.Named("function") != nil {
		var err error
		callee, err = onlyOp(s, op, "function")
		if err != nil {
			return fn.Func{}, err
		}
	}
	f, isFunction := payload.As[fn.Func](callee)
	if !isFunction || f.Parent() != anchor.SymbolTable() {
		return f, transform.Definite(callee, "it must call a func.func of the module in which the call would stand")
	}
	return f, nil
}

// mayCast reports whether the conversions that an op lists turn one type into another.
func mayCast(op *payload.Op, from, to *payload.Type) bool {
	return from == to || slices.ContainsFunc(listedIn(op.Region(0)), func(listed *payload.Op) bool {
		if !listed.Is(tensorCasts) || !from.IsTensor() || !to.IsTensor() || !tensor.CanCast(from, to) {
			return false
		}
		return listed.Flag("ignore_dynamic_info") || !addsStaticSizes(from, to)
	})
}

func addsStaticSizes(from, to *payload.Type) bool {
	if !from.IsRanked() || !to.IsRanked() {
		return to.IsRanked()
	}
	isImplied := func(known, stated int64) bool { return stated == known || stated == payload.Dynamic }
	return !slices.EqualFunc(from.Shape(), to.Shape(), isImplied)
}

func castAndCall(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	anchor, err := onlyOp(s, op, "insertion_point")
	if err != nil {
		return nil, err
	}
	call := signature.Call{Anchor: anchor, After: op.Flag("insert_after")}
	call.Callee, err = calleeOf(s, op, anchor)
	if err != nil {
		return nil, err
	}
	if inputs := op.Named("inputs"); inputs != nil {
		call.Inputs = s.Values(inputs)
	}
	if outputs := op.Named("outputs"); outputs != nil {
		call.Outputs = s.Values(outputs)
	}
	if err := call.Check(); err != nil {
		return nil, refusedAt(anchor, "cannot put the call here", err)
	}
	// An output knows its own sizes, so a result may always be cast to it.
	t := call.Callee.Type()
	for i, input := range call.Inputs {
		if !mayCast(op, input.Type(), t.Inputs()[i]) {
			return nil, transform.Definite(anchor, "no listed conversion turns input %d, a %v, into %v", i, input.Type(), t.Inputs()[i])
		}
	}
	for i, output := range call.Outputs {
		if !mayCast(op, output.Type(), t.Results()[i]) && !mayCast(op, t.Results()[i], output.Type()) {
			return nil, transform.Definite(anchor, "no listed conversion turns result %d, a %v, into %v", i, t.Results()[i], output.Type())
		}
	}
	rw := s.Rewriter()
	return bind(call.Insert(rw, func(v *payload.Value, to *payload.Type) *payload.Value { return tensor.Cast(rw.Builder, v, to) })), nil
}
