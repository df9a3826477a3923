package memref

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

var distinctObjectsSyntax = grammar.Syntax{
	Parse: func(p *grammar.Parser, d *grammar.Draft) {
		d.AddOperands("operands", p.Refs()...)
		p.AttrDict(d)
		p.Expect(":")
		types := p.Types()
		d.SetTypes("operands", types...)
		d.SetResults(types...)
	},
	Print: func(p *grammar.Printer, op *payload.Op) {
		p.Print(" ", op.Operands())
		p.AttrDict(op)
		p.Print(" : ", op.ResultTypes())
	},
}

var metadataSyntax = grammar.Syntax{ResultName: func(result *payload.Value) string {
	switch i := result.Index(); {
	case i < 2:
		return [...]string{"base_buffer", "offset"}[i]
	case i == 2:
		return "sizes"
	case i == 2+result.Op().Operand(0).Type().Rank():
		return "strides"
	}
	return ""
}}

var allocaScopeSyntax = grammar.Syntax{
	Parse: func(p *grammar.Parser, d *grammar.Draft) {
		d.SetResults(p.ArrowTypes()...)
		d.Regions = append(d.Regions, p.Region())
		p.AttrDict(d)
	},
	Print: func(p *grammar.Printer, op *payload.Op) {
		style := grammar.HideArgs | grammar.HideTerminator
		p.Print(" ")
		if op.NumResults() > 0 {
			p.Print(" -> (", op.ResultTypes(), ")")
			style = grammar.HideArgs
		}
		p.Print(" ")
		p.Region(op.Region(0), style)
		p.AttrDict(op)
	},
}

const globalFormat = "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` custom<TypeAndValue>($type, $initial_value) attr-dict"

var globalSyntax = grammar.Syntax{Directives: []grammar.Directive{{
	Name: "TypeAndValue",
	Parse: func(p *grammar.Parser, d *grammar.Draft, _ []string) {
		loc := p.Loc()
		t := p.Type()
		if !t.IsMemRef() || !t.IsStatic() {
			p.Failf(loc, "a global's type must be a memref of static shape, not %v", t)
		}
		d.SetAttr("type", t)
		switch {
		case !p.Accept("="):
		case p.Accept("uninitialized"):
			d.SetAttr("initial_value", payload.UnitAttr{})
		default:
			d.SetAttr("initial_value", p.UntypedAttr(payload.TensorOf(t.Shape(), t.Elem())))
		}
	},
	Print: func(p *grammar.Printer, op *payload.Op, _ []string) {
		t := op.Attr("type").(*payload.Type)
		p.Print(t)
		switch initial := op.Attr("initial_value"); initial {
		case nil:
		case payload.UnitAttr{}:
			p.Print(" = uninitialized")
		default:
			p.Print(" = ")
			p.UntypedAttr(initial)
		}
	},
}}}

func parseIndexed(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("memref", p.Ref())
	d.AddOperands("indices", p.RefsIn("[")...)
}

// parseChoice reads one of two keywords, and gives true for the first.
func parseChoice(p *grammar.Parser, yes, no string) payload.Attr {
	loc := p.Loc()
	word := p.Keyword()
	if word != yes && word != no {
		p.Failf(loc, "expected '%s' or '%s', found '%s'", yes, no, word)
	}
	return payload.Bool(word == yes)
}

var prefetchSyntax = grammar.Syntax{
	Parse: func(p *grammar.Parser, d *grammar.Draft) {
		parseIndexed(p, d)
		p.Expect(",")
		d.SetAttr("isWrite", parseChoice(p, "write", "read"))
		p.Expect(",", "locality", "<")
		d.SetAttr("localityHint", payload.Int(payload.I32, p.Int()))
		p.Expect(">", ",")
		d.SetAttr("isDataCache", parseChoice(p, "data", "instr"))
		p.AttrDict(d)
		p.Expect(":")
		d.SetTypes("memref", p.Type())
	},
	Print: func(p *grammar.Printer, op *payload.Op) {
		access := "read"
		cache := "instr"
		if op.Flag("isWrite") {
			access = "write"
		}
		if op.Flag("isDataCache") {
			cache = "data"
		}
		p.Print(" ", op.Operand(0), "[", op.Group("indices"), "], ", access, ", locality<", op.Int("localityHint"), ">, ", cache)
		p.AttrDict(op, "isWrite", "localityHint", "isDataCache")
		p.Print(" : ", op.Operand(0).Type())
	},
}

