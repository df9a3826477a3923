// Package choice is a view of the ops that leave a decision open: transform.tune.knob and transform.tune.alternatives.
package choice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// The ops that a tuned schedule no longer has.
const (
	KnobName         = "transform.tune.knob"
	AlternativesName = "transform.tune.alternatives"
	ConstrainName    = "transform.smt.constrain_params"
	UnpackName       = "transform.param.split_handle"
)

// Choice is a knob, or alternatives whose region no parameter selects.
type Choice struct {
	Op *payload.Op
	// Name is the op's own, after that of its call site and a dot, if it has one. Where several ops have it, #1, #2 and so on follow.
	Name string
}

// find lists the ops of some kinds that an entry may run: sequence by sequence, in the order of their text.
func find(entry *payload.Op, names ...string) (found []*payload.Op) {
	for _, sequence := range Reachable(entry) {
		sequence.WalkDown(func(op *payload.Op) bool {
			if op.Is(names...) {
				found = append(found, op)
			}
			return true
		})
	}
	return found
}

// All lists the choices that an entry may reach.
func All(entry *payload.Op) []Choice {
	var choices []Choice
	count := map[string]int{}
	seen := map[string]int{}
	for _, op := range find(entry, KnobName, AlternativesName) {
		if op.NumOperands() == 0 {
			choices = append(choices, Choice{op, FullName(op)})
			count[FullName(op)]++
		}
	}
	for i, c := range choices {
		seen[c.Name]++
		if count[c.Name] > 1 {
			choices[i].Name = fmt.Sprintf("%s#%d", c.Name, seen[c.Name])
		}
	}
	return choices
}

func (c Choice) selectionAttr() string {
	if c.Op.Is(KnobName) {
		return "selected"
	}
	return "selected_region_attr"
}

// Selection is the selected value or the number of the selected region; or nil.
func (c Choice) Selection() payload.Attr { return c.Op.Attr(c.selectionAttr()) }

// Select makes one of the options the selection, for every line.
func (c Choice) Select(rw *payload.Rewriter, option payload.Attr) {
	if c.Op.HasAttr(ByLineAttr) {
		rw.SetAttr(c.Op, ByLineAttr, nil)
	}
	rw.SetAttr(c.Op, c.selectionAttr(), option)
}

// Set selects, for the choices with a name, the option that text spells. It returns those choices.
// A parameter of the entry with that name becomes a constant.
func Set(rw *payload.Rewriter, entry *payload.Op, name, text string) ([]Choice, error) {
	all := All(entry)
	named := slices.DeleteFunc(slices.Clone(all), func(c Choice) bool {
		return c.Name != name && FullName(c.Op) != name && c.Op.Text("name") != name
	})
	isParameter, err := setParameter(rw, entry, name, text)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 && !isParameter {
		return nil, unknown(entry, all, name)
	}
	for _, c := range named {
		option := c.Options().Parse(text)
		if option == nil {
			refusal := payload.Errorf(c.Op.Loc(), "%s is not an option of %q, which has %v", text, c.Name, c.Options())
			if len(named) > 1 {
				refusal.Helpf("%d choices have this name; --set='%s=VALUE' selects for one of them alone", len(named), c.Name)
			}
			return nil, refusal
		}
		c.Select(rw, option)
	}
	return named, nil
}

func unknown(entry *payload.Op, all []Choice, name string) error {
	for _, op := range find(entry, AlternativesName) {
		if op.Text("name") == name {
			return payload.Errorf(op.Loc(), "a parameter selects the region of %q, so --set cannot", name).
				Note(op.Operand(0).Loc(), "the parameter comes from here")
		}
	}
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	for _, parameter := range parametersOf(entry) {
		names = append(names, ParameterName(parameter))
	}
	missing := payload.Errorf(payload.Loc{}, "the schedule has no choice named %q", name)
	switch nearest := spell.Nearest(name, names); {
	case nearest != "":
		return missing.Helpf("did you mean %s?", nearest)
	case names != nil:
		return missing.Helpf("its choices are: %s", strings.Join(names, ", "))
	}
	return missing.Helpf("transform.tune.knob and transform.tune.alternatives declare choices")
}
