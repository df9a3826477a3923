package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// run is what a plan's run showed. It holds text and locations, and none of the IR.
type run struct {
	plan      plan
	loadError *payload.Diagnostic
	reports   []report
	sightings map[sightingKey]*sighting
	// touched has, for each step that ran, where the payload ops that it took or changed come from.
	touched map[place][]payload.Loc
}

func newRun(p plan) *run {
	return &run{plan: p, sightings: map[sightingKey]*sighting{}, touched: map[place][]payload.Loc{}}
}

// report is a diagnostic of a run.
type report struct {
	*payload.Diagnostic
	// path is the step that it arose in, and those that ran that.
	path []payload.Loc
}

// place is a location that is the same in every reading of a file.
type place struct {
	file   string
	offset int
}

func placeOf(loc payload.Loc) place {
	if loc.Source() == nil {
		return place{}
	}
	return place{loc.Source().Name(), loc.Offset()}
}

// sightingKey is a handle at a step that uses it, or with no step, where it is defined.
type sightingKey struct {
	definition, step place
	index            int
}

func keyOf(handle *payload.Value, step *payload.Op) sightingKey {
	key := sightingKey{definition: placeOf(handle.Loc()), index: handle.Index()}
	if step != nil {
		key.step = placeOf(step.Loc())
	}
	return key
}

// sighting is what a handle held each time that a run came by.
type sighting struct {
	times int
	// distinct has the first few contents that differ.
	distinct []content
}

type content struct {
	// brief fits in a line, and listing has a line for each of the first entries.
	brief, listing string
	// consumedBy is the step that made the handle stale, if one did.
	consumedBy payload.Loc
}

// The bounds on what is kept of a run.
const (
	mostContents = 3
	mostLooks    = 16
	mostListed   = 8
	mostTouched  = 100
)

func (r *run) sight(table *handles.Table, step *payload.Op, values ...*payload.Value) {
	for _, handle := range values {
		key := keyOf(handle, step)
		seen := r.sightings[key]
		if seen == nil {
			seen = &sighting{}
			r.sightings[key] = seen
		}
		seen.times++
		if len(seen.distinct) == mostContents || seen.times > mostLooks {
			continue
		}
		var now content
		if why := table.Stale(handle); why != nil {
			now.consumedBy = why.By.Owner().Loc()
		} else {
			now = describe(table.Get(handle))
		}
		if !slices.Contains(seen.distinct, now) {
			seen.distinct = append(seen.distinct, now)
		}
	}
}

func (r *run) touch(step *interp.Step, op *payload.Op) {
	if step == nil {
		return
	}
	at := placeOf(step.Op.Loc())
	if old := r.touched[at]; len(old) < mostTouched && op.Loc().Source() != nil && !slices.Contains(old, op.Loc()) {
		r.touched[at] = append(old, op.Loc())
	}
}

func isStep(op *payload.Op) bool { return payload.Impl[transform.Semantics](op.Def()) != nil }

func describe(bound handles.Binding) content {
	if bound.Len() == 0 {
		return content{brief: "empty"}
	}
	var briefs, lines []string
	for _, op := range bound.Ops() {
		briefs = append(briefs, briefOp(op))
		if len(lines) < mostListed {
			lines = append(lines, detailedOp(op))
		}
	}
	for _, value := range bound.Values() {
		briefs = append(briefs, value.Type().String())
		if len(lines) < mostListed {
			lines = append(lines, detailedValue(value))
		}
	}
	for _, param := range bound.Params()[:min(len(bound.Params()), mostListed)] {
		briefs = append(briefs, string(new(payload.Speller).AppendUntyped(nil, param)))
		lines = append(lines, param.String())
	}
	if more := bound.Len() - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("// and %d more", more))
	}
	if len(bound.Params()) == 0 {
		briefs = counted(briefs)
	} else if len(briefs) < bound.Len() {
		briefs = append(briefs, "...")
	}
	return content{brief: strings.Join(briefs, ", "), listing: strings.Join(lines, "\n")}
}

// counted turns a, a, b into "2 x a", "b".
func counted(items []string) (groups []string) {
	const mostGroups = 2
	counts := map[string]int{}
	for _, item := range items {
		counts[item]++
		if counts[item] == 1 {
			groups = append(groups, item)
		}
	}
	groups = groups[:min(len(groups), mostGroups)]
	left := len(items)
	for i, item := range groups {
		left -= counts[item]
		if counts[item] > 1 {
			groups[i] = fmt.Sprintf("%d x %s", counts[item], item)
		}
	}
	if left > 0 {
		groups = append(groups, fmt.Sprintf("%d more", left))
	}
	return groups
}

// briefOp is an op's name with its symbol, or with the shape that it writes.
func briefOp(op *payload.Op) string {
	var main *payload.Type
	switch {
	case op.SymbolName() != "":
		return op.Name() + " @" + op.SymbolName()
	case op.NumResults() > 0:
		main = op.Result(0).Type()
	case op.NumOperands() > 0:
		main = op.Operand(op.NumOperands() - 1).Type()
	}
	if !main.IsRanked() || main.Rank() == 0 {
		return op.Name()
	}
	sizes := make([]string, main.Rank())
	for i := range sizes {
		sizes[i] = "?"
		if main.Dim(i) != payload.Dynamic {
			sizes[i] = fmt.Sprint(main.Dim(i))
		}
	}
	return op.Name() + " " + strings.Join(sizes, "x")
}

func detailedOp(op *payload.Op) string {
	text := op.Name()
	if op.SymbolName() != "" {
		text += " @" + op.SymbolName()
	}
	if op.NumOperands()+op.NumResults() > 0 {
		text += " : " + payload.FunctionOf(payload.TypesOf(op.Operands()), op.ResultTypes()).String()
	}
	if op.Loc().Source() != nil {
		text += fmt.Sprintf("  // line %d", op.Loc().Line())
	}
	return text
}

func detailedValue(value *payload.Value) string {
	role := "result"
	if value.IsArg() {
		role = "argument"
	}
	return fmt.Sprintf("%v  // %s %d of %s", value.Type(), role, value.Index(), value.Owner().Name())
}

// sightingIn finds a handle in the first run that saw it.
func sightingIn(runs []*run, key sightingKey) (*sighting, *run) {
	for _, r := range runs {
		if seen := r.sightings[key]; seen != nil {
			return seen, r
		}
	}
	return nil, nil
}
