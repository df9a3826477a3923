package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var manyParams = []payload.Slot{{Name: "results", Type: transform.Param, Arity: payload.Variadic}}

var tuningOps = []*payload.OpDef{
	{
		Name: choice.KnobName,
		Doc: "A parameter with a set of possible values, of which one may be selected. The options are an array, or " +
			"range<first, last> with an optional step, which includes both ends. Applying it without a selection is a definite failure.",
		Results: oneParam,
		Attrs:   []payload.AttrSlot{{Name: "name", Kind: payload.AnyString}, {Name: "options"}, {Name: "selected", Optional: true}},
		Format:  "`<` $name `>` (`=` $selected^ `from`)? `options` `=` custom<Options>($options) attr-dict `->` type(results)",
		Verify:  verifyKnob,
		Impls: []any{
			&grammar.Syntax{Directives: []grammar.Directive{{Name: "Options", Parse: parseKnobOptions, Print: printKnobOptions}}},
			&transform.Semantics{Apply: readKnob},
		},
	},
	{
		Name: choice.AlternativesName,
		Doc: "Runs the one region that a number or a parameter selects, from 0, and returns what that yields. If the region fails, " +
			"no other is tried and nothing is undone. Applying it without a selection is a definite failure.",
		Operands: []payload.Slot{{Name: "selected_region_param", Type: transform.Param, Arity: payload.Optional}},
		Results:  []payload.Slot{{Name: "results", Type: transform.AnyHandle, Arity: payload.Variadic}},
		Attrs: []payload.AttrSlot{{Name: "name", Kind: payload.AnyString}, {Name: "selected_region_attr", Optional: true,
			Kind: &payload.AttrKind{Name: "an integer", Match: func(a payload.Attr) bool { _, ok := a.(payload.IntAttr); return ok }}}},
		Regions: []payload.RegionSlot{{Name: "alternatives", Arity: payload.Variadic, Terminator: "transform.yield"}},
		Format: "`<` $name `>` `` custom<Selection>($selected_region_attr, $selected_region_param) attr-dict-with-keyword " +
			"(`:` type($selected_region_param)^)? (`->` type($results)^)? regions",
		Verify: verifyTunedAlternatives,
		Impls: []any{
			&grammar.Syntax{Directives: []grammar.Directive{{Name: "Selection", Parse: parseSelectedRegion, Print: printSelectedRegion}}},
			&transform.Semantics{WritesPayload: true, Apply: runSelectedRegion},
		},
	},
	{
		Name: choice.UnpackName,
		Doc: "Unpacks a parameter that holds an array, such as a knob's [4, 6], into one parameter for each element. " +
			"Silenceable if it holds anything but arrays of that length.",
		Operands: []payload.Slot{{Name: "handle", Type: transform.Param}},
		Results:  manyParams,
		Format:   handleFormat,
		Impls:    []any{&transform.Semantics{Matcher: true, Apply: unpackParam}},
	},
}

func readKnob(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	var subject []*payload.Op
	if op.HasAttr(choice.ByLineAttr) && choice.Subject(op) != nil {
		subject = s.Binding(choice.Subject(op)).Ops()
	}
	selection := choice.Choice{Op: op}.SelectionFor(subject)
	if selection == nil {
		return nil, unselected(op, "VALUE")
	}
	return []handles.Binding{handles.Params(selection)}, nil
}

func unselected(op *payload.Op, placeholder string) error {
	return transform.Definite(nil, "the choice %q has no selection", choice.FullName(op)).
		Helpf("select one with --set=%s=%s, or let `tinytile-interp tune` search; its options are %v", choice.FullName(op), placeholder,
			choice.Choice{Op: op}.Options())
}

func parseKnobOptions(p *grammar.Parser, d *grammar.Draft, _ []string) {
	if !p.Accept("range") {
		d.SetAttr("options", p.Attr())
		return
	}
	var numbers []string
	p.Expect("<")
	for more := true; more; more = p.Accept(",") {
		numbers = append(numbers, fmt.Sprint(p.Int()))
	}
	p.Expect(">")
	d.SetAttr("options", payload.DialectAttr{Name: choice.RangeAttr, Body: strings.Join(numbers, ", ")})
}

