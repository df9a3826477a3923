package bufferization

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Until MLIR 20, the seams spelled only the memref type.
var (
	toTensorSyntax = grammar.Syntax{Older: []grammar.Spelling{{Parse: func(p *grammar.Parser, d *grammar.Draft) {
		d.AddOperands("buffer", p.Ref())
		t := parseFlagsAndType(p, d, "restrict", "writable")
		if !t.IsMemRef() {
			p.Expect("to")
		}
		d.SetTypes("buffer", t)
		d.SetResults(TensorType(t))
	}}}}
	toBufferSyntax = grammar.Syntax{Older: []grammar.Spelling{{Name: "bufferization.to_memref",
		Parse: func(p *grammar.Parser, d *grammar.Draft) {
			d.AddOperands("tensor", p.Ref())
			t := parseFlagsAndType(p, d, "read_only")
			if t.IsMemRef() {
				d.SetTypes("tensor", TensorType(t))
				d.SetResults(t)
				return
			}
			p.Expect("to")
			d.SetTypes("tensor", t)
			d.SetResults(p.Type())
		}}}}
)

func parseFlagsAndType(p *grammar.Parser, d *grammar.Draft, flags ...string) *payload.Type {
	for _, name := range flags {
		if p.Accept(name) {
			d.SetAttr(name, payload.UnitAttr{})
		}
	}
	p.AttrDict(d)
	p.Expect(":")
	return p.Type()
}

const deallocFormat = "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)? (`retain` ` ` `(` $retained^ `:` " +
	"type($retained) `)`)? attr-dict"

var deallocSyntax = grammar.Syntax{Infer: func(_ *grammar.Parser, d *grammar.Draft) {
	d.SetResults(flagTypes(len(d.Operands("retained")))...)
}}
