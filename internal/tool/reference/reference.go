// Package reference describes ops, passes and sequences from their definitions, for the terminal and for the manual.
package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// The groups of entries, other than those of the payload dialects.
const (
	transformOps = "Transform ops"
	patternSets  = "Pattern sets"
	passes       = "Passes"
	onlyRead     = "Read and printed, but not applied"
)

// An entry is all that is known of one op or pass.
type entry struct {
	name, group, doc string
	format           string
	example          *example
	use              string // Shown if there is no example.
	parts            []part
	facts            []string
}

// A part is an operand, result, attribute, region or option.
type part struct{ role, name, meaning string }

func (e *entry) summary() string {
	if end := strings.Index(e.doc, ". "); end >= 0 {
		return e.doc[:end+1]
	}
	return e.doc
}

// entries describes everything in a context: what schedules are made of, then the passes, then the payload ops.
func entries(ctx *payload.Context) []*entry {
	var all []*entry
	for _, name := range ctx.OpNames() {
		e := describeOp(ctx.Def(name))
		e.example = examplesByOp()[name]
		if e.example == nil && e.group == transformOps {
			e.use = plainUse(ctx, ctx.Def(name))
		}
		all = append(all, e)
	}
	for _, name := range ctx.PassNames() {
		all = append(all, describePass(ctx.Pass(name)))
	}
	rank := func(e *entry) int {
		return slices.Index([]string{onlyRead, passes, patternSets, transformOps}, e.group)
	}
	slices.SortStableFunc(all, func(a, b *entry) int { return rank(b) - rank(a) })
	return all
}

func describeOp(def *payload.OpDef) *entry {
	dialect, _, _ := strings.Cut(def.Name, ".")
	e := &entry{name: def.Name, group: "The " + dialect + " dialect", doc: def.Doc, format: def.Format}
	semantics := payload.Impl[transform.Semantics](def)
	switch {
	case payload.Impl[transform.PatternSet](def) != nil, IsConversionSet(def.Name):
		e.group = patternSets
	case semantics != nil && (semantics.Each != nil || semantics.Apply != nil):
		e.group = transformOps
		e.facts = effects(semantics)
	case dialect == "transform" && def.Traits&(payload.Terminator|payload.Symbol) != 0:
		e.group = transformOps
	case dialect == "transform":
		e.group = onlyRead
	}
	for _, slot := range def.Operands {
		meaning := describeSlot(slot)
		if semantics != nil && slices.Contains(semantics.Consumes, slot.Name) {
			meaning += "; consumed"
		}
		e.parts = append(e.parts, part{"operand", slot.Name, meaning})
	}
	for _, slot := range def.Attrs {
		e.parts = append(e.parts, part{"attribute", slot.Name, describeAttr(slot)})
	}
	for _, slot := range def.Regions {
		e.parts = append(e.parts, part{"region", slot.Name, [...]string{"one", "optional", "any number"}[slot.Arity]})
	}
	for _, slot := range def.Results {
		e.parts = append(e.parts, part{"result", slot.Name, describeSlot(slot)})
	}
	if len(def.Parents) > 0 {
		e.facts = append(e.facts, "Stands in "+strings.Join(def.Parents, " or ")+".")
	}
	if syntax := payload.Impl[grammar.Syntax](def); syntax != nil {
		for _, older := range syntax.Older {
			if older.Name != "" && older.Name != def.Name {
				e.facts = append(e.facts, "Also read as "+older.Name+".")
			}
		}
	}
	e.facts = slices.Compact(e.facts)
	return e
}

// IsConversionSet reports whether an op is a set of conversions or a type converter, which other ops list in their regions.
func IsConversionSet(name string) bool {
	return strings.HasPrefix(name, "transform.apply_conversion_patterns.") || strings.HasPrefix(name, "transform.type_conversion.")
}

func effects(semantics *transform.Semantics) []string {
	facts := []string{"Leaves the payload as it is."}
	if semantics.WritesPayload {
		facts[0] = "May change the payload."
	}
	if semantics.ConsumesIf != nil {
		facts = append(facts, "Whether it consumes an operand depends on how it is used.")
	}
	if semantics.Matcher {
		facts = append(facts, "May run in a matcher.")
	}
	return facts
}

func describeSlot(slot payload.Slot) string {
	meaning := "any type"
	switch {
	case slot.Type != nil:
		meaning, _, _ = strings.Cut(slot.Type.Name, ", such as")
	case slot.SameAs != "" && slot.Derive == nil:
		meaning = "the type of " + slot.SameAs
	case slot.SameAs != "":
		meaning = "a type that follows from " + slot.SameAs
	}
	return meaning + [...]string{"", "; optional", "; any number"}[slot.Arity]
}

func describeAttr(slot payload.AttrSlot) string {
	kind := cmp.Or(slot.Kind, &payload.AttrKind{Name: "any attribute"})
	meaning := kind.Name
	if kind == payload.Unit {
		return "a flag"
	}
	if cases := slices.DeleteFunc(slices.Clone(kind.Cases), func(c string) bool { return c == "" }); len(cases) > 0 {
		meaning = cmp.Or(meaning, "one of") + ": " + strings.Join(cases, ", ")
	}
	number, isNumber := slot.Default.(payload.IntAttr)
	switch {
	case isNumber && len(kind.Cases) > 0:
		meaning += "; default " + kind.Cases[number.Value]
	case slot.Default != nil && kind.Elem == nil && slot.Default.String() != "[]":
		meaning += fmt.Sprintf("; default %v", slot.Default)
	case slot.Optional || slot.Default != nil:
		meaning += "; optional"
	}
	return meaning
}

func describePass(pass *payload.Pass) *entry {
	e := &entry{name: "--" + pass.Name, group: passes, doc: pass.Doc}
	if pass.Anchor != "" {
		e.facts = []string{"Runs on each " + pass.Anchor + "."}
	}
	for _, option := range pass.Options {
		values := [...]string{"true or false", "an integer", "text", "a list of integers", "a list"}[option.Kind]
		if len(option.Choices) > 0 {
			values = "one of " + strings.Join(option.Choices, ", ")
		}
		if option.Default != "" {
			values += "; default " + option.Default
		}
		meaning := strings.TrimSuffix(option.Doc, ".") + " (" + values + ")"
		e.parts = append(e.parts, part{"option", option.Name, strings.TrimSpace(meaning)})
	}
	return e
}
