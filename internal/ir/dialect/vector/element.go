package vector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// PoisonIndex is the position, or the shuffle row, that gives poison.
const PoisonIndex = -1

// MostCopiedLanes bounds the constants that a fold may duplicate.
const MostCopiedLanes = 256

var (
	positionOperands = payload.Slot{Name: "dynamic_position", Type: payload.IndexOnly, Arity: payload.Variadic}
	positionAttrs    = []payload.AttrSlot{{Name: "static_position", Kind: payload.DenseI64s}}
)

var elementOps = []*payload.OpDef{
	{
		Name: ExtractName, Doc: "Takes an element or a vector of lower rank out of a vector.",
		Operands: []payload.Slot{{Name: "source", Type: payload.AnyVector}, positionOperands},
		Attrs:    positionAttrs, Results: []payload.Slot{{Name: "result"}},
		Format: "$source `` custom<DynamicIndexList>($dynamic_position, " +
			"$static_position) attr-dict `:` type($result) `from` type($source)",
		Effects: payload.Pure, Fold: foldExtract, FoldInPlace: retargetExtract,
		Verify: func(op *payload.Op) error { return verifyPosition(op, op.Operand(0).Type(), op.Result(0).Type()) },
		Impls:  []any{&extractSyntax},
	},
	{
		Name: InsertName, Doc: "Puts an element or a vector of lower rank into a copy of a vector.",
		Operands: []payload.Slot{{Name: "valueToStore"}, {Name: "dest", Type: payload.AnyVector}, positionOperands},
		Attrs:    positionAttrs, Results: []payload.Slot{{Name: "result", SameAs: "dest"}},
		Format: "$valueToStore `,` $dest custom<DynamicIndexList>($dynamic_position, " +
			"$static_position) attr-dict `:` type($valueToStore) `into` type($dest)",
		Effects: payload.Pure, Fold: foldInsert, FoldInPlace: skipOverwrittenInsert,
		Verify: func(op *payload.Op) error { return verifyPosition(op, op.Operand(1).Type(), op.Operand(0).Type()) },
		Impls:  []any{&insertSyntax},
	},
	{
		Name: FromElementsName, Doc: "Makes a vector of its elements, given in row-major order.",
		Operands: []payload.Slot{{Name: "elements", Arity: payload.Variadic, SameAs: "dest", Derive: (*payload.Type).Elem}},
		Results:  []payload.Slot{{Name: "dest", Type: fixedVector}},
		Format:   "$elements attr-dict `:` type($dest)",
		Effects:  payload.Pure, Fold: foldFromElements,
		Verify: func(op *payload.Op) error { return verifyElements(op, op.Result(0), op.Operands()) },
	},
	{
		Name: ToElementsName, Doc: "Gives the elements of a vector, in row-major order.",
		Operands: []payload.Slot{{Name: "source", Type: payload.AnyVector}},
		Results:  []payload.Slot{{Name: "elements", Arity: payload.Variadic}},
		Effects:  payload.Pure, Fold: foldToElements,
		Verify: func(op *payload.Op) error { return verifyElements(op, op.Operand(0), op.Results()) },
		Impls:  []any{&toElementsSyntax},
		Format: "$source attr-dict `:` type($source)",
	},
}

func verifyPosition(op *payload.Op, whole, part *payload.Type) error {
	if err := shaped.VerifyMixedList(op, "static_position", "dynamic_position"); err != nil {
		return err
	}
	position := op.Ints("static_position")
	if len(position) > whole.Rank() {
		return op.Errorf("the position has %d entries, but %v has rank %d", len(position), whole, whole.Rank())
	}
	for i, n := range position {
		if n != payload.Dynamic && (n < PoisonIndex || n >= whole.Dim(i)) {
			return op.Errorf("entry %d of the position is %d, but must be from 0 to %d, or -1 for poison", i, n, whole.Dim(i)-1)
		}
	}
	want := DropLeading(whole, len(position))
	oneLane := op.Is(ExtractName) && part == payload.VectorOf([]int64{1}, want.Elem()) && !want.IsVector()
	if part != want && !oneLane {
		return op.Errorf("a position of %d entries in %v holds %v, not %v", len(position), whole, want, part)
	}
	return nil
}

