package fn

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Returns lists the func.return ops of a function.
func (f Func) Returns() []*payload.Op {
	var returns []*payload.Op
	for _, block := range f.Region(0).Blocks() {
		if block.Last().Is("func.return") {
			returns = append(returns, block.Last())
		}
	}
	return returns
}

// SetArgAttr stores an attribute of an argument, or removes it if value is nil.
func (f Func) SetArgAttr(rw *payload.Rewriter, arg int, name string, value payload.Attr) {
	if f.ArgAttr(arg, name) == value {
		return
	}
	dicts := f.dicts("arg_attrs", len(f.Type().Inputs()))
	dicts[arg] = payload.Dict(append(dicts[arg].Entries(), payload.NamedAttr{Name: name, Value: value})...)
	f.setDicts(rw, "arg_attrs", dicts)
}

// AddArg appends an argument, with attributes that may be nil. It returns nil for a declaration.
func (f Func) AddArg(rw *payload.Rewriter, t *payload.Type, attrs *payload.DictAttr) *payload.Value {
	inputs := f.Type().Inputs()
	f.setDicts(rw, "arg_attrs", append(f.dicts("arg_attrs", len(inputs)), payload.Dict(attrs.Entries()...)))
	rw.SetAttr(f.Op, "function_type", payload.FunctionOf(append(inputs, t), f.Type().Results()))
	if f.Body() == nil {
		return nil
	}
	return rw.AddArg(f.Body(), t)
}

// ResultAttrs is the attributes of each result.
func (f Func) ResultAttrs() []*payload.DictAttr { return f.dicts("res_attrs", len(f.Type().Results())) }

// SetResults changes the result types and their attributes. It leaves the returns and the calls alone.
func (f Func) SetResults(rw *payload.Rewriter, types []*payload.Type, attrs []*payload.DictAttr) {
	f.setDicts(rw, "res_attrs", attrs)
	rw.SetAttr(f.Op, "function_type", payload.FunctionOf(f.Type().Inputs(), types))
}

func (f Func) dicts(name string, count int) []*payload.DictAttr {
	dicts := slices.Repeat([]*payload.DictAttr{payload.Dict()}, count)
	for i, dict := range f.Elems(name) {
		dicts[i] = dict.(*payload.DictAttr)
	}
	return dicts
}

func (f Func) setDicts(rw *payload.Rewriter, name string, dicts []*payload.DictAttr) {
	var attr payload.Attr
	if slices.ContainsFunc(dicts, func(dict *payload.DictAttr) bool { return len(dict.Entries()) > 0 }) {
		attr = payload.ArrayOf(dicts)
	}
	rw.SetAttr(f.Op, name, attr)
}
