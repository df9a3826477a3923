package linalg

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// memoizedMaps is a cache that MLIR leaves on most named ops, and shows in the generic form.
const memoizedMaps = "linalg.memoized_indexing_maps"

var (
	genericSyntax   = grammar.Syntax{Parse: parseGeneric, Print: printGeneric, ArgName: argNames("out")}
	namedSyntax     = grammar.Syntax{Parse: parseNamed, Print: printNamed, Finish: finishNamed, GenericAttrs: showMemoizedMaps}
	mapSyntax       = grammar.Syntax{Parse: parseMap, Print: printMap, ArgName: argNames("init")}
	reduceSyntax    = grammar.Syntax{Parse: parseReduce, Print: printReduce, ArgName: argNames("init")}
	rearrangeSyntax = grammar.Syntax{Parse: parseRearrange, Print: printCompact}
)

func argNames(init string) func(*payload.Value) string {
	return func(arg *payload.Value) string {
		if arg.Index() < (Structured{arg.Owner()}).NumInputs() {
			return "in"
		}
		return init
	}
}

// parseOperands reads `{attributes} ins(...) outs(...)`, and returns the operands' types.
func parseOperands(p *grammar.Parser, d *grammar.Draft) (inputs, inits []*payload.Type) {
	if p.Accept("<") {
		p.AttrDict(d)
		p.Expect(">")
	}
	p.AttrDict(d)
	group := func(keyword string, slot int) (types []*payload.Type) {
		if !p.Accept(keyword) {
			return nil
		}
		p.Expect("(")
		loc := p.Loc()
		refs := p.Refs()
		if len(refs) > 0 {
			p.Expect(":")
			types = p.Types()
		}
		p.Expect(")")
		if len(refs) != len(types) {
			p.Failf(loc, "%s has %d values and %d types", keyword, len(refs), len(types))
		}
		d.AddOperands(d.Def().Operands[slot].Name, refs...)
		d.SetTypes(d.Def().Operands[slot].Name, types...)
		return types
	}
	return group("ins", 0), group("outs", 1)
}

func printOperands(p *grammar.Printer, op *payload.Op) {
	s := Structured{op}
	if inputs := s.Inputs(); len(inputs) > 0 {
		p.Print(" ins(", inputs, " : ", payload.TypesOf(inputs), ")")
	}
	if inits := s.Inits(); len(inits) > 0 {
		p.Print(" outs(", inits, " : ", payload.TypesOf(inits), ")")
	}
}

func elemsOfTypes(lists ...[]*payload.Type) []*payload.Type {
	elems := slices.Concat(lists...)
	for i, t := range elems {
		if IsIndexed(t) {
			elems[i] = t.Elem()
		}
	}
	return elems
}

func parseGeneric(p *grammar.Parser, d *grammar.Draft) {
	if p.At("{") {
		p.AttrDict(d)
	} else if !p.At("#") {
		p.Failf(p.Loc(), "linalg.generic starts with {indexing_maps = [...], iterator_types = [...]}")
	} else if dict, ok := p.Attr().(*payload.DictAttr); ok {
		for _, entry := range dict.Entries() {
			d.SetAttr(entry.Name, entry.Value)
		}
	}
	if listed, ok := d.Attr("iterator_types").(*payload.ArrayAttr); ok {
		kinds := slices.Clone(listed.Elems())
		for i, kind := range kinds {
			if name, ok := kind.(payload.StringAttr); ok {
				kinds[i] = iteratorKind.Case(string(name))
			}
		}
		d.SetAttr("iterator_types", payload.Array(kinds...))
	}
	parseOperands(p, d)
	if p.Accept("attrs") {
		p.Expect("=")
		p.AttrDict(d)
	}
	d.Regions = append(d.Regions, p.Region())
	d.SetResults(p.ArrowTypes()...)
}

