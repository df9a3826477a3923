// Package attention rewrites a product with a softmax, however it is spelled, into the online form
// in which the softmax's whole input never exists.
package attention

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
)

// term is a scalar expression over the loops of the product. Equal terms are one pointer.
type term struct {
	op    *payload.Op // A scalar op, applied to args; or else a leaf:
	args  []*term
	value *payload.Value     // A scalar from outside, or a tensor that is read at index.
	index *payload.AffineMap // Without value, a linalg.index.
}

// mostOpsDeep is far more than any spelling of a softmax takes. What lies deeper is read as a tensor,
// so that a match costs the same however long the function is.
const mostOpsDeep = 24

// tracer looks through elementwise ops, broadcasts and transposes.
type tracer struct {
	loops int
	depth int
	terms map[string]*term
	seen  map[string]*term
}

func (t *tracer) unique(key string, made *term) *term {
	if t.terms[key] == nil {
		t.terms[key] = made
	}
	return t.terms[key]
}

// element traces one element of a tensor.
func (t *tracer) element(v *payload.Value, index *payload.AffineMap) *term {
	key := fmt.Sprintf("%p %p", v, index)
	if t.terms[key] != nil {
		return t.terms[key]
	}
	s, ok := linalg.AsStructured(v.Op())
	if !ok || t.depth == mostOpsDeep || !isPlain(index) || !s.IsAllParallel() || !s.InitMap(v.Index()).IsPermutation() || !isTraceable(s) {
		return t.unique(key, &term{value: v, index: index})
	}
	t.depth++
	found := t.scalar(s, s.Yielded(v.Index()), s.InitMap(v.Index()).Inverse().Compose(index))
	t.depth--
	return t.unique(key, found)
}

// isPlain reports whether each index is a loop or a constant. Behind any other, such as that of a stencil,
// the elements that are read could multiply with each op.
func isPlain(index *payload.AffineMap) bool {
	return !slices.ContainsFunc(index.Results(), func(e *payload.AffineExpr) bool { return e.LHS() != nil })
}

// isTraceable reports whether each op of a body can be a term, which has one value.
func isTraceable(s linalg.Structured) bool {
	return s.HasArithmeticBody() && !slices.ContainsFunc(s.Body().BodyOps(), func(op *payload.Op) bool {
		return op.NumResults() != 1 || len(op.Regions()) > 0
	})
}

// scalar traces a value of a body, at the iteration that loops gives.
func (t *tracer) scalar(s linalg.Structured, v *payload.Value, loops *payload.AffineMap) *term {
	key := fmt.Sprintf("%p %p", v, loops)
	if t.seen[key] != nil {
		return t.seen[key]
	}
	var found *term
	switch op := v.Op(); {
	case v.Constant() != nil:
		found = t.unique(v.Constant().String(), &term{op: op})
	case !v.IsInside(s.Op):
		found = t.unique(fmt.Sprintf("%p", v), &term{value: v})
	case v.IsArg() && linalg.IsIndexed(s.Operand(v.Index()).Type()):
		found = t.element(s.Operand(v.Index()), s.Maps()[v.Index()].Compose(loops))
	case v.IsArg():
		found = t.scalar(s, s.Operand(v.Index()), loops)
	case op.Is(linalg.IndexName):
		index := loops.WithResults(loops.Result(int(op.Int("dim"))))
		found = t.unique(fmt.Sprintf("index %p", index), &term{index: index})
	default:
		made := &term{op: op}
		for _, operand := range op.Operands() {
			made.args = append(made.args, t.scalar(s, operand, loops))
		}
		found = t.unique(fmt.Sprint(op.Name(), op.Attrs(), v.Type(), made.args), made)
	}
	t.seen[key] = found
	return found
}

func (e *term) String() string { return fmt.Sprintf("%p", e) }

// walk visits each distinct term once, arguments first.
func (e *term) walk(seen map[*term]bool, visit func(*term)) {
	if !seen[e] {
		seen[e] = true
		for _, arg := range e.args {
			arg.walk(seen, visit)
		}
		visit(e)
	}
}

