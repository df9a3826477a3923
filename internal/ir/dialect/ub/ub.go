// Package ub is the dialect of undefined behaviour.
package ub

import "github.com/tinytile/tinytile/payload"

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef { return []*payload.OpDef{&poisonDef, &unreachableDef} }

// Poison makes a value that must not affect any result.
func Poison(b *payload.Builder, t *payload.Type) *payload.Value {
	return b.Create("ub.poison", payload.Spec{Results: []*payload.Type{t}}).Result(0)
}

var poisonDef = payload.OpDef{
	Name:    "ub.poison",
	Doc:     "Gives a value that must not affect any result.",
	Attrs:   []payload.AttrSlot{{Name: "value", Default: payload.DialectAttr{Name: "ub.poison"}}},
	Results: []payload.Slot{{Name: "result"}},
	Format:  "attr-dict (`<` $value^ `>`)? `:` type($result)",
	Traits:  payload.ConstantLike,
	Effects: payload.Pure,
}

var unreachableDef = payload.OpDef{
	Name:   "ub.unreachable",
	Doc:    "Ends a block that is never run.",
	Format: "attr-dict",
	Traits: payload.Terminator,
}
