package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var tuningOps = []*payload.OpDef{{
	Name:    "transform.tune.knob",
	Doc:     "A parameter with a set of possible values, of which one may be selected. Applying it without a selection is a definite failure.",
	Results: oneParam,
	Attrs:   []payload.AttrSlot{{Name: "name", Kind: payload.AnyString}, {Name: "options"}, {Name: "selected", Optional: true}},
	Format:  "`<` $name `>` (`=` $selected^ `from`)? `options` `=` $options attr-dict `->` type(results)",
	Verify: func(op *payload.Op) error {
		if options, listed := op.Attr("options").(*payload.ArrayAttr); listed && op.HasAttr("selected") && !slices.Contains(options.Elems(), op.Attr("selected")) {
			return op.Errorf("the selection %v is not one of %v", op.Attr("selected"), options)
		}
		return nil
	},
	Impls: []any{&transform.Semantics{Apply: func(_ transform.State, op *payload.Op) ([]handles.Binding, error) {
		if !op.HasAttr("selected") {
			return nil, transform.Definite(nil, "the knob %q has no selection", op.Text("name")).
				Helpf("select one with --set=%s=VALUE, or let `tinytile-interp tune` search", op.Text("name"))
		}
		return []handles.Binding{handles.Params(op.Attr("selected"))}, nil
	}}},
}}