func printGeneric(p *grammar.Printer, op *payload.Op) {
	loops := Structured{op}.Loops()
	kinds := make([]payload.Attr, len(loops))
	for i, kind := range loops {
		kinds[i] = payload.StringAttr(kind.String())
	}
	p.Print(" ", payload.Dict(attr("doc", op.Attr("doc")), attr("indexing_maps", op.Attr("indexing_maps")),
		attr("iterator_types", payload.Array(kinds...)), attr("library_call", op.Attr("library_call"))))
	printOperands(p, op)
	if len(op.ExtraAttrs()) > 0 {
		p.Print(" attrs = ")
		p.AttrDict(op, "doc", "indexing_maps", "iterator_types", "library_call")
	}
	p.Print(" ")
	p.Region(op.Region(0), 0)
	p.ArrowTypes(op.ResultTypes())
}

func parseNamed(p *grammar.Parser, d *grammar.Draft) {
	r := payload.Impl[structure](d.Def()).row
	if r.name == ElementwiseName {
		p.Expect("kind", "=")
		d.SetAttr("kind", p.Attr())
	}
	if r.name == ContractName && !p.At("indexing_maps") {
		p.Expect("indexing_maps")
	}
	if r.userMaps && p.Accept("indexing_maps") {
		p.Expect("=")
		d.SetAttr("indexing_maps", p.Attr())
	}
	inputs, inits := parseOperands(p, d)
	p.AttrDict(d)
	d.SetResults(p.ArrowTypes()...)
	if len(inits) != 1 {
		p.Failf(d.Loc(), "%s: it has %d outs, and takes 1", r.name, len(inits))
	}
	b := p.Builder().At(payload.Point{})
	b.Loc = d.Loc()
	body, err := r.body(b, elemsOfTypes(inputs, inits), []payload.NamedAttr{attr("kind", d.Attr("kind")), attr("cast", d.Attr("cast"))})
	if err != nil {
		p.Failf(d.Loc(), "%s: %v", r.name, err)
	}
	d.Regions = append(d.Regions, body)
	if r.userMaps && d.Attr("indexing_maps") == nil {
		d.SetAttr("indexing_maps", payload.ArrayOf(r.defaultMaps(len(inputs)+1, inits[0].Rank())))
	}
}

func finishNamed(_ *grammar.Parser, d *grammar.Draft) { d.SetAttr(memoizedMaps, nil) }

func showMemoizedMaps(op *payload.Op) []payload.NamedAttr {
	s := Structured{op}
	if r := s.structure().row; r.userMaps || r.loops == "" {
		return nil
	}
	return []payload.NamedAttr{attr(memoizedMaps, payload.ArrayOf(s.Maps()))}
}

func printNamed(p *grammar.Printer, op *payload.Op) {
	s := Structured{op}
	var elided []string
	if op.Is(ElementwiseName) {
		p.Print(" kind=", op.Attr("kind"))
		elided = append(elided, "kind")
	}
	if s.structure().row.userMaps {
		if !s.HasDefaultMaps() {
			p.Print(" indexing_maps = ", payload.ArrayOf(s.Maps()))
		}
		elided = append(elided, "indexing_maps")
	}
	p.AttrDict(op, elided...)
	printOperands(p, op)
	p.ArrowTypes(op.ResultTypes())
}

// parseCompact reads the operands of an op whose result types are those of its tensor inits, and
// then, if it has one, its list of dimensions.
func parseCompact(p *grammar.Parser, d *grammar.Draft) (elems []*payload.Type) {
	inputs, inits := parseOperands(p, d)
	if len(inits) == 0 {
		p.Expect("outs")
	}
	d.SetResults(slices.DeleteFunc(slices.Clone(inits), func(t *payload.Type) bool { return !t.IsTensor() })...)
	for _, list := range d.Def().Attrs {
		p.Expect(list.Name, "=")
		d.SetAttr(list.Name, payload.I64s(p.Ints()))
	}
	p.AttrDict(d)
	return elemsOfTypes(inputs, inits)
}

