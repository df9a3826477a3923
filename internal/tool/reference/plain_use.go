package reference

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// plainUse makes up a use of an extension's step, if that needs nothing but handles; else it returns "".
func plainUse(ctx *payload.Context, def *payload.OpDef) (text string) {
	needed := func(slot payload.AttrSlot) bool {
		return !slot.Optional && slot.Default == nil && slot.Kind != payload.Unit
	}
	if def.Format == "" || len(def.Regions) > 0 || slices.ContainsFunc(def.Attrs, needed) {
		return ""
	}
	defer func() { _ = recover() }() // An extension's hooks may expect more of the op.
	typeFor := func(slot payload.Slot) *payload.Type {
		for _, alias := range aliases {
			if t := payload.DialectType(alias.name, alias.body); slot.Type.Allows(t) {
				return t
			}
		}
		panic("no alias fits")
	}
	var spec payload.Spec
	names := map[*payload.Value]string{}
	for _, slot := range def.Operands {
		handle := payload.NewBlock(typeFor(slot)).Arg(0)
		names[handle] = slot.Name
		spec.Operands = append(spec.Operands, []*payload.Value{handle})
	}
	for _, slot := range def.Results {
		spec.Results = append(spec.Results, typeFor(slot))
	}
	op := payload.NewRewriter(ctx).Create(def.Name, spec)
	for i, slot := range def.Results {
		names[op.Result(i)] = slot.Name
	}
	text = grammar.Text(op, grammar.PrintOptions{LocalScope: true, ValueName: func(v *payload.Value) string { return names[v] }})
	for _, operand := range op.Operands() { // The printer names only what it has seen defined.
		text = strings.Replace(text, "<<UNKNOWN SSA VALUE>>", "%"+names[operand], 1)
	}
	for _, alias := range aliases {
		text = strings.ReplaceAll(text, payload.DialectType(alias.name, alias.body).String(), alias.short)
	}
	return text
}
