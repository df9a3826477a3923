// Package calls works across the functions of a module: it inlines calls, and erases the symbols that nothing needs.
package calls

import (
	"regexp"
	"sync"

	"github.com/tinytile/tinytile/payload"
)

var symbolInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@(?:"([^"]*)"|([\w$.]+))`) })

// eachReference visits the symbol references in an attribute. In one that is kept as text, anything that looks like one counts.
func eachReference(attr payload.Attr, visit func(payload.SymbolRefAttr)) {
	switch attr := attr.(type) {
	case payload.SymbolRefAttr:
		visit(attr)
	case *payload.ArrayAttr:
		for _, element := range attr.Elems() {
			eachReference(element, visit)
		}
	case *payload.DictAttr:
		for _, entry := range attr.Entries() {
			eachReference(entry.Value, visit)
		}
	case payload.DialectAttr:
		for _, match := range symbolInText().FindAllStringSubmatch(attr.Body, -1) {
			visit(payload.SymbolRefAttr{Name: match[1] + match[2]})
		}
	}
}

// eachSymbolUsed visits the symbols that an op itself names, with the tables on the way to a nested one.
func eachSymbolUsed(symbols *payload.Symbols, op *payload.Op, visit func(*payload.Op)) {
	resolve := func(ref payload.SymbolRefAttr) {
		for _, from := range []*payload.Op{op, op.Parent()} { // A table's own attributes may mean either scope.
			found := symbols.Resolve(from, payload.SymbolRefAttr{Name: ref.Name})
			for _, name := range ref.Nested.Elems() {
				if found != nil {
					visit(found)
					found = symbols.In(found, string(name.(payload.StringAttr)))
				}
			}
			if found != nil {
				visit(found)
			}
		}
	}
	for _, attr := range op.Attrs() {
		eachReference(attr.Value, resolve)
	}
	eachReference(op.Properties(), resolve)
}

// isDiscardable reports whether op is a symbol that nothing outside root can name.
func isDiscardable(op, root *payload.Op) bool {
	if op == root || op.SymbolName() == "" || op.Has(payload.Unregistered) || op.IsUsed() || !op.Parent().Has(payload.SymbolTable) {
		return false
	}
	switch op.Attr("sym_visibility") {
	case payload.StringAttr("private"):
		return true
	case payload.StringAttr("nested"):
		return root.Parent() == nil || root.SymbolName() == ""
	}
	return isDiscardable(op.Parent(), root)
}

// EraseDeadSymbols erases the private symbols in root that cannot be reached from anything else, of those that pass a test.
func EraseDeadSymbols(rw *payload.Rewriter, root *payload.Op, test func(*payload.Op) bool) {
	var symbols payload.Symbols
	var candidates []*payload.Op
	live := map[*payload.Op]bool{root: true}
	reached := []*payload.Op{root}
	reach := func(symbol *payload.Op) {
		if !live[symbol] && root.Contains(symbol) {
			live[symbol] = true
			reached = append(reached, symbol)
		}
	}
	for i := 0; i < len(reached); i++ {
		reached[i].WalkDown(func(op *payload.Op) bool {
			if op != reached[i] && isDiscardable(op, root) && test(op) {
				candidates = append(candidates, op)
				return false
			}
			if op.SymbolName() != "" {
				live[op] = true
			}
			eachSymbolUsed(&symbols, op, reach)
			return true
		})
	}
	for _, symbol := range candidates {
		if !live[symbol] && !symbol.IsErased() {
			rw.Erase(symbol)
		}
	}
}
