package grammar

import (
	"github.com/tinytile/tinytile/internal/holes"
	"github.com/tinytile/tinytile/payload"
)

// indexList is one use of the directive DynamicIndexList.
type indexList struct {
	open                     string
	values, static, scalable string // Slot names; scalable may be "".
	typed                    bool
}

func indexListOf(args []*element) indexList {
	l := indexList{open: "[", values: args[0].text, static: args[1].text}
	for _, arg := range args[2:] {
		switch {
		case arg.kind == attrElement:
			l.scalable = arg.text
		case arg.kind == typeElement:
			l.typed = true
		case arg.text == "Paren":
			l.open = "("
		}
	}
	return l
}

func (l indexList) directive() *Directive { return &Directive{Parse: l.parse, Print: l.print} }

func (l indexList) parse(p *Parser, d *Draft, _ []string) {
	if !p.At(l.open) && p.atParameters(d) { // One parameter holds the whole list.
		whole := p.attrWithHoles(d)
		d.SetAttr(l.static, whole)
		if l.scalable != "" {
			d.SetAttr(l.scalable, whole)
		}
		return
	}
	var few [8]int64
	static := few[:0]
	marks := []int64(nil)
	s := d.slot(l.values)
	p.List(l.open, func() {
		marked := l.scalable != "" && p.Accept("[")
		static = append(static, p.index(&s.refs))
		if l.typed && static[len(static)-1] == payload.Dynamic {
			p.Expect(":")
			s.types = append(s.types, p.Type())
		}
		if l.scalable != "" {
			marks = append(marks, payload.Bool(marked).Value)
		}
		if marked {
			p.Expect("]")
		}
	})
	d.SetAttr(l.static, payload.I64s(static))
	if l.scalable != "" {
		d.SetAttr(l.scalable, payload.DenseInts(payload.I1, marks))
	}
}

func (l indexList) print(p *Printer, op *payload.Op, _ []string) {
	if _, whole := holes.Number(op.Attr(l.static)); whole {
		p.Print("*(", op.Attr(l.static), ")")
		return
	}
	var marks []int64
	if l.scalable != "" {
		marks = op.Ints(l.scalable)
	}
	p.indexList(l.open, op.MixedList(l.static, l.values), marks, l.typed)
}

// index reads a constant, or a name for which it returns payload.Dynamic.
func (p *Parser) index(refs *[]Ref) int64 {
	start := p.pos
	if p.At("%") {
		*refs = append(*refs, p.Ref())
		return payload.Dynamic
	}
	if !p.AtInt() {
		p.expected("an integer or a value")
	}
	n := p.Int()
	if n == payload.Dynamic {
		p.failAt(start, "%d is reserved for sizes that are not known", n)
	}
	return n
}

// IndexList reads [%n, 4] or (%n, 4). static has payload.Dynamic for each name.
func (p *Parser) IndexList(open string) (static []int64, refs []Ref) {
	p.List(open, func() { static = append(static, p.index(&refs)) })
	return static, refs
}

// IndexList writes [%n, 4] or (%n, 4).
func (p *Printer) IndexList(open string, list []payload.Mixed) { p.indexList(open, list, nil, false) }

func (p *Printer) indexList(open string, list []payload.Mixed, marks []int64, typed bool) {
	p.write(open)
	for i, entry := range list {
		marked := i < len(marks) && marks[i] != 0
		p.comma(i)
		if marked {
			p.write("[")
		}
		if entry.Value == nil {
			p.number(entry.Const)
		} else if typed {
			p.Print(entry.Value, " : ", entry.Value.Type())
		} else {
			p.Print(entry.Value)
		}
		if marked {
			p.write("]")
		}
	}
	p.write(closerOf(open))
}
