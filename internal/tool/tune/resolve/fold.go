package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/holes"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/payload"
)

// A tuned schedule is the original, partially evaluated. The folder walks a sequence and its copy side by side: a knob
// becomes a constant, an alternative its selected region, and a constraint the values that it gave in the observed run.
// A step whose outcome varied from one op to the next stays as it is.
//
// 	%n = transform.tune.knob<"n"> = 8 from options = [4, 8]  =>  %n = transform.param.constant 8

const paramConstant = "transform.param.constant"

// folder resolves the copy of one sequence.
type folder struct {
	*resolver
	observed *run
	// inputs has the ops that gave parameters to those that are gone.
	inputs []*payload.Op
	named  map[string]bool
}

func (r *resolver) fold(sequence, copied *payload.Op, observed *run) {
	f := folder{resolver: r, observed: observed, named: map[string]bool{}}
	f.regions(sequence, copied)
	for len(f.inputs) > 0 {
		op := f.inputs[0]
		f.inputs = f.inputs[1:]
		if op.Is(paramConstant, "transform.tinytile.machine") && !op.IsErased() && !op.IsUsed() && r.names[op.Result(0)] == "" {
			r.rw.Erase(op)
		}
	}
}

func (f *folder) regions(original, copied *payload.Op) {
	for i, region := range original.Regions() {
		for j, block := range region.Blocks() {
			f.block(block, copied.Region(i).Blocks()[j])
		}
	}
}

func (f *folder) block(original, copied *payload.Block) {
	copies := slices.Collect(copied.Ops())
	for i, step := range slices.Collect(original.Ops()) {
		f.step(step, copies[i])
	}
}

func (f *folder) step(step, copied *payload.Op) {
	switch step.Name() {
	case choice.KnobName:
		if step.HasAttr("selected") && !step.HasAttr(choice.ByLineAttr) {
			constant := f.constants(copied, 0, step.Attr("selected"))
			f.names[constant] = f.nameFor(choice.FullName(step))
			f.replace(copied, constant)
		}
	case choice.AlternativesName:
		f.alternatives(step, copied)
	case choice.ConstrainName, choice.UnpackName:
		if params, known := f.outcome(step, copied); known {
			results := make([]*payload.Value, len(params))
			for i, entries := range params {
				results[i] = f.constants(copied, i, entries...)
			}
			f.replace(copied, results...)
		}
	default:
		f.retarget(step, copied, f.observed)
		f.regions(step, copied)
		f.fillNumbers(copied)
	}
}

// outcome returns what a step always gave, or would have given had it run.
func (f *folder) outcome(step, copied *payload.Op) (params [][]payload.Attr, known bool) {
	if f.observed != nil && f.observed.outcomes[step] != nil {
		o := f.observed.outcomes[step]
		known = !o.varies && !slices.ContainsFunc(o.params, func(entries []payload.Attr) bool { return len(entries) == 0 })
		if !known && !f.warned[step] {
			f.warned[step] = true
			f.rw.Context().
				Report(payload.Warningf(step.Loc(),
					"this step stays in the tuned schedule, since it fails or its outcome varies from one op to the next"))
		}
		return o.params, known
	}
	if step.Is(choice.ConstrainName) || copied.Operand(0).DefinedBy(paramConstant) == nil {
		return nil, false
	}
	attr := copied.Operand(0).Op().Attr("value")
	if step.Is(choice.AlternativesName) {
		return [][]payload.Attr{{attr}}, true
	}
	elems, _ := choice.Elems(attr)
	for _, elem := range elems {
		params = append(params, []payload.Attr{elem})
	}
	return params, len(params) == step.NumResults()
}

func (f *folder) alternatives(step, copied *payload.Op) {
	selection := step.Attr("selected_region_attr")
	if step.NumOperands() > 0 {
		selection = nil
		if params, known := f.outcome(step, copied); known {
			selection = params[0][0]
		}
	}
	n, selected := selection.(payload.IntAttr)
	if !selected || n.Value < 0 || n.Value >= int64(len(step.Regions())) {
		f.regions(step, copied)
		return
	}
	body := copied.Region(int(n.Value)).Entry()
	f.block(step.Region(int(n.Value)).Entry(), body)
	if f.observed != nil && f.observed.cutShort[step] {
		// The schedule goes on after the region, not after the step that failed, so the region must stay one.
		f.replace(copied, f.rw.At(payload.Before(copied)).Create(choice.AlternativesName, payload.Spec{
			Results: append([]*payload.Type{}, step.ResultTypes()...),
			Regions: []*payload.Region{f.rw.TakeRegion(body.Region())},
			Attrs: []payload.NamedAttr{
				{Name: "name", Value: step.Attr("name")},
				{Name: "selected_region_attr", Value: payload.Int(payload.Index, 0)},
			},
		}).Results()...)
		return
	}
	f.replace(copied, f.rw.InlineBody(body, payload.Before(copied))...)
}

// constants returns a parameter with the given entries, to stand for a result of op.
func (f *folder) constants(op *payload.Op, result int, entries ...payload.Attr) *payload.Value {
	return choice.Constants(f.rw.At(payload.Before(op)), op.Result(result).Type(), entries...)
}

// fillNumbers writes constant parameters into a step that mlir-opt knows only with numbers.
func (f *folder) fillNumbers(step *payload.Op) {
	parameterized := payload.Impl[holes.Parameterized](step.Def())
	if parameterized == nil {
		return
	}
	constant := true
	def, spec, err := parameterized.Fill(step, func(parameter *payload.Value) []payload.Attr {
		if parameter.DefinedBy(paramConstant) == nil {
			constant = false
			return nil
		}
		return []payload.Attr{parameter.Op().Attr("value")}
	})
	if err != nil || !constant {
		return
	}
	b := f.rw.At(payload.Before(step))
	b.Loc = step.Loc()
	filled := b.CreateFrom(def, spec)
	if payload.Verify(filled) != nil { // The step fails when it runs, which the schedule may expect.
		f.rw.Erase(filled)
		return
	}
	f.replace(step, filled.Results()...)
}

func (f *folder) replace(op *payload.Op, values ...*payload.Value) {
	for _, operand := range op.Operands() {
		if !operand.IsArg() {
			f.inputs = append(f.inputs, operand.Op())
		}
	}
	f.rw.Replace(op, values...)
}

// nameFor makes of a knob's name one for its constant, which cannot be one that the printer gives.
func (f *folder) nameFor(knob string) string {
	base := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, knob)
	if base == "" || base[0] <= '9' {
		base = "_" + base
	}
	name := base + ".tuned"
	for n := 2; f.named[name]; n++ {
		name = fmt.Sprint(base, ".tuned", n)
	}
	f.named[name] = true
	return name
}
