package lint

import (
	"slices"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
)

// summary is what a sequence does, in terms of its arguments. Each sequence is walked once, and its includes use this.
type summary struct {
	body *payload.Block
	args []*opSet
	// needs has, for each argument, the kinds of op that steps require of it.
	needs [][]need
	// lateUses lists the arguments that are used after another was consumed.
	lateUses []lateUse
	results  []result
	hoists   bool
	isDone   bool
}

type lateUse struct {
	consumed, used int
	by             *payload.Op
}

// none stands for no argument.
const none = -1

// result relates a result of a sequence to its arguments and to the other results, by their positions.
type result struct {
	sort sort
	// It is the same as that argument, or a part of it.
	same, partOf int
	// It is nested in those arguments and results, and in whatever those arguments were.
	inArgs, inResults, beside []int
}

func (s *summary) addNeed(argument int, n need) {
	if !slices.ContainsFunc(s.needs[argument], func(old need) bool { return old.kind == n.kind }) {
		s.needs[argument] = append(s.needs[argument], n)
	}
}

// callee summarizes the sequence that the step refers to. It is nil for one that is unknown, or that leads back here.
func (w *walker) callee(ref payload.Attr) *summary {
	sequence := w.symbols.Resolve(w.step, ref)
	if !sequence.Is(sequences.Name) {
		return nil
	}
	if s := w.summarize(sequence); s.isDone {
		return s
	}
	return nil
}

func (a *analysis) summarize(sequence *payload.Op) *summary {
	s := a.summaries[sequence]
	if s != nil {
		return s
	}
	s = &summary{}
	a.summaries[sequence] = s
	if len(sequence.Regions()) == 0 || sequence.Region(0).Entry() == nil {
		return s
	}
	s.body = sequence.Region(0).Entry()
	s.needs = make([][]need, s.body.NumArgs())
	w := &walker{analysis: a, summary: s, handles: map[*payload.Value]*handle{}, step: sequence}
	var surroundings []*opSet // For each argument, all that it is nested in.
	for _, arg := range s.body.Args() {
		h := w.handle(arg)
		h.sorts[0].argument = arg
		s.args = append(s.args, h.set)
		surroundings = append(surroundings, &opSet{isIsolated: true})
		w.nest(h.set, surroundings[arg.Index()])
	}
	var yielded []*payload.Value
	w.tolerating(suppresses(sequence), func() { yielded = w.block(s.body) })
	for _, value := range yielded {
		s.results = append(s.results, w.relate(w.handle(value), yielded, surroundings))
	}
	s.hoists = w.hoists > 0
	s.isDone = true
	return s
}

func (w *walker) relate(h *handle, yielded []*payload.Value, surroundings []*opSet) result {
	r := result{same: none, partOf: none}
	if h.set.stale != nil {
		return r
	}
	if len(h.sorts) == 1 {
		r.sort = h.sorts[0]
	}
	r.same = slices.Index(w.summary.args, h.set)
	ancestors := w.ancestors(h.set)
	for i, arg := range w.summary.args {
		if slices.Contains(h.set.wholes, arg) && arg.stale == nil {
			r.partOf = i
		}
		if slices.Contains(ancestors, arg) && arg.stale == nil {
			r.inArgs = append(r.inArgs, i)
		}
		if slices.Contains(ancestors, surroundings[i]) {
			r.beside = append(r.beside, i)
		}
	}
	for i, other := range yielded {
		if slices.Contains(ancestors, w.handle(other).set) {
			r.inResults = append(r.inResults, i)
		}
	}
	return r
}

// noteUseOfArgument records a use that would be stale if a caller passed related handles.
func (w *walker) noteUseOfArgument(set *opSet) {
	used := slices.Index(w.summary.args, set)
	if used < 0 || w.conditional > 0 {
		return
	}
	for consumed, arg := range w.summary.args {
		isKnown := func(old lateUse) bool { return old.consumed == consumed && old.used == used }
		if arg.wiped && !slices.ContainsFunc(w.summary.lateUses, isKnown) {
			w.summary.lateUses = append(w.summary.lateUses, lateUse{consumed, used, w.step})
		}
	}
}

// call applies a summary. The operands that are marked as consumed already are.
func (w *walker) call(callee *summary, operands, results []*payload.Value) {
	if len(operands) != len(callee.args) {
		return
	}
	for i, operand := range operands {
		for _, n := range callee.needs[i] {
			w.require(operand, n)
		}
		if arg := callee.args[i]; arg.wiped {
			w.consume(operand)
		} else if arg.stale != nil {
			w.touch(w.handle(operand).set, &staleness{by: w.step, consumed: operand})
		}
	}
	for _, late := range callee.lateUses {
		why := w.handle(operands[late.used]).set.stale
		if why != nil && why.consumed == operands[late.consumed] {
			w.report(w.staleFinding(w.step.Use(late.used), why).Note(late.by.Loc(), "the sequence then uses it here"))
		}
	}
	if callee.hoists {
		w.Hoists()
	}
	if w.misled || len(results) != len(callee.results) {
		return
	}
	for i, r := range callee.results {
		w.bindResult(results[i], r, operands)
	}
	for i, r := range callee.results {
		for _, outer := range r.inResults {
			w.Inside(results[i], results[outer])
		}
	}
}

func (w *walker) bindResult(value *payload.Value, r result, operands []*payload.Value) {
	isLive := func(i int) bool { return i != none && w.handle(operands[i]).set.stale == nil }
	switch {
	case isLive(r.same):
		w.alias(value, operands[r.same])
	case isLive(r.partOf):
		w.Picks(value, operands[r.partOf])
	}
	for _, i := range r.inArgs {
		if isLive(i) {
			w.Inside(value, operands[i])
		}
	}
	for _, i := range r.beside {
		w.Beside(value, operands[i])
	}
	if r.sort.argument != nil {
		w.Like(value, operands[r.sort.argument.Index()])
	}
	h := w.handle(value)
	if r.sort.kind != nil && len(h.sorts) == 1 && (r.sort.argument == nil || h.sorts[0].kind == nil) {
		known := sort{kind: r.sort.kind, cause: r.sort.cause}
		if r.sort.argument != nil {
			known.argument = h.sorts[0].argument
		}
		w.setSorts(h, []sort{known})
	}
}
