package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
)

// placeholder stands for one loop, wherever it is in the nest.
type placeholder uint8

const (
	batch placeholder = iota
	row
	column
	depth
	numPlaceholders
)

// match is one way in which a statement fits the matchers so far.
type match struct {
	*plan
	// bound has the dimension that each placeholder stands for, or nil.
	bound [numPlaceholders]*expr
	// operands has what load and invariant matched, in order.
	operands []*view
	// function is what the last anyFunction matched.
	function string
}

// matcher returns every way to extend a match over a subject.
type matcher[T any] func(m match, subject T) []match

// The subjects: the kinds of a statement's loops, the indices of an operand, and a scalar.
type (
	loopMatcher  = matcher[[]payload.LoopKind]
	indexMatcher = matcher[[]*expr]
	valueMatcher = matcher[*payload.Value]
)

func (matches matcher[T]) extend(list []match, subject T) (extended []match) {
	for _, m := range list {
		extended = append(extended, matches(m, subject)...)
	}
	return extended
}

// all matches what each of some matchers does, with one meaning for each placeholder.
func all[T any](matchers ...matcher[T]) matcher[T] {
	return func(m match, subject T) []match {
		list := []match{m}
		for _, matches := range matchers {
			list = matches.extend(list, subject)
		}
		return list
	}
}

// either matches what one of two matchers does.
func either[T any](first, second matcher[T]) matcher[T] {
	return func(m match, subject T) []match { return append(first(m, subject), second(m, subject)...) }
}

// where matches what passes a test.
func where[T any](test func(m match, subject T) bool) matcher[T] {
	return func(m match, subject T) []match {
		if test(m, subject) {
			return []match{m}
		}
		return nil
	}
}

func anything[T any](m match, _ T) []match { return []match{m} }

// loopsOf matches a nest that has a loop of a kind for each placeholder, in any order, and no other of that kind.
func loopsOf(kind payload.LoopKind, names ...placeholder) loopMatcher {
	free := func(m match, kinds []payload.LoopKind) (dims []*expr) {
		for i := range kinds {
			if dim := payload.DimExpr(i); kinds[i] == kind && !slices.Contains(m.bound[:], dim) {
				dims = append(dims, dim)
			}
		}
		return dims
	}
	steps := []loopMatcher{where(func(m match, kinds []payload.LoopKind) bool { return len(free(m, kinds)) == len(names) })}
	for _, name := range names {
		steps = append(steps, func(m match, kinds []payload.LoopKind) (list []match) {
			for _, dim := range free(m, kinds) {
				m.bound[name] = dim
				list = append(list, m)
			}
			return list
		})
	}
	return all(steps...)
}

func parallel(names ...placeholder) loopMatcher { return loopsOf(payload.Parallel, names...) }
func reducing(names ...placeholder) loopMatcher { return loopsOf(payload.Reduction, names...) }

// at matches indices that are just these loops.
func at(names ...placeholder) indexMatcher {
	return where(func(m match, indices []*expr) bool {
		return slices.EqualFunc(indices, names, func(index *expr, name placeholder) bool { return index == m.bound[name] })
	})
}

// distinctLoops matches indices that are each a loop of their own.
func distinctLoops(m match, indices []*expr) []match {
	if !payload.MapOf(len(m.loops), 0, indices...).IsProjectedPermutation() {
		return nil
	}
	return []match{m}
}

// likeOutput matches the indices of the written element.
func likeOutput() indexMatcher {
	return where(func(m match, indices []*expr) bool { return slices.Equal(indices, m.output().indices) })
}

// load matches an element of a memref, which becomes the next operand.
func load(indices indexMatcher) valueMatcher {
	return func(m match, v *payload.Value) []match {
		read := m.views[m.nest.reads[v]]
		if read == nil || read == m.output() && slices.Contains(m.kinds(), payload.Reduction) {
			return nil
		}
		m.operands = append(slices.Clip(m.operands), read)
		return indices(m, read.indices)
	}
}

// invariant matches a scalar that the nest does not change, which becomes the next operand.
func invariant(m match, v *payload.Value) []match {
	if m.nest.varies(v) {
		return nil
	}
	m.operands = append(slices.Clip(m.operands), &view{scalar: v})
	return []match{m}
}

// previous matches what the written element held.
func previous() valueMatcher {
	return where(func(m match, v *payload.Value) bool { return m.views[m.nest.reads[v]] == m.output() })
}

// converted matches a value in the type of the output: as it is, or through the cast that named ops apply.
func converted(operand valueMatcher) valueMatcher {
	return either(operand, func(m match, v *payload.Value) []match {
		if op := v.Op(); op != nil && op.NumOperands() == 1 && op.Is(arith.CastName(op.Operand(0).Type(), v.Type(), false)) {
			return operand(m, op.Operand(0))
		}
		return nil
	})
}

// anyFunction matches a scalar function of linalg's on these operands, in either order if it is commutative.
func anyFunction(operands ...valueMatcher) valueMatcher {
	return func(m match, v *payload.Value) (found []match) {
		op := v.Op()
		if op == nil || op.NumOperands() != len(operands) || linalg.FunctionOf(op) == "" {
			return nil
		}
		orders := [][]*payload.Value{op.Operands()}
		if op.Has(payload.Commutative) {
			orders = append(orders, []*payload.Value{op.Operand(1), op.Operand(0)})
		}
		for _, values := range orders {
			found = append(found, eachOf(m, operands, values)...)
		}
		for i := range found {
			found[i].function = linalg.FunctionOf(op)
		}
		return found
	}
}

// function is anyFunction for one function, such as "add".
func function(name string, operands ...valueMatcher) valueMatcher {
	return all(anyFunction(operands...), where(func(m match, _ *payload.Value) bool { return m.function == name }))
}

// operation matches the result of an op by its name, with these operands in this order.
func operation(name string, operands ...valueMatcher) valueMatcher {
	return func(m match, v *payload.Value) []match {
		if v.DefinedBy(name) == nil {
			return nil
		}
		return eachOf(m, operands, v.Op().Operands())
	}
}

func eachOf(m match, matchers []valueMatcher, values []*payload.Value) []match {
	list := []match{m}
	for i, matches := range matchers {
		list = matches.extend(list, values[i])
	}
	return list
}

// addsProduct matches output += x * y, for elements at these indices.
func addsProduct(x, y indexMatcher) valueMatcher {
	left := converted(load(x))
	right := converted(load(y))
	fused := either(operation("math.fma", left, right, previous()), swapped(operation("math.fma", right, left, previous())))
	return either(function("add", previous(), function("mul", left, right)), fused)
}

// swapped is a matcher whose last two operands change places.
func swapped(matches valueMatcher) valueMatcher {
	return func(m match, v *payload.Value) []match {
		list := matches(m, v)
		for i, m := range list {
			list[i].operands = slices.Clone(m.operands)
			slices.Reverse(list[i].operands[len(m.operands)-2:])
		}
		return list
	}
}
