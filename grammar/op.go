package grammar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

const segmentSizes = "operandSegmentSizes"

// opKey is an op's name as written, with the prefix that it may have left out.
type opKey struct{ dialect, name string }

// opReader lists the ways to read the ops of one name, in the order in which they are tried.
type opReader struct{ forms []opForm }

type opForm struct {
	def     *payload.OpDef
	syntax  *Syntax // Never nil.
	parse   func(*Parser, *Draft)
	upgrade func(*payload.Rewriter, *payload.Op) error
}

var noSyntax Syntax

func syntaxOf(def *payload.OpDef) *Syntax { return cmp.Or(payload.Impl[Syntax](def), &noSyntax) }

func formOf(def *payload.OpDef, older Spelling) opForm {
	def = cmp.Or(older.Def, def)
	form := opForm{def: def, syntax: syntaxOf(def), parse: older.Parse, upgrade: older.Upgrade}
	switch {
	case older.Parse != nil:
	case older.Format == "" && form.syntax.Parse != nil:
		form.parse = form.syntax.Parse
	case older.Format != "" || def.Format != "":
		// An older format is compiled only if it is needed.
		var compiled *format
		form.parse = func(p *Parser, d *Draft) {
			if compiled == nil {
				compiled = formatOf(def, cmp.Or(older.Format, def.Format))
			}
			p.readElementsOf(compiled.elements, d)
		}
	}
	return form
}

// formsNamed returns today's form of an op, if it has that name today, and then the older ones.
func (p *Parser) formsNamed(name string) (forms []opForm) {
	addOlder := func(def *payload.OpDef) {
		for _, older := range syntaxOf(def).Older {
			if older.Def != nil && older.Def.Name == name || older.Def == nil && cmp.Or(older.Name, def.Name) == name {
				forms = append(forms, formOf(def, older))
			}
		}
	}
	if def := p.context.Def(name); def != nil {
		forms = append(forms, formOf(def, Spelling{}))
		addOlder(def)
		return forms
	}
	for _, other := range p.context.OpNames() {
		addOlder(p.context.Def(other))
	}
	return forms
}

func (p *Parser) reader(name string, offset int, generic bool) *opReader {
	key := opKey{name: name}
	if !generic && strings.IndexByte(name, '.') < 0 {
		key.dialect = p.dialect
	}
	if reader := p.readers[key]; reader != nil {
		return reader
	}
	if key.dialect != "" {
		name = key.dialect + "." + name
	}
	reader := &opReader{p.formsNamed(name)}
	dialect, _, _ := strings.Cut(name, ".")
	if reader.forms == nil {
		foreign := name != "" && (!p.context.HasDialect(dialect) || listed(partialDialects, dialect))
		if !generic || !foreign || !p.options.AllowUnregistered && !listed(otherDialects, dialect) {
			p.failUnknown(key.name, offset, foreign && dialect != name, generic)
		}
		reader.forms = []opForm{{def: foreignDef(p.context, name), syntax: &noSyntax}}
	}
	p.readers[key] = reader
	return reader
}

func (p *Parser) failUnknown(name string, offset int, foreign, generic bool) {
	d := payload.Errorf(p.source.At(offset), "unknown op '%s'", name)
	if dialect, _, _ := strings.Cut(name, "."); !listed(otherDialects, dialect) {
		d = suggest(d, name, p.context.OpNames())
	}
	switch {
	case foreign && generic:
		d.Helpf("to carry along the ops of other dialects, pass --allow-unregistered-dialect")
	case foreign:
		d.Helpf("with --mlir-opt=PATH, upstream's tool reads the syntax of other dialects; " +
			"without it they need the generic form, which `mlir-opt --mlir-print-op-generic` writes")
	}
	fail(d)
}

type resultName struct {
	ref   Ref
	count int
}

func (p *Parser) resultNames(names []resultName) ([]resultName, int) {
	total := 0
	for more := p.At("%"); more; more = p.Accept(",") {
		name := resultName{p.newName(), 1}
		if p.Accept(":") {
			start := p.pos
			name.count = int(p.integer(p.literal(), payload.I32).Value)
			if name.count < 1 {
				p.failAt(start, "a name must stand for at least one result")
			}
		}
		names = append(names, name)
		total += name.count
	}
	if total > 0 {
		p.Expect("=")
	}
	return names, total
}

