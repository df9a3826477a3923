package choice

import (
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
)

// Callees lists the named sequences that an attribute of op refers to.
func Callees(op *payload.Op, attr payload.Attr, symbols *payload.Symbols) (callees []*payload.Op) {
	if array, ok := attr.(*payload.ArrayAttr); ok {
		for _, elem := range array.Elems() {
			callees = append(callees, Callees(op, elem, symbols)...)
		}
	} else if callee := symbols.Resolve(op, attr); callee.Is(sequences.Name) {
		callees = append(callees, callee)
	}
	return callees
}

// Reachable lists the entry, and then the sequences that it may run.
func Reachable(entry *payload.Op) []*payload.Op {
	var symbols payload.Symbols
	found := []*payload.Op{entry}
	seen := map[*payload.Op]bool{entry: true}
	for i := 0; i < len(found); i++ {
		found[i].Walk(func(op *payload.Op) {
			for _, attr := range op.Attrs() {
				for _, callee := range Callees(op, attr.Value, &symbols) {
					if !seen[callee] {
						found = append(found, callee)
						seen[callee] = true
					}
				}
			}
		})
	}
	return found
}
