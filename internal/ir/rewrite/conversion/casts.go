package conversion

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

const castName = "builtin.unrealized_conversion_cast"

func newCast(b *payload.Builder, v *payload.Value, to *payload.Type) *payload.Value {
	return b.Create(castName, payload.Spec{Args: []*payload.Value{v}, Results: []*payload.Type{to}}).Result(0)
}

// isSimpleCast reports whether an op, which may be nil, casts one value to one type.
func isSimpleCast(op *payload.Op) bool {
	return op.Is(castName) && op.NumOperands() == 1 && op.NumResults() == 1
}

// Reconcile removes each chain of casts in root that ends at the types that it starts from, and the casts that are unused.
func Reconcile(rw *payload.Rewriter, root *payload.Op) {
	casts := root.Find(castName)
	for _, cast := range casts {
		if sources := sourcesOf(cast, len(casts)); sources != nil {
			rw.Replace(cast, sources...)
		}
	}
	for len(casts) > 0 {
		cast := casts[len(casts)-1]
		casts = casts[:len(casts)-1]
		if cast.IsErased() || cast.IsUsed() {
			continue
		}
		for _, input := range cast.Operands() {
			if earlier := input.DefinedBy(castName); earlier != nil {
				casts = append(casts, earlier)
			}
		}
		rw.Erase(cast)
	}
}

// sourcesOf follows casts back to values that have the types of a cast's results; or gives nil.
// It gives up after so many, since casts may form a cycle in a graph region.
func sourcesOf(cast *payload.Op, most int) []*payload.Value {
	types := cast.ResultTypes()
	for link := cast; most > 0 && link.NumOperands() > 0; most-- {
		inputs := link.Operands()
		link = inputs[0].DefinedBy(castName)
		if link == cast {
			return nil
		}
		if slices.Equal(payload.TypesOf(inputs), types) {
			return inputs
		}
		if link == nil || !slices.Equal(link.Results(), inputs) {
			return nil
		}
	}
	return nil
}
