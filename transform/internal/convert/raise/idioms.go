package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// idiom is a statement that has a named op.
type idiom struct {
	loops loopMatcher
	store indexMatcher
	value valueMatcher
	// op says how to build it, or returns nil to decline. It may add operands to the match.
	op func(m *match) builder
}

// builder makes a named op. body computes the statement, for an op that needs to be told.
type builder func(b *payload.Builder, inputs []*payload.Value, init *payload.Value, body linalg.BodyFunc) linalg.Structured

// idioms lists the idioms; the first that matches is taken.
func idioms() []idiom {
	const b, i, j, k = batch, row, column, depth
	same := load(likeOutput())
	anyLoops := anything[[]payload.LoopKind]
	anywhere := anything[[]*expr]
	return []idiom{
		{reducing(), distinctLoops, invariant, named(linalg.FillName)},
		{reducing(), distinctLoops, converted(same), named(linalg.CopyName)},
		{reducing(), distinctLoops, load(distinctLoops), rearrangement},
		{reducing(), distinctLoops, either(anyFunction(same), either(anyFunction(same, same), anyFunction(same, same, same))), pointwise},

		{all(parallel(), reducing(k)), at(), addsProduct(at(k), at(k)), named("linalg.dot")},
		{all(parallel(i), reducing(k)), at(i), addsProduct(at(i, k), at(k)), named("linalg.matvec")},
		{all(parallel(j), reducing(k)), at(j), addsProduct(at(k), at(k, j)), named("linalg.vecmat")},
		{all(parallel(i, j), reducing(k)), at(i, j),
			addsProduct(either(at(i, k), at(k, i)), either(at(k, j), at(j, k))), withMaps(linalg.MatmulName, i, j, k)},
		{
			all(parallel(b, i, j), reducing(k)), at(b, i, j),
			addsProduct(either(at(b, i, k), at(b, k, i)), either(at(b, k, j), at(b, j, k))),
			withMaps(linalg.BatchMatmulName, b, i, j, k),
		},
		{anyLoops, distinctLoops, addsProduct(anywhere, anywhere), tabulatedProduct},
		{anyLoops, distinctLoops, anyFunction(previous(), converted(load(anywhere))), pooling},
		{anyLoops, distinctLoops, anything[*payload.Value], reduction},
	}
}

// recognize looks for an idiom.
func (p *plan) recognize() {
	if len(p.writes) > 1 || !p.isPlain() {
		return
	}
	for _, idiom := range idioms() {
		matches := idiom.loops(match{plan: p}, p.kinds())
		matches = idiom.store.extend(matches, p.output().indices)
		for _, m := range idiom.value.extend(matches, p.writes[0].value) {
			if build := idiom.op(&m); build != nil {
				p.named = build
				p.matched = m.operands
				return
			}
		}
	}
}

func buildNamed(name string, attrs ...payload.NamedAttr) builder {
	if name == "" {
		return nil
	}
	return func(b *payload.Builder, inputs []*payload.Value, init *payload.Value, _ linalg.BodyFunc) linalg.Structured {
		return linalg.Named(b, name, inputs, []*payload.Value{init}, attrs...)
	}
}

func named(name string) func(*match) builder {
	return func(*match) builder { return buildNamed(name) }
}

func pointwise(m *match) builder { return buildNamed(linalg.PointwiseOp(m.function)) }

// withMaps is an op that states its indexing maps, over its loops in this order.
func withMaps(name string, order ...placeholder) func(*match) builder {
	return func(m *match) builder {
		renumbered := make([]*expr, len(order))
		for position, name := range order {
			dim, _ := m.bound[name].Dim()
			renumbered[dim] = payload.DimExpr(position)
		}
		maps := m.maps(m.operands[0], m.operands[1], m.output())
		for i := range maps {
			maps[i] = maps[i].Replace(renumbered, nil, len(order), 0)
		}
		return buildNamed(name, payload.NamedAttr{Name: "indexing_maps", Value: payload.ArrayOf(maps)})
	}
}

// tabulatedProduct is any other product that linalg names: the convolutions, and batches of vectors.
func tabulatedProduct(m *match) builder {
	name, attrs := linalg.Nest{Maps: m.maps(m.operands[0], m.operands[1], m.output()), Loops: m.kinds()}.NameFor("")
	return buildNamed(name, attrs...)
}

func pooling(m *match) builder {
	window := m.extents(m.operands[0], m.output())
	if window == nil {
		return nil
	}
	m.operands = append(m.operands, window)
	name, attrs := linalg.Nest{Maps: m.maps(m.operands[0], window, m.output()), Loops: m.kinds()}.NameFor(m.function)
	return buildNamed(name, attrs...)
}

// positions finds each of some indices in a list, and the places of the list that are left over.
func positions(indices, list []*expr) (found, others []int64) {
	for _, index := range indices {
		found = append(found, int64(slices.Index(list, index)))
	}
	return found, slices.DeleteFunc(lists.Iota(0, len(list)), func(i int64) bool { return slices.Contains(found, i) })
}

// rearrangement is a transpose or a broadcast.
func rearrangement(m *match) builder {
	targets, added := positions(m.operands[0].indices, m.output().indices)
	if len(added) > 0 && !slices.IsSorted(targets) {
		return nil
	}
	return func(b *payload.Builder, inputs []*payload.Value, init *payload.Value, _ linalg.BodyFunc) linalg.Structured {
		if len(added) > 0 {
			return linalg.Broadcast(b, inputs[0], init, added)
		}
		return linalg.Transpose(b, inputs[0], init, linalg.InversePermutation(targets))
	}
}

// reduction is a linalg.reduce, which drops some dimensions of one input.
func reduction(m *match) builder {
	if len(m.inputs) != 1 || !m.maps(m.inputs[0])[0].IsPermutation() {
		return nil
	}
	kept, dropped := positions(m.output().indices, m.inputs[0].indices)
	if len(dropped) == 0 || !slices.IsSorted(kept) {
		return nil
	}
	m.operands = m.inputs
	return func(b *payload.Builder, inputs []*payload.Value, init *payload.Value, body linalg.BodyFunc) linalg.Structured {
		return linalg.Reduce(b, inputs, []*payload.Value{init}, dropped, body)
	}
}
