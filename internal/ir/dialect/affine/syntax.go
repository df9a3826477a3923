package affine

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

var (
	appliedSyntax   = grammar.Syntax{Parse: parseMapOp, Print: printMapOp}
	accessSyntax    = grammar.Syntax{Parse: parseAccess, Print: printAccess}
	dmaSyntax       = grammar.Syntax{Parse: parseDMA, Print: printDMA}
	linearizeSyntax = grammar.Syntax{Parse: parseLinearize, Print: printLinearize}
)

// parseInputs reads (dimensions)[symbols].
func parseInputs(p *grammar.Parser, d *grammar.Draft, m *payload.AffineMap) []grammar.Ref {
	dims := p.RefsIn("(")
	symbols := []grammar.Ref(nil)
	if p.At("[") {
		symbols = p.RefsIn("[")
	}
	if len(dims)+len(symbols) != m.NumInputs() || len(dims) != m.NumDims() && d.Def().Name != MinName && d.Def().Name != MaxName {
		p.Failf(d.Loc(), "%s gives %d dimensions and %d symbols, where %d and %d are declared",
			d.Def().Name, len(dims), len(symbols), m.NumDims(), m.NumSymbols())
	}
	return append(dims, symbols...)
}

func printInputs(p *grammar.Printer, a Applied) {
	p.Print("(", a.Operands[:a.Map.NumDims()], ")")
	if symbols := a.Operands[a.Map.NumDims():]; len(symbols) > 0 {
		p.Print("[", symbols, "]")
	}
}

func parseApplied(p *grammar.Parser, d *grammar.Draft, attr, slot string) *payload.AffineMap {
	loc := p.Loc()
	m, ok := p.Attr().(*payload.AffineMap)
	if !ok {
		p.Failf(loc, "expected an affine map, such as affine_map<(d0) -> (d0 + 1)>")
	}
	d.SetAttr(attr, m)
	d.AddOperands(slot, parseInputs(p, d, m)...)
	return m
}

func parseMapOp(p *grammar.Parser, d *grammar.Draft) {
	parseApplied(p, d, "map", "mapOperands")
	p.AttrDict(d)
	d.SetResults(payload.Index)
}

func printMapOp(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Map("map"))
	printInputs(p, AppliedBy(op))
	p.AttrDict(op, "map")
}

func parseChoice(p *grammar.Parser, yes, no string) payload.Attr {
	p.Expect(",")
	chosen := p.Accept(yes)
	if !chosen && !p.Accept(no) {
		p.Failf(p.Loc(), "expected '%s' or '%s'", yes, no)
	}
	return payload.Bool(chosen)
}

func parseAccess(p *grammar.Parser, d *grammar.Draft) {
	name := d.Def().Name
	stores := name == StoreName || name == VectorStoreName
	if stores {
		d.AddOperands("value", p.Ref())
		p.Expect(",")
	}
	d.AddOperands("memref", p.Ref())
	m, refs := p.AffineMap("[")
	d.SetAttr("map", m)
	d.AddOperands("indices", refs...)
	if name == PrefetchName {
		d.SetAttr("isWrite", parseChoice(p, "write", "read"))
		p.Expect(",", "locality", "<")
		d.SetAttr("localityHint", payload.Int(payload.I32, p.Int()))
		p.Expect(">")
		d.SetAttr("isDataCache", parseChoice(p, "data", "instr"))
	}
	p.AttrDict(d)
	p.Expect(":")
	d.SetTypes("memref", p.Type())
	accessed := d.Type("memref").Elem()
	if name == VectorLoadName || name == VectorStoreName {
		p.Expect(",")
		accessed = p.Type()
	}
	if stores {
		d.SetTypes("value", accessed)
	} else if name != PrefetchName {
		d.SetResults(accessed)
	}
}

func printElement(p *grammar.Printer, memref *payload.Value, at Applied) {
	p.Print(" ", memref, "[")
	p.AffineMap(at.Map, at.Operands)
	p.Print("]")
}

func printAccess(p *grammar.Printer, op *payload.Op) {
	if op.Is(StoreName, VectorStoreName) {
		p.Print(" ", op.Operand(0), ",")
	}
	printElement(p, op.Named("memref"), Subscripts(op))
	if op.Is(PrefetchName) {
		p.Print([...]string{", read", ", write"}[op.Int("isWrite")], ", locality<", op.Int("localityHint"))
		p.Print([...]string{">, instr", ">, data"}[op.Int("isDataCache")])
	}
	p.AttrDict(op, "map", "isWrite", "localityHint", "isDataCache")
	p.Print(" : ", op.Named("memref").Type())
	if op.Is(VectorLoadName, VectorStoreName) {
		p.Print(", ", accessedType(op))
	}
}

func parseDMA(p *grammar.Parser, d *grammar.Draft) {
	var memrefs []int
	for _, name := range dmaMaps(d.Def().Name) {
		memrefs = append(memrefs, len(d.Operands("operands")))
		d.AddOperands("operands", p.Ref())
		m, refs := p.AffineMap("[")
		d.SetAttr(name, m)
		d.AddOperands("operands", refs...)
		p.Expect(",")
	}
	d.AddOperands("operands", p.Refs()...)
	p.Accept(",")
	p.Expect(":")
	written := p.Types()
	if len(written) != len(memrefs) {
		p.Failf(d.Loc(), "%s needs %d types, and has %d", d.Def().Name, len(memrefs), len(written))
	}
	types := make([]*payload.Type, len(d.Operands("operands")))
	for i := range types {
		types[i] = payload.Index
	}
	for i, position := range memrefs {
		types[position] = written[i]
	}
	d.SetTypes("operands", types...)
}

func printDMA(p *grammar.Printer, op *payload.Op) {
	var types []*payload.Type
	places, counts := DMAOperands(op)
	for _, place := range places {
		printElement(p, place.MemRef, place.Applied)
		p.Print(",")
		types = append(types, place.MemRef.Type())
	}
	p.Print(" ", counts, " : ", types)
}

func parseLinearize(p *grammar.Parser, d *grammar.Draft) {
	if p.Accept("disjoint") {
		d.SetAttr("disjoint", payload.UnitAttr{})
	}
	d.AddOperands("multi_index", p.RefsIn("[")...)
	p.Expect("by")
	static, refs := p.IndexList("(")
	d.SetAttr("static_basis", payload.I64s(static))
	d.AddOperands("dynamic_basis", refs...)
	p.AttrDict(d)
	p.Expect(":")
	d.SetResults(p.Type())
}

func printLinearize(p *grammar.Printer, op *payload.Op) {
	if op.Flag("disjoint") {
		p.Print(" disjoint")
	}
	p.Print(" [", op.Group("multi_index"), "] by ")
	p.IndexList("(", Basis(op))
	p.AttrDict(op, "disjoint", "static_basis")
	p.Print(" : ", op.Result(0).Type())
}

// Before MLIR 20 the basis was all operands, which today's syntax reads too.
const delinearizeFormat = "$linear_index `into` custom<DynamicIndexList>($dynamic_basis, $static_basis, " +
	"\"Paren\") attr-dict `:` type($multi_index)"
