package cgen

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// global is the memory of a memref.global. It is declared as bytes, since a compiler takes seconds for each megabyte of numbers.
type global struct {
	name            string
	size, alignment int64
	bytes           string // Empty if all are zero.
}

func (f *function) getGlobal(op *payload.Op) {
	t := op.Result(0).Type()
	name := f.global(f.symbols.Resolve(op, op.Attr("name")))
	f.set(op, value{buffer: f.bufferOf(t, fmt.Sprintf("((%s*)%s)", f.storage(t.Elem()), name), nil)})
}

func (f *function) global(op *payload.Op) string {
	if f.named[op] != "" {
		return f.named[op]
	}
	t := op.Attr("type").(*payload.Type)
	if !op.HasAttr("initial_value") {
		f.failf("@%s has no initial value, and the C back end cannot link one", op.SymbolName())
	}
	f.storage(t.Elem()) // It refuses what C has no type for.
	g := global{name: f.fresh("tt_global"), size: max(t.NumElements(), 1) * int64(array.ElemSize(t.Elem())), alignment: alignmentOf(op)}
	dense, ok := op.Attr("initial_value").(payload.DenseAttr)
	if resource, isResource := op.Attr("initial_value").(payload.ResourceAttr); isResource {
		dense, ok = resource.Dense()
	}
	if ok {
		g.bytes = storedBytes(dense)
	} else if !op.Flag("initial_value") {
		f.failf("the C back end needs the value of @%s as a dense<...> literal, or as a resource that the file holds", op.SymbolName())
	}
	f.named[op] = g.name
	f.globals = append(f.globals, g)
	return g.name
}

// storedBytes lays a constant out as memory holds it, or is empty for zeros.
func storedBytes(dense payload.DenseAttr) string {
	elem := dense.Type().Elem()
	bytes := dense.Bytes()
	if strings.Trim(bytes, "\x00") == "" {
		return ""
	}
	if elem.IsInt() && elem != payload.I1 && elem.Width() != 8*array.ElemSize(elem) {
		extended := array.New(elem, []int64{int64(len(bytes) / payload.ElemBytes(elem))})
		spare := 64 - elem.Width()
		for i := range extended.Len() {
			extended.SetBits(i, uint64(dense.At(i).(payload.IntAttr).Value<<spare>>spare))
		}
		bytes = string(extended.Data)
	}
	if dense.IsSplat() {
		return strings.Repeat(bytes, dense.Len())
	}
	return bytes
}

// define writes the global as an array, with a string for its value.
func (g global) define(out *strings.Builder) {
	const bytesPerLine = 2048
	fmt.Fprintf(out, "TT_SHARED char %s[%d] ALIGNED(%d)", g.name, g.size, g.alignment)
	if g.bytes == "" {
		out.WriteString(" = {0};\n")
		return
	}
	out.WriteString(" =")
	for start := 0; start < len(g.bytes); start += bytesPerLine {
		out.WriteString("\n  ")
		writeQuoted(out, g.bytes[start:min(start+bytesPerLine, len(g.bytes))])
	}
	out.WriteString(";\n")
}

// include has the assembler take the global's value from a file.
func (g global) include(out *strings.Builder, path string) {
	fmt.Fprintf(out, "TT_INCLUDE(%q, %d, %s);\n", g.name, g.alignment, quoted(quoted(path)))
}

func (g global) declare(out *strings.Builder) {
	fmt.Fprintf(out, "extern TT_HIDDEN char %s[%d] ALIGNED(%d);\n", g.name, g.size, g.alignment)
}

// quoted spells any text as a string of C or of the assembler.
func quoted(text string) string {
	var out strings.Builder
	writeQuoted(&out, text)
	return out.String()
}

// writeQuoted lets only letters, digits and some harmless marks stand for themselves.
func writeQuoted(out *strings.Builder, text string) {
	out.WriteByte('"')
	for _, c := range []byte(text) {
		if isLetter(c) || isDigit(c) || strings.IndexByte(" .,:()[]", c) >= 0 {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7})
		}
	}
	out.WriteByte('"')
}
