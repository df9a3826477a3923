package vector

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// The spellings of MLIR 18 to 21.
var (
	broadcastSyntax = grammar.Syntax{Older: []grammar.Spelling{{
		Name: "vector.splat",
		Def: &payload.OpDef{
			Name:     "vector.splat",
			Operands: []payload.Slot{{Name: "input", SameAs: "result", Derive: (*payload.Type).Elem}}, Results: vectorResult,
			Format: "$input attr-dict `:` type($result)",
		},
		Upgrade: func(rw *payload.Rewriter, op *payload.Op) error {
			rw.Replace(op, Broadcast(rw.Builder, op.Operand(0), op.Result(0).Type()))
			return nil
		},
	}}}

	extractSyntax = grammar.Syntax{Older: []grammar.Spelling{{
		Name: "vector.extractelement",
		Def: &payload.OpDef{
			Name:     "vector.extractelement",
			Operands: []payload.Slot{{Name: "vector", Type: payload.AnyVector}, elementPosition},
			Results:  []payload.Slot{{Name: "result", SameAs: "vector", Derive: (*payload.Type).Elem}},
			Format:   "$vector `[` ($position^ `:` type($position))? `]` attr-dict `:` type($vector)",
			Verify:   func(op *payload.Op) error { return verifyIndexCount(op, op.Operand(0), op.Group("position")) },
		},
		Upgrade: func(rw *payload.Rewriter, op *payload.Op) error {
			rw.Replace(op, ExtractAt(rw.Builder, op.Operand(0), upgradedPosition(rw.Builder, op)...))
			return nil
		},
	}}}

	insertSyntax = grammar.Syntax{Older: []grammar.Spelling{{
		Name: "vector.insertelement",
		Def: &payload.OpDef{
			Name: "vector.insertelement",
			Operands: []payload.Slot{
				{Name: "source", SameAs: "result", Derive: (*payload.Type).Elem}, {Name: "dest", SameAs: "result"}, elementPosition,
			},
			Results: vectorResult,
			Format:  "$source `,` $dest `[` ($position^ `:` type($position))? `]` attr-dict `:` type($result)",
			Verify:  func(op *payload.Op) error { return verifyIndexCount(op, op.Operand(1), op.Group("position")) },
		},
		Upgrade: func(rw *payload.Rewriter, op *payload.Op) error {
			rw.Replace(op, InsertAt(rw.Builder, op.Operand(0), op.Operand(1), upgradedPosition(rw.Builder, op)...))
			return nil
		},
	}}}

	interleaveSyntax     = grammar.Syntax{Older: []grammar.Spelling{{Format: "$lhs `,` $rhs attr-dict `:` type($lhs)"}}}
	constantMaskSyntax   = grammar.Syntax{Finish: func(_ *grammar.Parser, d *grammar.Draft) { upgradeList(d, "mask_dim_sizes") }}
	multiReductionSyntax = grammar.Syntax{Finish: func(_ *grammar.Parser, d *grammar.Draft) { upgradeList(d, "reduction_dims") }}

	elementPosition = payload.Slot{Name: "position", Arity: payload.Optional, Type: &payload.Constraint{
		Name: "an integer or an index", Match: (*payload.Type).IsIntOrIndex,
	}}
)

// upgradedPosition is the position of an extractelement or insertelement, which could be of any integer type.
func upgradedPosition(b *payload.Builder, op *payload.Op) []payload.Mixed {
	position := op.Group("position")
	if len(position) > 0 && !position[0].Type().IsIndex() {
		position[0] = arith.Convert(b, "arith.index_cast", position[0], payload.Index)
	}
	return payload.MixedValues(position)
}

// upgradeList turns [1, 2] into array<i64: 1, 2>.
func upgradeList(d *grammar.Draft, name string) {
	if list := d.Attr(name); payload.IntList.Allows(list) {
		d.SetAttr(name, payload.I64s(payload.IntsOf(list)))
	}
}