func (e *term) uses(loop int) (used bool) {
	e.walk(map[*term]bool{}, func(part *term) { used = used || part.index != nil && part.index.UsesDim(loop) })
	return used
}

func (e *term) isConstant(v float64) bool {
	return e.op != nil && payload.IsSplat(e.op.Result(0).Constant(), v)
}

// softmax is what a product's weights turn out to be: exp(scores) over its sum along the keys.
type softmax struct {
	weights int // The product's input.
	keys    int // Its reduction loop.
	scores  *term
}

func matchSoftmax(product linalg.Structured) (softmax, error) {
	reductions := product.LoopsOfKind(payload.Reduction)
	switch {
	case !product.IsContraction():
		return softmax{}, fmt.Errorf("%s is not a contraction", product.Name())
	case !product.OnTensors():
		return softmax{}, fmt.Errorf("%s does not work on tensors", product.Name())
	case len(reductions) != 1:
		return softmax{}, fmt.Errorf("%s has %d reduction loops, and needs one, over the keys", product.Name(), len(reductions))
	case !product.Init(0).Type().Elem().IsFloat():
		return softmax{}, fmt.Errorf("%s does not give floats", product.Name())
	case product.KnownRanges()[reductions[0]] == 0:
		return softmax{}, fmt.Errorf("%s has no keys to go through", product.Name())
	}
	for weights := range 2 {
		t := tracer{loops: product.NumLoops(), terms: map[string]*term{}, seen: map[string]*term{}}
		input := product.Operand(weights)
		if input.Type().Elem() != product.Init(0).Type().Elem() || !product.Maps()[weights].UsesDim(reductions[0]) {
			continue
		}
		if scores := t.scores(t.element(input, product.Maps()[weights]), reductions[0]); scores != nil {
			return softmax{weights, reductions[0], scores}, nil
		}
	}
	return softmax{}, errors.New("neither input is an exponential divided by its own sum along the reduction")
}

// scores matches exp(x - shift) / sum(exp(x - shift)). Any shift that is the same for all keys cancels,
// so it need not be shown to be the maximum.
func (t *tracer) scores(weight *term, keys int) *term {
	var exponential, total *term
	if weight.op.Is("arith.divf") {
		exponential = weight.args[0]
		total = weight.args[1]
	}
	for i := 0; i < 2 && weight.op.Is("arith.mulf"); i++ {
		if inverse := weight.args[i]; inverse.op.Is("arith.divf") && inverse.args[0].isConstant(1) {
			exponential = weight.args[1-i]
			total = inverse.args[1]
		}
	}
	if total == nil || !exponential.op.Is("math.exp") || total.uses(keys) ||
		!exponential.uses(keys) || t.summand(total, keys) != exponential {
		return nil
	}
	power := exponential.args[0]
	if power.op.Is("arith.subf") && !power.args[1].uses(keys) {
		return power.args[0]
	}
	return power
}

// summand returns what a sum from zero adds up, with the keys for its reduction loop; or nil.
func (t *tracer) summand(total *term, keys int) *term {
	sum, ok := linalg.AsStructured(total.value.Op())
	if !ok || total.index == nil || len(sum.LoopsOfKind(payload.Reduction)) != 1 || !isTraceable(sum) {
		return nil
	}
	result := total.value.Index()
	combiner, added := sum.Combiner(result)
	if !combiner.Is("arith.addf") || !t.element(sum.Init(result), total.index).isConstant(0) {
		return nil
	}
	loops := make([]*payload.AffineExpr, sum.NumLoops())
	for loop, kind := range sum.Loops() {
		if dim := sum.InitMap(result).ResultOfDim(loop); dim >= 0 && kind == payload.Parallel {
			loops[loop] = total.index.Result(dim)
		} else if kind == payload.Parallel {
			return nil
		} else {
			loops[loop] = payload.DimExpr(keys)
		}
	}
	return t.scalar(sum, added, payload.MapOf(t.loops, 0, loops...))
}
