package choice

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/smt"
	"github.com/tinytile/tinytile/payload"
)

// ParameterName is the name with which an argument of a sequence is written, without the %.
func ParameterName(arg *payload.Value) string {
	source := arg.Loc().Source()
	if source == nil {
		return ""
	}
	name, _, _ := strings.Cut(source.Text()[arg.Loc().Offset():], ":")
	return strings.TrimPrefix(strings.TrimSpace(name), "%")
}

// parametersOf lists the arguments of an entry that --set can give.
func parametersOf(entry *payload.Op) []*payload.Value {
	return slices.DeleteFunc(entry.Body().Args(), func(arg *payload.Value) bool {
		name, _ := arg.Type().Dialect()
		return slices.Contains([]string{"transform.any_op", "transform.op", "pdl.operation", "transform.any_value"}, name)
	})
}

// setParameter replaces the entry's parameter of that name, if it has one, by constants. So the value shows
// wherever the schedule does: in what --keep-schedule and tune write, and in the digest of a tuning log.
func setParameter(rw *payload.Rewriter, entry *payload.Op, name, text string) (found bool, err error) {
	parameters := parametersOf(entry)
	position := slices.IndexFunc(parameters, func(arg *payload.Value) bool { return ParameterName(arg) == name })
	if position < 0 {
		return false, nil
	}
	arg := parameters[position]
	entries, err := entriesFor(arg, text)
	if err != nil {
		return true, err
	}
	b := rw.At(payload.AtStart(entry.Body()))
	b.Loc = arg.Loc()
	rw.ReplaceUses(arg, Constants(b, arg.Type(), entries...))
	index := arg.Index()
	rw.EraseArg(entry.Body(), index)
	if signature, isNamed := entry.Attr("function_type").(*payload.Type); isNamed {
		rw.SetAttr(entry, "function_type", payload.FunctionOf(payload.TypesOf(entry.Body().Args()), signature.Results()))
	}
	if marks, isMarked := entry.Attr("arg_attrs").(*payload.ArrayAttr); isMarked {
		rw.SetAttr(entry, "arg_attrs", payload.Array(slices.Delete(slices.Clone(marks.Elems()), index, index+1)...))
	}
	return true, nil
}

// entriesFor reads what a parameter is to hold: any attribute or, for a parameter of integers, one or a list of them.
func entriesFor(arg *payload.Value, text string) ([]payload.Attr, error) {
	elem := smt.ElemType(arg.Type())
	attr, err := grammar.ParseAttr(text)
	if elem == nil && err == nil {
		return []payload.Attr{attr}, nil
	}
	refusal := payload.Errorf(arg.Loc(), "%%%s is %v, and cannot hold %s", ParameterName(arg), arg.Type(), text)
	if elem == nil {
		return nil, refusal.Helpf("write an attribute, such as 8, [4, 8] or \"name\"")
	}
	var entries []payload.Attr
	for number := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"), ",") {
		attr, err = grammar.ParseAttr(number + " : " + elem.String())
		if err != nil {
			return nil, refusal.Helpf("write an integer, or a list such as [4,8]")
		}
		entries = append(entries, attr)
	}
	return entries, nil
}

// Constants builds a parameter of a type that holds the entries, of which there is at least one.
func Constants(b *payload.Builder, t *payload.Type, entries ...payload.Attr) *payload.Value {
	types := []*payload.Type{t}
	values := make([]*payload.Value, len(entries))
	for i, entry := range entries {
		spec := payload.Spec{Results: types, Attrs: []payload.NamedAttr{{Name: "value", Value: entry}}}
		values[i] = b.Create("transform.param.constant", spec).Result(0)
	}
	if len(values) == 1 {
		return values[0]
	}
	return b.Create("transform.merge_handles", payload.Spec{Args: values, Results: types}).Result(0)
}