var genericAtomicSyntax = grammar.Syntax{
	Parse: func(p *grammar.Parser, d *grammar.Draft) {
		parseIndexed(p, d)
		p.Expect(":")
		d.SetTypes("memref", p.Type())
		d.Regions = append(d.Regions, p.Region())
		p.AttrDict(d)
	},
	Print: func(p *grammar.Printer, op *payload.Op) {
		p.Print(" ", op.Operand(0), "[", op.Group("indices"), "] : ", op.Operand(0).Type(), " ")
		p.Region(op.Region(0), 0)
		p.AttrDict(op)
	},
}

var transposeSyntax = grammar.Syntax{
	Parse: func(p *grammar.Parser, d *grammar.Draft) {
		d.AddOperands("in", p.Ref())
		var names []string
		var order []int
		p.List("(", func() { names = append(names, p.Keyword()) })
		p.Expect("->")
		p.List("(", func() {
			loc := p.Loc()
			name := p.Keyword()
			order = append(order, slices.Index(names, name))
			if !slices.Contains(names, name) {
				p.Failf(loc, "'%s' is not one of the dimensions %v", name, names)
			}
		})
		d.SetAttr("permutation", payload.ProjectionMap(len(names), order))
		p.AttrDict(d)
		p.Expect(":")
		d.SetTypes("in", p.Type())
		p.Expect("to")
		d.SetResults(p.Type())
	},
	Print: func(p *grammar.Printer, op *payload.Op) {
		permutation := strings.TrimSuffix(strings.TrimPrefix(op.Map("permutation").String(), "affine_map<"), ">")
		p.Print(" ", op.Operand(0), " ", permutation)
		p.AttrDict(op, "permutation")
		p.Print(" : ", op.Operand(0).Type(), " to ", op.Result(0).Type())
	},
}

var dmaStartSyntax = grammar.Syntax{
	Parse: func(p *grammar.Parser, d *grammar.Draft) {
		var buffers []int
		indexed := func() {
			buffers = append(buffers, len(d.Operands("operands")))
			d.AddOperands("operands", p.Ref())
			d.AddOperands("operands", p.RefsIn("[")...)
		}
		indexed()
		p.Expect(",")
		indexed()
		p.Expect(",")
		d.AddOperands("operands", p.Ref())
		p.Expect(",")
		indexed()
		if p.Accept(",") {
			d.AddOperands("operands", p.Refs()...)
		}
		p.AttrDict(d)
		p.Expect(":")
		loc := p.Loc()
		written := p.Types()
		if len(written) != len(buffers) {
			p.Failf(loc, "expected the types of the source, the destination and the tag, found %d types", len(written))
		}
		types := shaped.IndexTypes(len(d.Operands("operands")))
		for i, position := range buffers {
			types[position] = written[i]
		}
		d.SetTypes("operands", types...)
	},
	Print: func(p *grammar.Printer, op *payload.Op) {
		dma, _ := splitDMA(op)
		p.Print(" ", dma.source[0], "[", dma.source[1:], "], ", dma.target[0], "[",
			dma.target[1:], "], ", dma.count, ", ", dma.tag[0], "[", dma.tag[1:], "]")
		if len(dma.stride) > 0 {
			p.Print(", ", dma.stride)
		}
		p.AttrDict(op)
		p.Print(" : ", dma.source[0].Type(), ", ", dma.target[0].Type(), ", ", dma.tag[0].Type())
	},
}
