package linalg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// The ops of MLIR 18 to 21 that later releases dropped.
const (
	elemwiseUnaryName  = "linalg.elemwise_unary"
	elemwiseBinaryName = "linalg.elemwise_binary"
)

// formerProducts are now linalg.matmul and linalg.batch_matmul with indexing maps.
var formerProducts = [...]row{
	{name: "linalg.matmul_transpose_a", loops: "mnk", indices: "km,kn,mn"},
	{name: "linalg.matmul_transpose_b", loops: "mnk", indices: "mk,nk,mn"},
	{name: "linalg.matmul_unsigned", loops: "mnk", indices: "mk,kn,mn", casts: true},
	{name: "linalg.batch_matmul_transpose_a", loops: "bmnk", indices: "bkm,bkn,bmn"},
	{name: "linalg.batch_matmul_transpose_b", loops: "bmnk", indices: "bmk,bnk,bmn"},
}

var (
	packSyntax   = grammar.Syntax{Older: []grammar.Spelling{{Name: "tensor.pack"}}}
	unpackSyntax = grammar.Syntax{Older: []grammar.Spelling{{Name: "tensor.unpack"}}}
)

// syntax is the text form of a named op, with the former ops that are read as it.
func (r *row) syntax() *grammar.Syntax {
	if r.name != MatmulName && r.name != BatchMatmulName && r.name != ElementwiseName {
		return &namedSyntax
	}
	syntax := namedSyntax
	if r.name == ElementwiseName {
		syntax.Older = []grammar.Spelling{formerElemwise(elemwiseUnaryName), formerElemwise(elemwiseBinaryName)}
	}
	for i := range formerProducts {
		if former := &formerProducts[i]; strings.HasPrefix(former.name, r.name) {
			syntax.Older = append(syntax.Older, grammar.Spelling{Name: former.name, Parse: former.parseFormerProduct})
		}
	}
	return &syntax
}

func (r *row) parseFormerProduct(p *grammar.Parser, d *grammar.Draft) {
	d.SetAttr("indexing_maps", payload.ArrayOf(r.maps(nil, nil)))
	if r.casts {
		d.SetAttr("cast", UnsignedCast)
	}
	parseNamed(p, d)
}

var formerElemwiseSyntax = grammar.Syntax{Parse: func(p *grammar.Parser, d *grammar.Draft) {
	parseOperands(p, d)
	p.AttrDict(d)
	d.SetResults(p.ArrowTypes()...)
}}

func formerElemwise(name string) grammar.Spelling {
	return grammar.Spelling{Name: name, Upgrade: upgradeElemwise, Def: &payload.OpDef{
		Name: name, Operands: insAndOuts, Results: tensorResults, Verify: verifyResults,
		Attrs: []payload.AttrSlot{{Name: "fun", Optional: true}, {Name: "cast", Kind: castKind, Optional: true}},
		Impls: []any{&formerElemwiseSyntax, &writesOutputs},
	}}
}

// upgradeElemwise makes a linalg.elementwise or, since that does not convert its inputs, a linalg.generic.
func upgradeElemwise(rw *payload.Rewriter, op *payload.Op) error {
	arity := 1
	fn := cmp.Or(op.Text("fun"), "exp")
	if op.Is(elemwiseBinaryName) {
		arity = 2
		fn = cmp.Or(op.Text("fun"), "add")
	}
	nest := Nest{Inputs: op.Group("inputs"), Inits: op.Group("outputs"), Attrs: op.ExtraAttrs()}
	if f := functionNamed(fn); f == nil || f.arity != arity {
		return op.Errorf("%s is not a function of %d operands", fn, arity)
	}
	if len(nest.Inputs) != arity || len(nest.Inits) != 1 {
		return op.Errorf("it has %d ins and %d outs, and takes %d and 1", len(nest.Inputs), len(nest.Inits), arity)
	}
	init := nest.Inits[0].Type()
	nest.Loops = ParallelLoops(init.Rank())
	nest.Maps = pointwiseMaps(nest.Operands())
	s := scalars{unsigned: op.Attr("cast") == UnsignedCast}
	body := newBody(rw.Builder, nest.Operands(), func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		s.b = b
		for i := range arity {
			args[i] = s.cast(args[i], init.Elem())
		}
		return []*payload.Value{s.apply(fn, args[:arity]...)}
	})
	if s.err != nil {
		return op.Errorf("%v", s.err)
	}
	if slices.ContainsFunc(nest.Inputs, func(v *payload.Value) bool { return ElemOf(v) != init.Elem() }) {
		rw.ReplaceOp(op, nest.BuildWith(rw.Builder, body).Op)
		return nil
	}
	attrs := append(nest.Attrs, attr("kind", ElementwiseKind.Case(fn)), attr("indexing_maps", payload.ArrayOf(nest.Maps)))
	rw.ReplaceOp(op, create(rw.Builder, ElementwiseName, nest.Inputs, nest.Inits, body, attrs...).Op)
	return nil
}

// FormerName tells a schedule of an earlier release which ops a name of its time stands for.
// It returns nil if the dialect had no such op.
func FormerName(name string) func(*payload.Op) bool {
	switch name {
	case "tensor.pack", "tensor.unpack":
		return func(op *payload.Op) bool { return op.Is("linalg" + strings.TrimPrefix(name, "tensor")) }
	case elemwiseUnaryName, elemwiseBinaryName:
		return func(op *payload.Op) bool {
			converts := op.Is(GenericName) && isWrittenAs(op, name)
			return converts || op.Is(ElementwiseName) && op.NumOperands() == 2+strings.Count(name, "binary")
		}
	}
	for i := range formerProducts {
		if former := &formerProducts[i]; former.name == name {
			return func(op *payload.Op) bool {
				return op.Is(MatmulName, BatchMatmulName) && slices.Equal(Structured{op}.Maps(), former.maps(nil, nil)) &&
					(!former.casts || op.Attr("cast") == UnsignedCast)
			}
		}
	}
	return nil
}

func isWrittenAs(op *payload.Op, name string) bool {
	_, column := op.Loc().Position()
	line := op.Loc().LineText()
	return column > 0 && column <= len(line) && strings.HasPrefix(line[column-1:], name)
}
