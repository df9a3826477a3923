package upstream

import (
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// IsBytecode reports whether a file holds MLIR bytecode.
func IsBytecode(data string) bool { return strings.HasPrefix(data, "ML\xEFR") }

// Disassemble returns the text of a bytecode file, with its locations.
func (t *Tool) Disassemble(name, bytecode string) (*payload.Source, error) {
	text, messages, err := t.filter(bytecode, "--mlir-print-debuginfo")
	if err != nil {
		said := reply{messages: messages, at: func(int, int) payload.Loc { return payload.Loc{} }}
		d := payload.AsDiagnostic(t.failure(err, said), payload.Loc{})
		d.Message = "cannot read " + name + ": " + d.Message
		return nil, d
	}
	return payload.NewSource(name, text), nil
}

// A Translation is a text in generic form, which stands for one that has other dialects' own syntax.
type Translation struct {
	Generic    *payload.Source
	original   *payload.Source
	lineStarts []int
}

// Translate has the tool read text, which is a source with some of it blanked or cut off the end.
func (t *Tool) Translate(source *payload.Source, text string) (*Translation, error) {
	translation := &Translation{original: source}
	offset := 0
	for line := range strings.Lines(text) {
		translation.lineStarts = append(translation.lineStarts, offset)
		offset += len(line)
	}
	generic, messages, err := t.filter(text, "--mlir-print-op-generic", "--mlir-print-debuginfo")
	if err != nil {
		return nil, t.failure(err, reply{messages: messages, at: translation.at})
	}
	translation.Generic = t.output(generic)
	return translation, nil
}

func (tr *Translation) at(line, column int) payload.Loc {
	start := tr.lineStarts[min(line, len(tr.lineStarts))-1]
	return tr.original.At(min(start+max(column-1, 0), len(tr.original.Text())))
}

// Relocate makes the ops that were read from the generic text point into the original.
func (tr *Translation) Relocate(ctx *payload.Context, root *payload.Op) {
	place := func(loc, otherwise payload.Loc) payload.Loc {
		if sent := sentPlace(loc.Attr()); sent.Line > 0 {
			return tr.at(sent.Line, sent.Column)
		}
		if written, ok := loc.Attr().(payload.LocationAttr); ok && written.Name != inputName {
			return otherwise.WithAttr(written)
		}
		return otherwise
	}
	rw := payload.NewRewriter(ctx)
	last := tr.original.At(0)
	root.WalkDown(func(op *payload.Op) bool {
		rw.SetLoc(op, place(op.Loc(), tr.original.At(last.Offset())))
		last = op.Loc()
		for _, region := range op.Regions() {
			for _, block := range region.Blocks() {
				for _, arg := range block.Args() {
					rw.SetArgLoc(arg, place(arg.Loc(), last))
				}
			}
		}
		return true
	})
}

// Print has the tool write a module under mlir-opt's printing flags, so that each op is in its own syntax.
func (t *Tool) Print(module *payload.Op, flags []string) (string, error) {
	text := grammar.Text(module, grammar.PrintOptions{Generic: true, DebugInfo: true})
	output, messages, err := t.filter(text, flags...)
	if err != nil {
		return "", t.failure(err, reply{messages: messages, whole: module, at: func(int, int) payload.Loc { return module.Loc() }})
	}
	return output, nil
}
