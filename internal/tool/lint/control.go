package lint

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/dialect/formula"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// walkControl follows the interpreter's own control flow. It reports false for any other step.
func (w *walker) walkControl(step *payload.Op) bool {
	switch step.Name() {
	case sequences.IncludeName:
		w.walkInclude(step)
	case "transform.sequence", "transform.match.structured":
		w.walkSequence(step)
	case "transform.foreach":
		w.walkForeach(step)
	case "transform.alternatives":
		w.walkAlternatives(step)
	case choice.AlternativesName, formula.IfName:
		w.walkChoice(step)
	case "transform.foreach_match":
		w.walkForeachMatch(step)
	case "transform.collect_matching":
		w.walkCollectMatching(step)
	default:
		return false
	}
	return true
}

// walkUnknownRegions checks each region as if it might run, once, with any arguments.
func (w *walker) walkUnknownRegions(step *payload.Op) {
	for _, region := range step.Regions() {
		w.aside(func() { w.block(region.Entry()) })
	}
}

// aside walks what may not run, and then undoes it. It returns the states that the walk left.
func (w *walker) aside(walk func()) map[*opSet]change {
	trail := len(w.trail)
	recent := len(w.recent)
	w.conditional++
	walk()
	w.conditional--
	w.recent = w.recent[:recent]
	return w.undo(trail)
}

func suppresses(step *payload.Op) bool {
	return step.HasAttr("failure_propagation_mode") && step.Text("failure_propagation_mode") == "suppress"
}

// tolerating walks what is expected to fail at times, if it is.
func (w *walker) tolerating(isExpected bool, walk func()) {
	if isExpected {
		w.tolerant++
		defer func() { w.tolerant-- }()
	}
	walk()
}

// enter binds an argument of the step's body. A consumed operand is stale from here on, but the argument is not.
func (w *walker) enter(arg *payload.Value, share func(arg, operand *payload.Value)) {
	operand := w.step.Operand(arg.Index())
	if !transform.Consumes(w.step, arg.Index(), &w.symbols) {
		share(arg, operand)
		return
	}
	w.Like(arg, operand)
	w.Beside(arg, operand)
}

func (w *walker) alias(result, value *payload.Value) { w.Joins(result, value) }

// leave binds the step's results to what its body yields. A handle that is stale there has been reported.
func (w *walker) leave(yielded []*payload.Value) {
	for i, value := range yielded[:min(len(yielded), w.step.NumResults())] {
		if w.handle(value).set.stale == nil {
			w.alias(w.step.Result(i), value)
		}
	}
}

func (w *walker) walkSequence(step *payload.Op) {
	body := step.Body()
	for _, arg := range body.Args()[:min(body.NumArgs(), step.NumOperands())] {
		w.enter(arg, w.alias)
	}
	w.tolerating(suppresses(step), func() { w.leave(w.block(body)) })
}

func (w *walker) walkForeach(step *payload.Op) {
	body := step.Body()
	for _, arg := range body.Args() {
		w.enter(arg, w.Picks)
	}
	first := len(w.uses)
	yielded := w.block(body)
	kept := w.uses[:first]
	for _, operand := range w.uses[first:] {
		value := operand.Value()
		why := w.handle(value).set.stale
		switch {
		case value.IsInside(step):
		case why == nil:
			kept = append(kept, operand)
		default:
			finding := w.staleFinding(operand, why).Note(step.Loc(), "this loop runs its body again, unless it has only one entry")
			finding.Severity = payload.SeverityWarning
			finding.Message += ", in the iteration before"
			w.report(finding.Helpf("find the op inside the loop, from its argument, or move the step out of the loop"))
		}
	}
	w.uses = kept
	w.leave(yielded)
}

func (w *walker) walkAlternatives(step *payload.Op) {
	for _, region := range step.Regions() {
		if step.NumOperands() > 0 {
			w.Like(region.Entry().Arg(0), step.Operand(0))
		}
		w.tolerating(true, func() { w.aside(func() { w.block(region.Entry()) }) })
	}
}