// op reads an op to the end of a block.
func (p *Parser) op(block *payload.Block) {
	var few [2]resultName
	names, total := p.resultNames(few[:0])
	start := p.pos
	generic := p.At(`"`)
	if !generic && !startsWord(p.peek()) {
		if total == 0 {
			p.end = p.pos // The op before is complete, so the fault lies here.
		}
		p.expected("an op")
	}
	name := p.name()
	form, d, spec := p.readForms(p.reader(name, start, generic).forms, name, start, total, generic)
	p.rewriter.Loc = d.loc
	p.rewriter.SetPoint(payload.AtEnd(block))
	op := p.rewriter.CreateFrom(d.def, spec)
	p.rewriter.SetPoint(payload.Point{})
	if total > 0 && total != op.NumResults() {
		p.Failf(p.refLoc(names[0].ref), "%s has %s, but the names before it stand for %d", op.Name(), spell.Counted(op.NumResults(), "result"), total)
	}
	next := 0
	for _, name := range names {
		p.define(name.ref, op.Result(next), name.count)
		next += name.count
	}
	if written := p.trailingLoc(); written != (writtenLoc{}) {
		p.locate(op.Loc(), written, func(loc payload.Loc) { p.rewriter.SetLoc(op, loc) })
	}
	if form.upgrade != nil {
		p.deferred = append(p.deferred, func() { p.upgrade(op, form) })
	}
}

// readForms reads what follows an op's name by the first form that fits.
// If none does, the error is that of today's form.
func (p *Parser) readForms(forms []opForm, name string, start, named int, generic bool) (form *opForm, d *Draft, spec payload.Spec) {
	read := func() {
		d = p.draft(form.def, start)
		p.readForm(form, d, name, generic)
		spec = p.specOf(d)
	}
	form = &forms[0]
	if len(forms) == 1 || generic {
		read()
		return form, d, spec
	}
	var first *payload.Diagnostic
	pos := p.pos
	end := p.end
	begun := p.begun
	dialect := p.dialect
	for i := range forms {
		form = &forms[i]
		p.pos = pos
		p.end = end
		p.dialect = dialect
		err := attempt(read)
		// An older op of the same name may differ only in how many results it has.
		if next := i + 1; err == nil && next < len(forms) && named != len(spec.Results) && forms[next].def != form.def &&
			named == len(forms[next].def.Results) {
			continue
		}
		if err == nil {
			return form, d, spec
		}
		if p.begun != begun {
			fail(err)
		}
		first = cmp.Or(first, err)
	}
	panic(failure{first})
}

func (p *Parser) readForm(form *opForm, d *Draft, name string, generic bool) {
	switch {
	case generic:
		p.genericForm(d)
	case form.parse == nil:
		p.Failf(d.loc, "%s can be written only in generic form", name)
	default:
		outer := p.dialect
		p.dialect = form.syntax.DefaultDialect
		form.parse(p, d)
		p.dialect = outer
		p.dropParameterTypes(d)
		p.splitAll(d)
		if form.syntax.Infer != nil {
			p.checkSpelledTypes(d)
			form.syntax.Infer(p, d)
		}
		for len(d.Regions) < len(d.def.Regions) && d.def.Regions[len(d.Regions)].Arity == payload.One {
			d.Regions = append(d.Regions, payload.NewRegion())
		}
		p.completeRegions(d.def, d.Regions)
		p.useVariant(d)
	}
	if form.syntax.Finish != nil {
		form.syntax.Finish(p, d)
	}
}

func (p *Parser) upgrade(op *payload.Op, form *opForm) {
	var err error
	if p.context.Def(op.Name()) != form.def {
		err = payload.Verify(op)
	}
	if err == nil {
		p.rewriter.InsertBefore(op)
		err = form.upgrade(p.rewriter, op)
	}
	if err != nil {
		fail(payload.AsDiagnostic(err, op.Loc()))
	}
}

