package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// This file implements transform.Flow: what a step's definition says becomes relations between sets.

// handle is what is known of one value of a sequence.
type handle struct {
	set *opSet
	// sorts has an entry for each handle that was merged into it.
	sorts []sort
}

// mostRecent bounds how many earlier handles a match is compared with.
const mostRecent = 32

func (w *walker) handle(value *payload.Value) *handle {
	h := w.handles[value]
	if h == nil {
		h = &handle{set: &opSet{}, sorts: []sort{{}}}
		w.handles[value] = h
	}
	return h
}

func (w *walker) Context() *payload.Context { return w.kinds.context }

func (w *walker) Takes(value *payload.Value, kind *transform.Kind) {
	w.require(value, need{kind: kind, by: w.step})
	h := w.handle(value)
	isOwnResult := value.Op() == w.step
	if len(h.sorts) == 1 && h.sorts[0].kind == nil && (isOwnResult || w.consumes(value)) {
		w.setSorts(h, []sort{{kind: kind, cause: w.step.Loc(), argument: h.sorts[0].argument}})
	}
}

func (w *walker) consumes(value *payload.Value) bool {
	return transform.Consumes(w.step, slices.Index(w.step.Operands(), value), &w.symbols)
}

func (w *walker) Is(value *payload.Value, kind *transform.Kind) {
	// A test of an operand proves nothing where its failure is passed over, and holds only in its own alternative.
	if value.Op() == w.step || w.tolerant == 0 && w.conditional == 0 {
		w.setSorts(w.handle(value), []sort{{kind: kind, cause: w.step.Loc()}})
	}
}

func (w *walker) setSorts(h *handle, sorts []sort) {
	h.sorts = sorts
	if len(sorts) == 1 && w.kinds.all(sorts[0].kind, isIsolated) {
		h.set.isIsolated = true
	}
}

func isIsolated(def *payload.OpDef) bool { return def.Traits&payload.Isolated != 0 }

func (w *walker) Like(result, value *payload.Value) {
	w.setSorts(w.handle(result), w.handle(value).sorts)
}

func (w *walker) Joins(result *payload.Value, values ...*payload.Value) {
	if len(values) == 0 {
		return
	}
	first := w.handle(values[0])
	if len(values) == 1 {
		w.handles[result] = &handle{set: first.set, sorts: first.sorts}
		return
	}
	joined := &handle{set: &opSet{}}
	common := w.around(first.set)
	for _, value := range values {
		part := w.handle(value)
		addPart(joined.set, part.set)
		ancestors := w.ancestors(part.set)
		common = slices.DeleteFunc(common, func(outer *opSet) bool { return !slices.Contains(ancestors, outer) })
		joined.sorts = append(joined.sorts, part.sorts...)
	}
	for _, outer := range common {
		w.nest(joined.set, outer)
	}
	if len(joined.sorts) > mostSorts {
		joined.sorts = []sort{{}}
	}
	w.handles[result] = joined
}

func (w *walker) Picks(result, value *payload.Value) {
	part := w.handle(result)
	whole := w.handle(value)
	addPart(whole.set, part.set)
	w.placeBeside(part.set, whole.set)
	if len(whole.sorts) == 1 {
		w.setSorts(part, whole.sorts)
	}
}

// Finds relates a match to the earlier handles in its scope: it holds those of its kind, and if it is of
// all functions, it is around those that can only stand in one.
func (w *walker) Finds(result, scope *payload.Value) {
	found := w.handle(result)
	within := w.handle(scope).set
	kind := found.sorts[0].kind
	if kind == nil {
		return
	}
	isOfFunctions := slices.Equal(kind.Ops, []string{fn.Func{}.OpName()})
	if isOfFunctions {
		within.functions = found.set
	}
	isFound := func(def *payload.OpDef) bool { return belongs(def, kind) }
	for _, earlier := range w.recent[max(len(w.recent)-mostRecent, 0):] {
		if earlier.set.stale != nil {
			continue
		}
		isPart := w.kinds.all(earlier.sorts[0].kind, isFound)
		isInside := isOfFunctions && w.kinds.all(earlier.sorts[0].kind, isCode)
		switch {
		case !isPart && !isInside || !w.isWithin(earlier.set, within):
		case isPart:
			addPart(found.set, earlier.set)
		default:
			w.nest(earlier.set, found.set)
		}
	}
}

// isCode reports whether the ops of a definition are found in functions, and not beside or around them.
func isCode(def *payload.OpDef) bool {
	return def.Traits&(payload.Symbol|payload.SymbolTable|payload.Isolated) == 0
}

// settle notes a new handle, once all is said of it.
func (w *walker) settle(h *handle) {
	if len(h.sorts) != 1 || h.sorts[0].kind == nil {
		return
	}
	w.recent = append(w.recent, h)
	around := w.around(h.set)
	for _, outer := range around {
		functions := outer.functions
		if functions != nil && functions.stale == nil && !slices.Contains(around, functions) && w.kinds.all(h.sorts[0].kind, isCode) {
			w.nest(h.set, functions)
		}
	}
}

func (w *walker) Inside(inner, outer *payload.Value) {
	w.nest(w.handle(inner).set, w.handle(outer).set)
}

func (w *walker) Beside(result, value *payload.Value) {
	w.placeBeside(w.handle(result).set, w.handle(value).set)
}

func (w *walker) Near(result, value *payload.Value) {
	for _, outer := range w.ancestors(w.handle(value).set) {
		if outer.isIsolated {
			w.nest(w.handle(result).set, outer)
		}
	}
}

func (w *walker) Hoists() { w.hoists++ }

func (w *walker) Misnamed(name string, finding *payload.Diagnostic) {
	if source := w.step.Loc().Source(); source != nil && strings.Contains(source.Text(), strconv.Quote(name)+"(") {
		return // The file's own payload has such an op, in generic form.
	}
	finding.Loc = w.unit.Written(w.step, strconv.Quote(name))
	if finding.Loc == w.step.Loc() {
		finding.Loc = w.unit.Written(w.step, name)
	}
	if finding.Help == "" {
		finding.Helpf("`tinytile-interp ops` lists the names")
	}
	w.report(finding.Note(w.step.Loc(), "%s looks it up only when it runs", w.step.Name()))
}