func printCompact(p *grammar.Printer, op *payload.Op) {
	printOperands(p, op)
	if lists := op.Def().Attrs; len(lists) > 0 {
		p.Print(" ", lists[0].Name, " = [", op.Ints(lists[0].Name), "] ")
		p.AttrDict(op, lists[0].Name)
	} else {
		p.AttrDict(op)
	}
}

func impliedBody(p *grammar.Parser, d *grammar.Draft, elems []*payload.Type, body BodyFunc) {
	b := p.Builder().At(payload.Point{})
	b.Loc = d.Loc()
	d.Regions = append(d.Regions, bodyOfTypes(b, elems, body))
}

func parseRearrange(p *grammar.Parser, d *grammar.Draft) {
	impliedBody(p, d, parseCompact(p, d), YieldFirst)
}

// A body of one op may be written { name }. These give that op's operands from the body's arguments.
func mapOperands(args []*payload.Value) []*payload.Value { return args[:len(args)-1] }

func reduceOperands(args []*payload.Value) []*payload.Value {
	return slices.Concat(args[len(args)-1:], args[:len(args)-1])
}

func parseMap(p *grammar.Parser, d *grammar.Draft)    { parseWithBody(p, d, mapOperands) }
func parseReduce(p *grammar.Parser, d *grammar.Draft) { parseWithBody(p, d, reduceOperands) }
func printMap(p *grammar.Printer, op *payload.Op)     { printWithBody(p, op, mapOperands) }
func printReduce(p *grammar.Printer, op *payload.Op)  { printWithBody(p, op, reduceOperands) }

func parseWithBody(p *grammar.Parser, d *grammar.Draft, operands func([]*payload.Value) []*payload.Value) {
	if !p.Accept("{") {
		elems := parseCompact(p, d)
		var args []grammar.Argument
		p.List("(", func() { args = append(args, p.Argument()) })
		region := p.Region(args...)
		// Before MLIR 22, the body of a linalg.map had no argument for the init.
		if d.Def().Name == MapName && region.Entry() != nil && len(args) == len(elems)-1 {
			p.Builder().Rewriter().AddArg(region.Entry(), elems[len(args)])
		}
		d.Regions = append(d.Regions, region)
		return
	}
	loc := p.Loc()
	name := p.Keyword()
	def := p.Builder().Context().Def(name)
	if def == nil || def.HasSegments() {
		p.Failf(loc, "%s is not a scalar op that can stand for a body", name)
	}
	var attrs *payload.DictAttr
	if p.At("{") {
		attrs, _ = p.Attr().(*payload.DictAttr)
	}
	p.Expect("}")
	elems := parseCompact(p, d)
	impliedBody(p, d, elems, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return b.CreateFrom(def, payload.Spec{Args: operands(args), Attrs: attrs.Entries(), Results: elems[len(elems)-1:]}).Results()
	})
}

func printWithBody(p *grammar.Printer, op *payload.Op, operands func([]*payload.Value) []*payload.Value) {
	body := op.Body()
	only := body.First()
	if only.Next() == body.Last() && only.NumOperands() > 0 && len(only.Regions()) == 0 && only.NumResults() == 1 &&
		slices.Equal(only.Operands(), operands(body.Args())) && slices.Equal(only.Results(), body.Last().Operands()) {
		p.Print(" { ", only.Name())
		if flags, _ := only.Attr("fastmath").(payload.DialectAttr); flags.Body == "none" {
			p.AttrDict(only, "fastmath")
		} else {
			p.AttrDict(only)
		}
		p.Print(" }")
		printCompact(p, op)
		return
	}
	printCompact(p, op)
	p.Indent(2)
	p.Newline(0)
	p.Print("(")
	for i, arg := range body.Args() {
		if i > 0 {
			p.Print(", ")
		}
		p.Argument(arg, nil)
	}
	p.Print(") ")
	p.Region(op.Region(0), grammar.HideArgs)
	p.Indent(-2)
}