func verifyElements(op *payload.Op, whole *payload.Value, elements []*payload.Value) error {
	t := whole.Type()
	if int64(len(elements)) != t.NumElements() {
		return op.Errorf("%v has %d elements, not %d", t, t.NumElements(), len(elements))
	}
	for i, element := range elements {
		if element.Type() != t.Elem() {
			return op.Errorf("element %d is %v, but %v holds %v", i, element.Type(), t, t.Elem())
		}
	}
	return nil
}

func setPosition(rw *payload.Rewriter, op *payload.Op, position []payload.Mixed) {
	static, dynamic := payload.SplitMixed(position)
	rw.SetGroup(op, "dynamic_position", dynamic...)
	rw.SetAttr(op, "static_position", payload.I64s(static))
}

// foldPosition moves the constant operands that are valid positions into the attribute.
func foldPosition(rw *payload.Rewriter, op *payload.Op, whole *payload.Type) bool {
	if start, end := op.GroupRange(len(op.Def().Operands) - 1); start == end {
		return false
	}
	position := Position(op)
	changed := false
	for i, index := range position {
		if n, ok := index.Known(); ok && index.Value != nil && n >= PoisonIndex && n < whole.Dim(i) {
			position[i] = payload.Static(n)
			changed = true
		}
	}
	if changed {
		setPosition(rw, op, position)
	}
	return changed
}

func skipOverwrittenInsert(rw *payload.Rewriter, op *payload.Op) bool {
	changed := foldPosition(rw, op, op.Operand(1).Type())
	if earlier := op.Operand(1).DefinedBy(InsertName); earlier != nil &&
		earlier.Attr("static_position") == op.Attr("static_position") && slices.Equal(Position(earlier), Position(op)) {
		rw.SetOperand(op, 1, earlier.Operand(1))
		return true
	}
	return changed
}

func foldInsert(op *payload.Op, consts []payload.Attr) []payload.Folded {
	part := op.Operand(0)
	t := op.Result(0).Type()
	position, static := StaticPosition(op)
	if len(position) == 0 && part.Type() == t {
		return part.Folded()
	}
	if slices.Contains(position, PoisonIndex) {
		return foldedToPoison()
	}
	whole, ok := consts[1].(payload.DenseAttr)
	if !ok || !static || payload.TypeOfAttr(consts[0]) != part.Type() || t.IsScalable() ||
		t.NumElements() > MostCopiedLanes && op.Result(0).OnlyUse() == nil {
		return nil
	}
	inserted, isVector := consts[0].(payload.DenseAttr)
	if !isVector && !isNumber(consts[0]) {
		return nil
	}
	start := Linearize(position, t.Shape())
	return payload.FoldedTo(denseOf(t, func(lane int64) payload.Attr {
		switch {
		case lane < start || lane >= start+part.Type().NumElements():
			return whole.At(int(lane))
		case isVector:
			return inserted.At(int(lane - start))
		}
		return consts[0]
	}))
}

func isNumber(constant payload.Attr) bool {
	switch constant.(type) {
	case payload.IntAttr, payload.FloatAttr:
		return true
	}
	return false
}

func foldFromElements(op *payload.Op, consts []payload.Attr) []payload.Folded {
	t := op.Result(0).Type()
	if split := op.Operand(0).DefinedBy(ToElementsName); split != nil &&
		split.Operand(0).Type() == t && slices.Equal(split.Results(), op.Operands()) {
		return split.Operand(0).Folded()
	}
	if slices.ContainsFunc(consts, func(c payload.Attr) bool { return !isNumber(c) }) {
		return nil
	}
	return payload.FoldedTo(payload.Dense(t, consts...))
}

func foldToElements(op *payload.Op, _ []payload.Attr) []payload.Folded {
	var elements []*payload.Value
	switch source := op.Operand(0).Op(); {
	case source.Is(FromElementsName):
		elements = source.Operands()
	case source.Is(BroadcastName) && !source.Operand(0).Type().IsVector():
		elements = Repeat(source.Operand(0), op.NumResults())
	default:
		return nil
	}
	folded := make([]payload.Folded, len(elements))
	for i, element := range elements {
		folded[i].Value = element
	}
	return folded
}
