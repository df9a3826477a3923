package grammar

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// elementReader reads the nested lists of a dense literal, by hand: they can be millions long.
type elementReader struct {
	*Parser
	elem    *payload.Type
	raw     []byte
	strings []string // The spelled elements, where they are not numbers.
	shape   []int64  // The length of the lists at each depth, -1 until one is closed.
	rank    int      // The depth of the elements, -1 until one is read.
}

func holdsNumbers(elem *payload.Type) bool {
	return elem.IsIntOrIndex() || elem.IsFloat() || elem.IsComplex()
}

// elements reads the dense<...> or sparse<...> that starts at an offset, now that its type is known.
func (p *Parser) elements(start int, t *payload.Type) payload.Attr {
	if !t.IsStatic() {
		p.failAt(start, "the type of these elements must have a static shape, and %v does not", t)
	}
	pos := p.pos
	end := p.end
	p.pos = start
	var attr payload.Attr
	if keyword := p.Keyword(); p.Accept("<") && keyword == "dense" {
		attr = p.dense(t)
	} else {
		attr = p.sparse(t)
	}
	p.Expect(">")
	p.pos = pos
	p.end = end
	return attr
}

func (p *Parser) dense(t *payload.Type) payload.Attr {
	start := p.pos
	switch {
	case p.At(">"):
		if t.NumElements() != 0 {
			p.failAt(start, "no elements are given, but %v has %d", t, t.NumElements())
		}
		return payload.DenseFromBytes(t, "")
	case p.At(`"`) && holdsNumbers(t.Elem()):
		return p.denseFromHex(t)
	}
	r := p.readElements(t.Elem())
	if len(r.shape) > 0 && !slices.Equal(r.shape, t.Shape()) {
		p.failAt(start, "the elements have shape %v, but their type is %v", r.shape, t)
	}
	return r.attr(t)
}

func (p *Parser) readElements(elem *payload.Type) *elementReader {
	r := &elementReader{Parser: p, elem: elem, rank: -1}
	r.read(0)
	return r
}

func (r *elementReader) read(depth int) {
	start := r.pos
	if !r.At("[") {
		if r.rank >= 0 && r.rank != depth || len(r.shape) > depth {
			r.failAt(start, "this element is nested in fewer or more lists than the others")
		}
		r.rank = depth
		r.element()
		return
	}
	if depth == r.rank || depth >= mostNesting {
		r.failAt(start, "this list is nested deeper than the elements before it, or than %d lists", mostNesting)
	}
	if depth == len(r.shape) {
		r.shape = append(r.shape, -1)
	}
	length := int64(0)
	r.List("[", func() {
		r.read(depth + 1)
		length++
	})
	if r.shape[depth] >= 0 && r.shape[depth] != length {
		r.failAt(start, "this list has length %d, and those before it %d", length, r.shape[depth])
	}
	r.shape[depth] = length
}

func (r *elementReader) element() {
	switch {
	case r.elem.IsComplex():
		r.Expect("(")
		r.scalar(r.elem.Part())
		r.Expect(",")
		r.scalar(r.elem.Part())
		r.Expect(")")
	case holdsNumbers(r.elem):
		r.scalar(r.elem)
	default:
		r.strings = append(r.strings, payload.StringAttr(r.quoted()).String())
	}
}

func (r *elementReader) scalar(t *payload.Type) {
	l := r.literal()
	end := len(r.raw) + payload.ElemBytes(t)
	switch {
	case t.Width() > 64:
		r.raw = append(r.raw, payload.Dense(payload.TensorOf(nil, t), r.number(l, t)).Bytes()...)
	case t.IsFloat():
		r.raw = binary.LittleEndian.AppendUint64(r.raw, r.float(l, t).Bits)[:end]
	default:
		spare := 64 - t.Width()
		r.raw = binary.LittleEndian.AppendUint64(r.raw, uint64(r.integer(l, t).Value)<<spare>>spare)[:end]
	}
}

func (r *elementReader) attr(t *payload.Type) payload.Attr {
	if r.strings == nil {
		return payload.DenseFromBytes(t, string(r.raw))
	}
	items := r.strings
	if len(slices.Compact(slices.Clone(items))) > 1 {
		for _, size := range slices.Backward(r.shape) {
			items = lists.Map(slices.Collect(slices.Chunk(items, int(size))),
				func(row []string) string { return "[" + strings.Join(row, ", ") + "]" })
		}
	}
	return payload.TextAttr{Text: "dense<" + items[0] + ">", Type: t}
}

// hexString reads "0x...".
func (p *Parser) hexString() string {
	start := p.pos
	digits, isHex := strings.CutPrefix(p.quoted(), "0x")
	var raw strings.Builder // Decoding to bytes first would copy a large constant twice.
	raw.Grow(len(digits) / 2)
	_, err := io.CopyBuffer(&raw, hex.NewDecoder(strings.NewReader(digits)), make([]byte, 512))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		p.failAt(start, "this string has an odd number of hexadecimal digits")
	}
	if !isHex || err != nil {
		p.failAt(start, "expected a string of hexadecimal digits that starts with 0x")
	}
	return raw.String()
}

