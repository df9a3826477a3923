package vector

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

var (
	contractSyntax     = grammar.Syntax{Parse: parseContract, Print: printContract}
	outerProductSyntax = grammar.Syntax{Parse: parseOuterProduct, Print: printOuterProduct}
	maskSyntax         = grammar.Syntax{Parse: parseMask, Print: printMask}
	readSyntax         = grammar.Syntax{Parse: parseRead, Print: printTransfer, Finish: defaultInBounds}
	writeSyntax        = grammar.Syntax{Parse: parseWrite, Print: printTransfer, Finish: defaultInBounds}
	shuffleSyntax      = grammar.Syntax{Infer: inferShuffle, Finish: func(_ *grammar.Parser, d *grammar.Draft) { upgradeList(d, "mask") }}
	toElementsSyntax   = grammar.Syntax{Infer: inferElements}
)

// mostElementResults keeps a short line from asking for more results than memory holds.
const mostElementResults = 1 << 20

// parseVectorType reads a type that must be a vector.
func parseVectorType(p *grammar.Parser) *payload.Type {
	loc := p.Loc()
	t := p.Type()
	if !t.IsVector() {
		p.Failf(loc, "expected a vector type, but found %v", t)
	}
	return t
}

func parseContract(p *grammar.Parser, d *grammar.Draft) {
	loc := p.Loc()
	traits, ok := p.Attr().(*payload.DictAttr)
	if !ok {
		p.Failf(loc, "expected {indexing_maps = [...], iterator_types = [...]}")
	}
	for _, entry := range traits.Entries() {
		d.SetAttr(entry.Name, entry.Value)
	}
	if iterators, ok := traits.Get("iterator_types").(*payload.ArrayAttr); ok {
		list := slices.Clone(iterators.Elems())
		for i, iterator := range list {
			if word, ok := iterator.(payload.StringAttr); ok {
				list[i] = iteratorAttr.Case(string(word))
			}
		}
		d.SetAttr("iterator_types", payload.Array(list...))
	}
	d.AddOperands("lhs", p.Ref())
	p.Expect(",")
	d.AddOperands("rhs", p.Ref())
	p.Expect(",")
	d.AddOperands("acc", p.Ref())
	p.AttrDict(d)
	p.Expect(":")
	d.SetTypes("lhs", p.Type())
	p.Expect(",")
	d.SetTypes("rhs", p.Types()[0]) // Files often repeat the accumulator's type here, and MLIR lets them.
	p.Expect("into")
	d.SetTypes("acc", p.Type())
	d.SetResults(d.Type("acc"))
}

func printContract(p *grammar.Printer, op *payload.Op) {
	var words []payload.Attr
	for _, loop := range ContractionOf(op).Loops {
		words = append(words, payload.StringAttr(loop.String()))
	}
	traits := payload.Dict(attr("indexing_maps", op.Attr("indexing_maps")),
		attr("iterator_types", payload.Array(words...)), attr("kind", op.Attr("kind")))
	p.Print(" ", traits, " ", op.Operands())
	p.AttrDict(op, "indexing_maps", "iterator_types", "kind")
	p.Print(" : ", op.Operand(0).Type(), ", ", op.Operand(1).Type(), " into ", op.Result(0).Type())
}

func parseOuterProduct(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("lhs", p.Ref())
	p.Expect(",")
	d.AddOperands("rhs", p.Ref())
	if p.Accept(",") {
		d.AddOperands("acc", p.Ref())
	}
	p.AttrDict(d)
	p.Expect(":")
	d.SetTypes("lhs", parseVectorType(p))
	p.Expect(",")
	d.SetTypes("rhs", p.Type())
	if rhs := d.Type("rhs"); rhs.IsShaped() && !rhs.IsVector() {
		p.Failf(d.Loc(), "rhs is %v, but must be a scalar or a vector", rhs)
	}
	d.SetResults(outerProductType(d.Type("lhs"), d.Type("rhs")))
}

func printOuterProduct(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Operands())
	if op.Named("acc") != nil {
		p.AttrDict(op)
	}
	p.Print(" : ", op.Operand(0).Type(), ", ", op.Operand(1).Type())
}

func parseMask(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("mask", p.Ref())
	if p.Accept(",") {
		d.AddOperands("passthru", p.Ref())
	}
	region := p.Region()
	d.Regions = append(d.Regions, region)
	if body := region.Entry(); body != nil && body.First() != nil && body.First() == body.Last() && !body.Last().Is(YieldName) {
		b := p.Builder().At(payload.AtEnd(body))
		b.Loc = d.Loc()
		b.Create(YieldName, payload.Spec{Args: body.First().Results()})
	}
	p.AttrDict(d)
	p.Expect(":")
	d.SetTypes("mask", p.Type())
	results := p.ArrowTypes()
	for len(results) > 0 && p.Accept(",") {
		results = append(results, p.Type())
	}
	d.SetResults(results...)
	if len(d.Operands("passthru")) > 0 {
		if len(results) == 0 {
			p.Failf(d.Loc(), "a passthru value needs a result to go to")
		}
		d.SetTypes("passthru", results[0])
	}
}

