package library

import (
	"slices"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
)

func newModule(rw *payload.Rewriter) *payload.Op {
	return rw.At(payload.Point{}).Create("builtin.module", payload.Spec{
		Attrs:   []payload.NamedAttr{{Name: sequences.ModuleMark, Value: payload.UnitAttr{}}},
		Regions: []*payload.Region{payload.NewRegion(payload.NewBlock())},
	})
}

func isDeclaration(symbol *payload.Op) bool { return symbol.Body() == nil }
func definedTwice(first, second *payload.Op) error {
	return payload.Errorf(second.Loc(), "@%s is defined twice", second.SymbolName()).
		Note(first.Loc(), "the other definition is here").Helpf("rename one of them, or make it private")
}

// checkDeclaration fails if a declaration promises something other than the definition does.
func checkDeclaration(declaration, definition *payload.Op) error {
	signature, _ := declaration.Attr("function_type").(*payload.Type)
	if actual := definition.Attr("function_type"); actual != signature {
		return payload.Errorf(declaration.Loc(), "@%s is declared as %v, but defined as %v", declaration.SymbolName(), signature, actual).
			Note(definition.Loc(), "the definition is here")
	}
	opposites := [][2]string{{sequences.ConsumedMark, sequences.ReadOnlyMark}, {sequences.ReadOnlyMark, sequences.ConsumedMark}}
	for i := range signature.Inputs() {
		for _, marks := range opposites {
			if sequences.IsMarked(declaration, i, marks[0]) && sequences.IsMarked(definition, i, marks[1]) {
				return payload.Errorf(declaration.Loc(), "argument %d of @%s is declared %s, but defined %s",
					i, declaration.SymbolName(), marks[0], marks[1]).
					Note(definition.Loc(), "the definition is here")
			}
		}
	}
	return nil
}

// mapReferences replaces each symbol reference in root's attributes, and in those of nested ops.
func mapReferences(
	rw *payload.Rewriter,
	root *payload.Op,
	replace func(user *payload.Op, ref payload.SymbolRefAttr) payload.SymbolRefAttr,
) {
	var mapped func(user *payload.Op, attr payload.Attr) payload.Attr
	mapped = func(user *payload.Op, attr payload.Attr) payload.Attr {
		switch attr := attr.(type) {
		case payload.SymbolRefAttr:
			return replace(user, attr)
		case *payload.ArrayAttr:
			elems := slices.Clone(attr.Elems())
			for i, elem := range elems {
				elems[i] = mapped(user, elem)
			}
			return payload.Array(elems...)
		}
		return attr
	}
	root.Walk(func(op *payload.Op) {
		if op.Def().VerifySymbols == nil { // Its references, if any, name payload symbols.
			return
		}
		for _, attr := range op.Attrs() {
			if value := mapped(op, attr.Value); value != attr.Value {
				rw.SetAttr(op, attr.Name, value)
			}
		}
	})
}