// walkChoice keeps what the selected region did. The tuner tries them all, so with no selection it keeps what any did.
// Where a parameter selects, a later step may depend on the same one, so it keeps only what all did.
func (w *walker) walkChoice(step *payload.Op) {
	isComputed := step.NumOperands() > 0
	var outcomes []map[*opSet]change
	var yields [][]*payload.Value
	for i, region := range step.Regions() {
		var yielded []*payload.Value
		outcome := w.aside(func() { yielded = w.block(region.Entry()) })
		if !step.HasAttr("selected_region_attr") || step.Int("selected_region_attr") == int64(i) {
			outcomes = append(outcomes, outcome)
			yields = append(yields, yielded)
		}
	}
	for _, outcome := range outcomes {
		for set, state := range outcome {
			isInAll := true
			for _, other := range outcomes {
				isInAll = isInAll && other[set].stale != nil
			}
			if set.stale == nil && (isInAll || !isComputed) {
				w.mark(set, state.stale, state.wiped)
			}
		}
	}
	if len(yields) == 1 {
		w.leave(yields[0])
	}
}

func (w *walker) walkInclude(step *payload.Op) {
	if callee := w.callee(step.Attr("target")); callee != nil {
		w.tolerating(suppresses(step), func() { w.call(callee, step.Operands(), step.Results()) })
	}
}

func (w *walker) walkForeachMatch(step *payload.Op) {
	w.Like(step.Result(0), step.Operand(0))
	w.Beside(step.Result(0), step.Operand(0))
	actions := step.Elems("actions")
	for i, ref := range step.Elems("matchers") {
		matcher := w.matcher(ref)
		action := w.callee(actions[i])
		if matcher == nil || action == nil {
			continue
		}
		if action.hoists {
			w.Hoists()
		}
		for position, result := range matcher.results[:min(len(matcher.results), len(action.needs))] {
			for _, n := range action.needs[position] {
				w.checkAction(ref, actions[i], result.sort, n)
			}
		}
	}
}

func (w *walker) checkAction(matcher, action payload.Attr, has sort, n need) {
	if w.kinds.excludes(has.kind, n.kind) {
		w.report(payload.Errorf(w.unit.Written(w.step, action.String()), "%s takes %s, but %v gives %v %s",
			n.by.Name(), describeKind(n.kind), matcher, action, describeKind(has.kind)).
			Note(has.cause, "that kind of op comes from here").Note(n.by.Loc(), "the handle reaches this step").
			Helpf("pair the action with a matcher of %s", describeKind(n.kind)))
	}
}

func (w *walker) walkCollectMatching(step *payload.Op) {
	matcher := w.matcher(step.Attr("matcher"))
	if matcher == nil {
		return
	}
	for i, result := range matcher.results[:min(len(matcher.results), step.NumResults())] {
		w.setSorts(w.handle(step.Result(i)), []sort{{kind: result.sort.kind, cause: result.sort.cause}})
		if result.same == 0 {
			w.Inside(step.Result(i), step.Operand(0))
		}
	}
}

// matcher summarizes a sequence that is run as a matcher, and reports a step that cannot run there.
func (w *walker) matcher(ref payload.Attr) *summary {
	matcher := w.callee(ref)
	if matcher == nil {
		return nil
	}
	for step := range matcher.body.Ops() {
		if semantics := payload.Impl[transform.Semantics](step.Def()); semantics != nil && !semantics.Matcher {
			w.report(payload.Errorf(w.unit.Written(w.step, ref.String()), "%v cannot be a matcher, since it runs %s", ref, step.Name()).
				Note(step.Loc(), "a matcher may only inspect the op that it is given").Helpf("move that step to the action"))
			break
		}
	}
	return matcher
}
