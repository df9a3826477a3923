package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// analysis is what the walks of all sequences share.
type analysis struct {
	unit      *Unit
	symbols   payload.Symbols
	kinds     kinds
	summaries map[*payload.Op]*summary
}

// walker goes through one sequence as a run would, with sets in place of ops.
type walker struct {
	*analysis
	world
	summary *summary
	handles map[*payload.Value]*handle
	// recent lists the handles of a known kind.
	recent []*handle
	// uses lists the operands so far that were not stale.
	uses []*payload.Use
	step *payload.Op
	// tolerant counts the regions around the step that expect failures, and conditional those that may not run.
	tolerant, conditional int
	// misled says that the step cannot take an operand. Its results are then unknown, so that one mistake gives one finding.
	misled bool
}

// follow checks the handles of each sequence in the unit's own files.
func follow(u *Unit) {
	a := &analysis{unit: u, summaries: map[*payload.Op]*summary{}}
	a.kinds = kinds{context: u.linter.Context, members: map[*transform.Kind][]*payload.OpDef{}, typed: map[*payload.Type]*transform.Kind{}}
	for sequence := range u.Schedule.Body().Ops() {
		if u.isOwn(sequence) {
			a.summarize(sequence)
		}
	}
}

func (w *walker) report(finding *payload.Diagnostic) {
	if w.unit.isOwn(w.step) {
		w.unit.report(finding)
	}
}

// block walks the steps of a block, and returns what it yields.
func (w *walker) block(block *payload.Block) []*payload.Value {
	if block == nil || block.Last() == nil {
		return nil
	}
	outer := w.step
	for _, arg := range block.Args() {
		if kind := w.kinds.ofType(arg.Type()); kind != nil {
			w.setSorts(w.handle(arg), []sort{{kind: kind, cause: arg.Loc()}})
		}
	}
	for step := range block.Ops() {
		w.step = step
		w.walkStep(step)
	}
	w.step = outer
	if !block.Last().Has(payload.Terminator) {
		return nil
	}
	return block.Last().Operands()
}

func (w *walker) walkStep(step *payload.Op) {
	if w.isProbed(step) {
		w.unit.Probed = map[*payload.Value]Knowledge{}
		w.probe(slices.Collect(maps.Keys(w.handles)))
		defer w.probe(step.Results())
	}
	w.misled = false
	for i := range step.NumOperands() {
		w.use(step.Use(i))
	}
	if w.misled || w.unit.damaged[step] {
		w.walkUnknownRegions(step)
		return
	}
	w.checkOptions(step)
	facts := payload.Impl[transform.Facts](step.Def())
	if facts != nil && facts.Takes != nil && step.NumOperands() > 0 {
		w.Takes(step.Operand(0), facts.Takes)
	}
	for i := range step.NumOperands() {
		if transform.Consumes(step, i, &w.symbols) {
			w.consume(step.Operand(i))
		}
	}
	switch {
	case w.misled:
		w.walkUnknownRegions(step)
	case facts != nil && facts.Describe != nil:
		facts.Describe(w, step)
		w.walkUnknownRegions(step)
	case !w.walkControl(step):
		w.walkUnknownRegions(step)
	}
	for i := range step.NumResults() {
		result := step.Result(i)
		if kind := w.kinds.ofType(result.Type()); kind != nil {
			w.checkTypeName(kind.Ops[0])
			w.Takes(result, kind)
		}
		if h := w.handles[result]; h != nil {
			w.settle(h)
		}
	}
}

func (w *walker) consume(value *payload.Value) {
	if transform.Param.Allows(value.Type()) {
		return
	}
	w.wipe(w.handle(value).set, &staleness{by: w.step, consumed: value})
}

func (w *walker) use(operand *payload.Use) {
	value := operand.Value()
	if transform.Param.Allows(value.Type()) {
		return
	}
	h := w.handle(value)
	if h.set.stale == nil {
		w.uses = append(w.uses, operand)
		w.noteUseOfArgument(h.set)
		return
	}
	w.report(w.staleFinding(operand, h.set.stale))
	w.misled = true
}

func (w *walker) staleFinding(operand *payload.Use, why *staleness) *payload.Diagnostic {
	loc, name := w.unit.mention(operand.Owner(), operand.Value())
	cause, consumed := w.unit.mention(why.by, why.consumed)
	var finding *payload.Diagnostic
	switch {
	case why.consumed == operand.Value():
		finding = payload.Errorf(loc, "%s is used after %s consumed it", name, why.by.Name())
	case why.isNested:
		finding = payload.Errorf(loc, "%s is used after %s consumed %s, which holds what it points to", name, why.by.Name(), consumed)
	default:
		finding = payload.Errorf(loc, "%s is used after %s consumed %s, which points to the same ops", name, why.by.Name(), consumed)
	}
	return finding.Note(cause, "%s is consumed here", consumed).
		Helpf("use a handle that the consuming step returns, or match the op again after it")
}

// need is a kind of op that a step requires.
type need struct {
	kind *transform.Kind
	by   *payload.Op
}

// require reports a handle that cannot be of the needed kind. Of an argument it cannot tell, so that passes to the callers.
func (w *walker) require(value *payload.Value, n need) {
	if w.tolerant > 0 {
		return
	}
	for _, s := range w.handle(value).sorts {
		if w.kinds.excludes(s.kind, n.kind) {
			w.report(w.kindFinding(value, s, n))
			w.misled = true
			return
		}
		if s.argument != nil && w.conditional == 0 {
			w.summary.addNeed(s.argument.Index(), n)
		}
	}
}

func (w *walker) kindFinding(value *payload.Value, has sort, n need) *payload.Diagnostic {
	loc, name := w.unit.mention(w.step, value)
	wanted := describeKind(n.kind)
	if value.Op() == w.step {
		return payload.Errorf(loc, "%s has the type %v, but points to %s", name, value.Type(), describeKind(has.kind)).
			Note(has.cause, "that kind of op comes from here").Helpf("give it the type !transform.any_op")
	}
	finding := payload.Errorf(loc, "%s takes %s, but %s points to %s", n.by.Name(), wanted, name, describeKind(has.kind)).
		Note(has.cause, "that kind of op comes from here")
	if n.by != w.step {
		finding.Note(n.by.Loc(), "the handle reaches this step")
	}
	return finding.Helpf("pass a handle to %s", wanted)
}

// checkTypeName reports the op in a result's type, if that is misspelt.
func (w *walker) checkTypeName(name string) {
	if w.Context().Def(name) != nil {
		return
	}
	dialect, _, _ := strings.Cut(name, ".")
	nearest := spell.Nearest(name, w.Context().OpNames())
	if w.Context().HasDialect(dialect) && strings.HasPrefix(nearest, dialect+".") {
		w.Misnamed(name, payload.Warningf(payload.Loc{}, "no op is named %q, so a handle of this type can hold none", name).
			Helpf("did you mean %q?", nearest))
	}
}

func (w *walker) checkOptions(step *payload.Op) {
	for _, typo := range sequences.MisspeltOptions(step) {
		w.report(payload.Warningf(w.unit.Written(step, typo.Written), "%s has no option %s, and ignores it", step.Name(), typo.Written).
			Note(step.Loc(), "its options are: %s", strings.Join(sequences.Options(step), ", ")).Helpf("did you mean %s?", typo.Meant))
	}
}
