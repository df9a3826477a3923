package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var expectDef = payload.OpDef{
	Name: "transform.tinytile.expect",
	Doc: "States how many entries a handle has: `none`, `some`, `exactly N`, `at_least N` or `at_most N`. With `of`, it counts instead " +
		"the ops of those names in the handle's ops, themselves included; \"linalg.*\" stands for a dialect, but for its terminators. " +
		"Silenceable if the count is another, with the text after `else` as its help.",
	Operands: []payload.Slot{{Name: "target", Type: transform.AnyHandle}},
	Attrs: []payload.AttrSlot{
		{
			Name: "quantity",
			Kind: &payload.AttrKind{Name: "a quantity", Type: payload.I32, Cases: []string{"none", "some", "exactly", "at_least", "at_most"}},
		},
		{Name: "count", Kind: payload.NaturalInt, Optional: true},
		{Name: "ops", Kind: payload.StringList, Optional: true},
		{Name: "message", Kind: payload.AnyString, Optional: true},
	},
	Format: "$quantity ($count^)? (`of` $ops^)? `in` $target (`else` $message^)? attr-dict `:` type($target)",
	Verify: verifyExpect,
	Impls:  []any{&transform.Semantics{Matcher: true, Apply: expect}},
}

// mostOpsShown bounds the notes of a failed expectation.
const mostOpsShown = 5

func verifyExpect(op *payload.Op) error {
	quantity := op.Text("quantity")
	takesCount := quantity != "none" && quantity != "some"
	switch {
	case takesCount && !op.HasAttr("count"):
		return op.Errorf("a number must follow `%s`", quantity)
	case !takesCount && op.HasAttr("count"):
		return op.Errorf("no number can follow `%s`", quantity)
	case op.HasAttr("ops") && !transform.OpHandle.Allows(op.Operand(0).Type()):
		return op.Errorf("`of` looks for ops, so it needs %s", transform.OpHandle.Name)
	}
	return nil
}

func expect(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	found := s.Binding(op.Operand(0))
	counted := "in this handle"
	if op.HasAttr("ops") {
		found = handles.Ops(opsNamed(s, op, found.Ops())...).Distinct()
		counted = fmt.Sprintf("of %v", op.Attr("ops"))
	}
	count := int64(found.Len())
	wanted := op.Int("count")
	quantity := op.Text("quantity")
	holds := map[string]bool{
		"none": count == 0, "some": count > 0, "exactly": count == wanted, "at_least": count >= wanted, "at_most": count <= wanted,
	}
	if holds[quantity] {
		return nil, nil
	}
	if op.HasAttr("count") {
		quantity = fmt.Sprint(strings.ReplaceAll(quantity, "_", " "), " ", wanted)
	}
	unmet := payload.Errorf(payload.Loc{}, "expected %s %s, but found %d", quantity, counted, count)
	for _, one := range found.Ops()[:min(len(found.Ops()), mostOpsShown)] {
		unmet.Note(one.Loc(), "one is this %s", one.Name())
	}
	return nil, transform.Silenceable(nil, "%w", unmet).Helpf("%s", op.Text("message"))
}

// opsNamed finds in the scopes the ops that an expectation is about.
func opsNamed(s transform.State, op *payload.Op, scopes []*payload.Op) (found []*payload.Op) {
	var names, dialects []string
	for _, attr := range op.Elems("ops") {
		name := string(attr.(payload.StringAttr))
		dialect, whole := strings.CutSuffix(name, ".*")
		if !whole {
			warnIfNoOp(s, name)
			names = append(names, name)
			continue
		}
		if !s.Rewriter().Context().HasDialect(dialect) {
			s.Warn(nil, "no dialect that is built in is named %q", dialect)
		}
		dialects = append(dialects, dialect)
	}
	for _, scope := range scopes {
		scope.Walk(func(candidate *payload.Op) {
			if candidate.Is(names...) || slices.Contains(dialects, candidate.Dialect()) && !candidate.Has(payload.Terminator) {
				found = append(found, candidate)
			}
		})
	}
	return found
}
