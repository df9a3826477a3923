package buffers

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// callsByCallee lists the func.call ops in root for each function.
func callsByCallee(root *payload.Op) map[*payload.Op][]*payload.Op {
	var symbols payload.Symbols
	calls := map[*payload.Op][]*payload.Op{}
	for _, call := range root.Find("func.call", "func.constant") {
		callee := symbols.Resolve(call, cmp.Or(call.Attr("callee"), call.Attr("value")))
		calls[callee] = append(calls[callee], call)
	}
	return calls
}

func isAddress(op *payload.Op) bool { return op.Is("func.constant") }

// dropResults removes the marked results from f, its returns and its calls. replace gives the
// further arguments of a call, and what stands for each result that it loses.
func dropResults(
	rw *payload.Rewriter, f fn.Func, calls []*payload.Op, dropped []bool, replace func(call *payload.Op) (args, results []*payload.Value),
) {
	for _, ret := range f.Returns() {
		rw.SetOperands(ret, shaped.Kept(ret.Operands(), dropped))
	}
	f.SetResults(rw, shaped.Kept(f.Type().Results(), dropped), shaped.Kept(f.ResultAttrs(), dropped))
	for _, call := range calls {
		rw.InsertBefore(call)
		args, lost := replace(call)
		spec := payload.Spec{
			Args: append(call.Operands(), args...), Attrs: call.Attrs(), Results: append([]*payload.Type{}, f.Type().Results()...),
		}
		results := shaped.Restored(rw.Create(call.Name(), spec).Results(), dropped, nil)
		for i := range results {
			if dropped[i] {
				results[i] = lost[0]
				lost = lost[1:]
			}
		}
		rw.Replace(call, results...)
	}
}

// DropEquivalentResults removes each result of a private function that is always one of its arguments.
func DropEquivalentResults(rw *payload.Rewriter, module *payload.Op) {
	calls := callsByCallee(module)
	for op := range module.Body().Ops() {
		f, ok := payload.As[fn.Func](op)
		if !ok || f.IsPublic() || len(f.Returns()) == 0 || slices.ContainsFunc(calls[op], isAddress) {
			continue
		}
		dropped := make([]bool, len(f.Type().Results()))
		args := []int{}
		for i := range dropped {
			arg := castSource(f.Returns()[0].Operand(i))
			dropped[i] = arg.IsArg() && arg.Block() == f.Body() &&
				!slices.ContainsFunc(f.Returns(), func(ret *payload.Op) bool { return castSource(ret.Operand(i)) != arg })
			if dropped[i] {
				args = append(args, arg.Index())
			}
		}
		if len(args) == 0 {
			continue
		}
		dropResults(rw, f, calls[op], dropped, func(call *payload.Op) (_, results []*payload.Value) {
			for i, t := range call.ResultTypes() {
				if dropped[i] {
					results = append(results, memref.Cast(rw.Builder, call.Operand(args[len(results)]), t))
				}
			}
			return nil, results
		})
	}
}

func castSource(v *payload.Value) *payload.Value {
	for v.DefinedBy("memref.cast") != nil {
		v = v.Op().Operand(0)
	}
	return v
}

// OutParamOptions tunes ResultsToOutParams.
type OutParamOptions struct {
	// Mark gives the new arguments the attribute bufferize.result. Public also changes public functions.
	Mark, Public bool
	// HoistStatic and HoistDynamic use the new argument in place of a returned allocation of such a shape.
	HoistStatic, HoistDynamic bool
}

// outParam is a result that becomes an argument.
type outParam struct {
	result int
	// sizeArgs is the arguments that give its dynamic sizes, if those are known.
	sizeArgs []int
}

// ResultsToOutParams makes each function that has a body take its memref results as further arguments.
func ResultsToOutParams(rw *payload.Rewriter, module *payload.Op, options OutParamOptions) error {
	calls := callsByCallee(module)
	var functions []fn.Func
	var params [][]outParam
	for op := range module.Body().Ops() {
		if f, ok := payload.As[fn.Func](op); ok && f.Body() != nil && (options.Public || !f.IsPublic()) {
			found, err := options.outParamsOf(f, calls[op])
			if err != nil {
				return err
			}
			functions = append(functions, f)
			params = append(params, found)
		}
	}
	for i, f := range functions {
		if len(params[i]) > 0 {
			options.convert(rw, f, params[i], calls[f.Op])
		}
	}
	return nil
}

func (o OutParamOptions) outParamsOf(f fn.Func, calls []*payload.Op) ([]outParam, error) {
	var params []outParam
	for i, t := range f.Type().Results() {
		if !payload.RankedMemRef.Allows(t) {
			continue
		}
		param := outParam{result: i}
		if returns := f.Returns(); o.HoistDynamic && len(returns) == 1 && returns[0].Operand(i).DefinedBy("memref.alloc") != nil {
			for _, size := range returns[0].Operand(i).Op().Group("dynamicSizes") {
				if size.IsArg() && size.Block() == f.Body() {
					param.sizeArgs = append(param.sizeArgs, size.Index())
				}
			}
		}
		switch {
		case t.Layout() != nil && !memref.CastOnlyForgets(t.WithLayout(nil), t) || !memref.CanCast(t.WithLayout(nil), t):
			return nil, f.Errorf("result %d is a %v, a layout that its callers cannot allocate", i, t)
		case slices.ContainsFunc(calls, isAddress):
			return nil, f.Errorf("its address is taken, so not all of its calls can be changed")
		case len(calls) > 0 && len(param.sizeArgs) != t.NumDynamic():
			return nil, calls[0].Errorf("result %d is a %v, whose sizes the caller does not know and so cannot allocate", i, t)
		}
		params = append(params, param)
	}
	return params, nil
}

func (o OutParamOptions) convert(rw *payload.Rewriter, f fn.Func, params []outParam, calls []*payload.Op) {
	types := f.Type().Results()
	dropped := make([]bool, len(f.Type().Results()))
	for _, param := range params {
		attrs := f.ResultAttrs()[param.result]
		dropped[param.result] = true
		if o.Mark {
			attrs = payload.Dict(append(attrs.Entries(), payload.NamedAttr{Name: "bufferize.result", Value: payload.UnitAttr{}})...)
		}
		arg := f.AddArg(rw, types[param.result], attrs)
		for _, ret := range f.Returns() {
			returned := ret.Operand(param.result)
			hoists := o.HoistStatic && arg.Type().IsStatic() || o.HoistDynamic && !arg.Type().IsStatic()
			rw.InsertBefore(ret)
			if hoists && returned.DefinedBy("memref.alloc") != nil && len(f.Returns()) == 1 {
				rw.Replace(returned.Op(), arg)
			} else {
				memref.Copy(rw.Builder, returned, arg)
			}
		}
	}
	dropResults(rw, f, calls, dropped, func(call *payload.Op) (args, _ []*payload.Value) {
		for _, param := range params {
			var sizes []*payload.Value
			for _, arg := range param.sizeArgs {
				sizes = append(sizes, call.Operand(arg))
			}
			t := types[param.result]
			args = append(args, memref.Cast(rw.Builder, memref.Alloc(rw.Builder, t.WithLayout(nil), sizes...), t))
		}
		return args, args
	})
}
