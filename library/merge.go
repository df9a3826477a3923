package library

import (
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/names"
	"github.com/tinytile/tinytile/payload"
)

// Merge moves the symbols of one module to the end of another, by mlir-opt's rules: a declaration
// gives way to a public definition, a private name that clashes is changed, and any other clash is an error.
func Merge(rw *payload.Rewriter, into, from *payload.Op) error {
	ours := symbolsOf(into)
	theirs := symbolsOf(from)
	taken := func(name string) bool { return ours[name] != nil || theirs[name] != nil }
	for symbol := range from.Body().Ops() {
		name := symbol.SymbolName()
		other := ours[name]
		switch {
		case other == nil || givesWay(symbol, other) || givesWay(other, symbol):
		case sequences.IsPrivate(other):
			rename(rw, into, ours, other, names.Unused(name, taken))
		case sequences.IsPrivate(symbol):
			rename(rw, from, theirs, symbol, names.Unused(name, taken))
		default:
			return definedTwice(symbol, other)
		}
	}
	for symbol := range from.Body().Ops() {
		if symbol.SymbolName() == "" {
			continue
		}
		rw.Move(symbol, payload.AtEnd(into.Body()))
		declaration := symbol
		definition := ours[symbol.SymbolName()]
		if definition == nil {
			continue
		}
		if !givesWay(declaration, definition) {
			declaration, definition = definition, declaration
		}
		if err := checkDeclaration(declaration, definition); err != nil {
			return err
		}
		rw.Erase(declaration)
	}
	return nil
}

func givesWay(declaration, other *payload.Op) bool {
	return declaration.Name() == other.Name() && declaration.HasAttr("function_type") &&
		isDeclaration(declaration) && (isDeclaration(other) || !sequences.IsPrivate(other))
}

func symbolsOf(module *payload.Op) map[string]*payload.Op {
	symbols := map[string]*payload.Op{}
	for op := range module.Body().Ops() {
		if name := op.SymbolName(); name != "" {
			symbols[name] = op
		}
	}
	return symbols
}

func rename(rw *payload.Rewriter, module *payload.Op, symbols map[string]*payload.Op, symbol *payload.Op, name string) {
	old := symbol.SymbolName()
	mapReferences(rw, module, func(user *payload.Op, ref payload.SymbolRefAttr) payload.SymbolRefAttr {
		if ref.Name == old && user.SymbolTable() == module {
			ref.Name = name
		}
		return ref
	})
	rw.SetAttr(symbol, "sym_name", payload.StringAttr(name))
	delete(symbols, old)
	symbols[name] = symbol
}