func printMask(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Operands(), " { ")
	p.InlineOp(op.Body().First())
	p.Print(" }")
	p.AttrDict(op)
	p.Print(" : ", op.Operand(0).Type())
	if op.NumResults() > 0 {
		p.Print(" -> ", op.ResultTypes())
	}
}

func parseRead(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("base", p.Ref())
	d.AddOperands("indices", p.RefsIn("[")...)
	p.Expect(",")
	d.AddOperands("padding", p.Ref())
	parseTransferOptions(p, d)
	base := p.Type()
	p.Expect(",")
	vector := parseVectorType(p)
	completeTransfer(p, d, base, vector)
	d.SetTypes("padding", base.Elem())
	d.SetResults(vector)
}

func parseWrite(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("valueToStore", p.Ref())
	p.Expect(",")
	d.AddOperands("base", p.Ref())
	d.AddOperands("indices", p.RefsIn("[")...)
	parseTransferOptions(p, d)
	vector := parseVectorType(p)
	p.Expect(",")
	base := p.Type()
	completeTransfer(p, d, base, vector)
	d.SetTypes("valueToStore", vector)
	if base.IsTensor() {
		d.SetResults(base)
	}
}

func parseTransferOptions(p *grammar.Parser, d *grammar.Draft) {
	if p.Accept(",") {
		d.AddOperands("mask", p.Ref())
	}
	p.AttrDict(d)
	p.Expect(":")
}

// completeTransfer supplies the map and the mask's type, which the text may leave out.
func completeTransfer(p *grammar.Parser, d *grammar.Draft, base, vector *payload.Type) {
	if !container.Allows(base) {
		p.Failf(d.Loc(), "a transfer needs a ranked tensor or memref, not %v", base)
	}
	d.SetTypes("base", base)
	if d.Attr("permutation_map") == nil {
		m := defaultMap(base, vector)
		if m == nil {
			p.Failf(d.Loc(), "%v does not run along the last dimensions of %v, so the transfer needs a permutation_map", vector, base)
		}
		d.SetAttr("permutation_map", m)
	}
	if len(d.Operands("mask")) == 0 {
		return
	}
	m, ok := d.Attr("permutation_map").(*payload.AffineMap)
	if !ok || m.NumResults() != vector.Rank() {
		p.Failf(d.Loc(), "a transfer with a mask needs a permutation_map with one result for each dimension of %v", vector)
	}
	d.SetTypes("mask", TransferMaskType(vector, m))
}

// defaultInBounds also serves the generic form, in which MLIR 18 could leave in_bounds out.
func defaultInBounds(_ *grammar.Parser, d *grammar.Draft) {
	if m, ok := d.Attr("permutation_map").(*payload.AffineMap); ok && d.Attr("in_bounds") == nil {
		d.SetAttr("in_bounds", BoolArray(make([]bool, m.NumResults())))
	}
}

func printTransfer(p *grammar.Printer, op *payload.Op) {
	t := Transfer{op}
	first := t.Base().Type()
	second := t.VectorType()
	if t.IsRead() {
		p.Print(" ", t.Base(), "[", t.Indices(), "], ", t.Padding())
	} else {
		p.Print(" ", t.Vector(), ", ", t.Base(), "[", t.Indices(), "]")
		first, second = second, first
	}
	if mask := t.Mask(); mask != nil {
		p.Print(", ", mask)
	}
	elided := make([]string, 0, 2)
	if t.PermutationMap().IsMinorIdentity() {
		elided = append(elided, "permutation_map")
	}
	if !slices.Contains(op.Elems("in_bounds"), payload.Attr(payload.Bool(true))) {
		elided = append(elided, "in_bounds")
	}
	p.AttrDict(op, elided...)
	p.Print(" : ", first, ", ", second)
}

func inferShuffle(p *grammar.Parser, d *grammar.Draft) {
	source := d.Type("v1")
	rows := payload.IntsOf(d.Attr("mask"))
	if !source.IsVector() || len(rows) == 0 {
		p.Failf(d.Loc(), "a shuffle picks at least one row from two vectors")
	}
	d.SetResults(shuffleType(source, len(rows)))
}

func inferElements(p *grammar.Parser, d *grammar.Draft) {
	source := d.Type("source")
	if !source.IsVector() || source.NumElements() > mostElementResults {
		p.Failf(d.Loc(), "expected a vector of at most %d elements, but found %v", mostElementResults, source)
	}
	d.SetResults(Repeat(source.Elem(), int(source.NumElements()))...)
}