func printKnobOptions(p *grammar.Printer, op *payload.Op, _ []string) {
	if attr, _ := op.Attr("options").(payload.DialectAttr); attr.Name == choice.RangeAttr {
		p.Print("range<", attr.Body, ">")
	} else {
		p.Print(op.Attr("options"))
	}
}

func verifyKnob(op *payload.Op) error {
	attr, _ := op.Attr("options").(payload.DialectAttr)
	if attr.Name == choice.RangeAttr {
		if _, err := choice.ParseRange(attr.Body, op.Result(0).Type()); err != nil {
			return op.Errorf("range<%s> is not valid: %v", attr.Body, err)
		}
	} else if !payload.AnyArray.Allows(op.Attr("options")) {
		return nil // As upstream, which gives no meaning to other attributes.
	}
	if selected := op.Attr("selected"); selected != nil && !(choice.Choice{Op: op}).Options().Contains(selected) {
		return op.Errorf("the selection %v is not one of %v", selected, op.Attr("options"))
	}
	return choice.Choice{Op: op}.VerifyByLine()
}

func parseSelectedRegion(p *grammar.Parser, d *grammar.Draft, _ []string) {
	if !p.Accept("selected_region") {
		return
	}
	p.Expect("=")
	if p.At("%") {
		d.AddOperands("selected_region_param", p.Ref())
	} else {
		d.SetAttr("selected_region_attr", payload.Int(payload.Index, p.Int()))
	}
}

func printSelectedRegion(p *grammar.Printer, op *payload.Op, _ []string) {
	if op.HasAttr("selected_region_attr") {
		p.Print(" selected_region = ", op.Int("selected_region_attr"))
	} else if op.NumOperands() > 0 {
		p.Print(" selected_region = ", op.Operand(0))
	}
}

func verifyTunedAlternatives(op *payload.Op) error {
	for _, region := range op.Regions() {
		block := region.Entry()
		if block.NumArgs() > 0 {
			return op.Errorf("its regions take no arguments; they use the handles around them")
		}
		if yielded := payload.TypesOf(block.Last().Operands()); !slices.Equal(yielded, op.ResultTypes()) {
			return block.Last().Errorf("it gives %v, where %v is to be returned", yielded, op.ResultTypes()).Note(op.Loc(),
				"the results are declared here")
		}
	}
	if op.HasAttr("selected_region_attr") {
		return checkRegionNumber(op, op.Int("selected_region_attr"))
	}
	return nil
}

func checkRegionNumber(op *payload.Op, n int64) error {
	if n < 0 || n >= int64(len(op.Regions())) {
		return op.Errorf("region %d is selected, but there are %d, numbered from 0", n, len(op.Regions()))
	}
	return nil
}

func runSelectedRegion(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	selection := op.Attr("selected_region_attr")
	if op.NumOperands() > 0 {
		params := s.Params(op.Operand(0))
		if len(payload.IntsOf(payload.Array(params...))) != 1 {
			return nil, transform.Definite(nil, "the parameter that selects the region must hold one integer, but holds %v", params)
		}
		selection = params[0]
	}
	n, selected := selection.(payload.IntAttr)
	if !selected {
		return nil, unselected(op, "REGION")
	}
	if err := checkRegionNumber(op, n.Value); err != nil {
		return nil, err
	}
	results, err := s.Run(op.Region(int(n.Value)).Entry())
	if err != nil {
		return nil, err
	}
	return results, nil
}

func unpackParam(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	results := make([]handles.Binding, op.NumResults())
	for _, param := range s.Params(op.Operand(0)) {
		elems, isArray := choice.Elems(param)
		if !isArray {
			return nil, transform.Silenceable(nil, "the parameter holds %v, which is not an array", param).
				Helpf("transform.split_handle splits a parameter of several entries")
		}
		if len(elems) != len(results) {
			return nil, transform.Silenceable(nil, "the array %v has %d elements, but is split into %d results", param, len(elems),
				len(results))
		}
		for i, elem := range elems {
			results[i].Append(handles.Params(elem))
		}
	}
	return results, nil
}