func (p *Parser) genericForm(d *Draft) {
	p.List("(", func() { d.all.refs = append(d.all.refs, p.Ref()) })
	if p.At("[") {
		p.List("[", func() { d.Successors = append(d.Successors, p.Successor()) })
	}
	start := p.pos
	if p.Accept("<") {
		d.properties = p.Attr()
		p.Expect(">")
		dict, ok := d.properties.(*payload.DictAttr)
		if d.def.Traits&payload.Unregistered == 0 || d.def.Attrs != nil {
			if !ok {
				p.failAt(start, "the properties of %s must be a dictionary", d.def.Name)
			}
			d.attrs = append(d.attrs, dict.Entries()...)
			d.properties = nil
		}
	}
	if p.At("(") {
		p.List("(", func() { d.Regions = append(d.Regions, p.Region()) })
	}
	p.AttrDict(d)
	if dialect, _, _ := strings.Cut(d.def.Name, "."); d.Attr(segmentSizes) != nil && d.properties == nil && listed(otherDialects, dialect) &&
		d.def.Traits&payload.Unregistered != 0 { // It is a property of every op that MLIR defines.
		d.properties = payload.Dict(payload.NamedAttr{Name: segmentSizes, Value: d.Attr(segmentSizes)})
		d.SetAttr(segmentSizes, nil)
	}
	p.useVariant(d)
	p.Expect(":")
	d.typesOffset = p.pos
	t := p.FunctionType()
	d.all.types = append(d.all.types, t.Inputs()...)
	d.whole = true
	d.SetResults(t.Results()...)
	p.splitAll(d)
}

// splitAll divides among the slots the operands and types that were written as one list.
func (p *Parser) splitAll(d *Draft) {
	if !d.whole {
		return
	}
	slots := d.slots[:len(d.def.Operands)]
	if len(d.all.refs) > 0 || !slices.ContainsFunc(slots, func(s draftSlot) bool { return len(s.refs) > 0 }) {
		refs := d.all.refs
		for i, size := range p.groupSizes(d) {
			slots[i].refs = append(slots[i].refs, refs[:size]...)
			refs = refs[size:]
		}
	}
	count := 0
	for i := range slots {
		count += len(slots[i].refs)
	}
	if d.untyped {
		return
	}
	if count != len(d.all.types) {
		p.failAt(d.typesOffset, "%s has %s here, but %s", d.def.Name, spell.Counted(count, "operand"), spell.Counted(len(d.all.types), "type"))
	}
	types := d.all.types
	for i := range slots {
		slots[i].types = append(slots[i].types[:0], types[:len(slots[i].refs)]...)
		types = types[len(slots[i].refs):]
	}
}

// groupSizes says how many of the listed operands each slot gets.
func (p *Parser) groupSizes(d *Draft) []int64 {
	slots := d.def.Operands
	count := int64(len(d.all.refs))
	if d.def.HasSegments() {
		sizes := payload.IntsOf(cmp.Or(d.Attr(segmentSizes), d.Attr("operand_segment_sizes")))
		d.SetAttr("operand_segment_sizes", nil)
		total := int64(0)
		for _, size := range sizes {
			total += min(size, count+1)
		}
		if len(sizes) != len(slots) || total != count || slices.Min(sizes) < 0 {
			p.Failf(d.loc, "%s: it needs %s with %d sizes that add up to its %s",
				d.def.Name, segmentSizes, len(slots), spell.Counted(int(count), "operand"))
		}
		return sizes
	}
	sizes := make([]int64, len(slots))
	varying := int64(0)
	for i := range slots {
		if slots[i].Arity == payload.One {
			sizes[i] = 1
		} else {
			varying++
		}
	}
	fixed := int64(len(slots)) - varying
	if count < fixed || varying == 0 && count > fixed || varying > 0 && (count-fixed)%varying != 0 {
		p.Failf(d.loc, "%s: it cannot take %s", d.def.Name, spell.Counted(int(count), "operand"))
	}
	for i := range slots {
		if slots[i].Arity != payload.One {
			sizes[i] = (count - fixed) / varying
		}
	}
	return sizes
}