func (p *Parser) denseFromHex(t *payload.Type) payload.Attr {
	start := p.pos
	raw := p.hexString()
	size := int64(payload.ElemBytes(t.Elem()))
	count := t.NumElements()
	if t.Elem().Width() == 1 { // Booleans are packed, eight to a byte.
		if len(raw) == 1 && (raw[0] == 0 || raw[0] == 0xFF) {
			return payload.DenseFromBytes(t, string([]byte{raw[0] & 1}))
		}
		if int64(len(raw)) != (count-1)/8+1 {
			p.failAt(start, "the string holds %s, but %v needs %d", spell.Counted(len(raw), "byte"), t, (count-1)/8+1)
		}
		unpacked := make([]byte, count)
		for i := range unpacked {
			unpacked[i] = raw[i/8] >> (i % 8) & 1
		}
		raw = string(unpacked)
	}
	if length := int64(len(raw)); length != size && (length%size != 0 || length/size != count) {
		p.failAt(start, "the string holds %s, but %v has %d elements of %s", spell.Counted(len(raw), "byte"), t, count, spell.Counted(int(size), "byte"))
	}
	return payload.DenseFromBytes(t, raw)
}

// sparse reads coordinates and their values, which are only carried along.
func (p *Parser) sparse(t *payload.Type) payload.Attr {
	if p.At(">") {
		return payload.TextAttr{Text: "sparse<>", Type: t}
	}
	start := p.pos
	r := p.readElements(payload.I64)
	shape := r.shape
	if len(shape) == 0 {
		shape = []int64{1, int64(t.Rank())}
	}
	if (len(shape) != 2 || shape[1] != int64(t.Rank())) && (len(shape) != 1 || t.Rank() != 1) {
		p.failAt(start, "each index into %v needs %s", t, spell.Counted(t.Rank(), "coordinate"))
	}
	indices := r.attr(payload.TensorOf(shape, payload.I64))
	for i, coordinate := range payload.IntsOf(indices) {
		if coordinate < 0 || coordinate >= t.Dim(i%t.Rank()) {
			p.failAt(start, "index %d lies outside %v", i/t.Rank(), t)
		}
	}
	p.Expect(",")
	values := p.dense(payload.TensorOf(shape[:1], t.Elem()))
	if shape[0] == 0 {
		return payload.TextAttr{Text: "sparse<>", Type: t}
	}
	bare := func(attr payload.Attr) string {
		spelled := new(payload.Speller).AppendUntyped(nil, attr)
		return string(spelled[len("dense<") : len(spelled)-1])
	}
	spelled := bare(indices)
	if spelled == "" || spelled[0] == '"' { // Coordinates are never hexadecimal.
		rows := make([]payload.Attr, shape[0])
		all := payload.IntsOf(indices)
		for i := range rows {
			rows[i] = payload.IntArray(all[i*t.Rank() : (i+1)*t.Rank()])
			if len(shape) == 1 {
				rows[i] = payload.Int(payload.I64, all[i])
			}
		}
		spelled = payload.Array(rows...).String()
	}
	return payload.TextAttr{Text: "sparse<" + spelled + ", " + bare(values) + ">", Type: t}
}

func (p *Parser) resource(name string) *payload.Resource {
	if p.resources[name] == nil {
		p.resources[name] = &payload.Resource{Name: name}
	}
	return p.resources[name]
}

// metadata reads the {-# ... #-} that ends a file. It keeps the blobs of dense_resource attributes.
func (p *Parser) metadata() {
	p.Expect("{-#")
	for more := !p.At("#-}"); more; more = p.Accept(",") {
		start := p.pos
		section := p.Keyword()
		if section != "dialect_resources" && section != "external_resources" {
			p.failAt(start, "expected dialect_resources or external_resources, but found '%s'", section)
		}
		p.Expect(":")
		p.List("{", func() {
			group := p.name()
			p.Expect(":")
			p.List("{", func() { p.resourceEntry(section == "dialect_resources" && group == "builtin") })
		})
	}
	p.Expect("#-}")
}

func (p *Parser) resourceEntry(keep bool) {
	start := p.pos
	name := p.name()
	p.Expect(":")
	if !keep {
		p.name()
		p.context.Report(payload.Warningf(p.source.At(start), "resource '%s' is not builtin, and is left out of the output", name))
		return
	}
	raw := p.hexString()
	if len(raw) < 4 || raw[:4] == "\x00\x00\x00\x00" {
		p.failAt(start, "resource '%s' must start with its alignment, in four bytes", name)
	}
	*p.resource(name) = payload.Resource{Name: name, Alignment: binary.LittleEndian.Uint32([]byte(raw[:4])), Data: raw[4:]}
}

// UntypedAttr reads a number or elements of type t, written without it.
func (p *Parser) UntypedAttr(t *payload.Type) payload.Attr {
	switch start := p.pos; {
	case p.At("dense"), p.At("sparse"):
		attr := p.elements(start, t)
		_, end := p.text.closedToken(start)
		p.take(end)
		return attr
	case p.Accept("dense_resource"):
		p.Expect("<")
		attr := payload.ResourceAttr{Resource: p.resource(p.name()), Type: t}
		p.Expect(">")
		return attr
	case p.AtInt():
		return p.number(p.literal(), t)
	}
	return p.Attr()
}
