// Package index is the dialect of arithmetic on index, whose width depends on the target.
package index

import (
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// binaryTable pairs each op with the one of arith that computes the same.
var binaryTable = []struct {
	name, like      string
	commutes, traps bool
}{
	{"add", "addi", true, false}, {"sub", "subi", false, false}, {"mul", "muli", true, false},
	{"divs", "divsi", false, true}, {"divu", "divui", false, true}, {"rems", "remsi", false, true}, {"remu", "remui", false, true},
	{"ceildivs", "ceildivsi", false, true}, {"ceildivu", "ceildivui", false, true}, {"floordivs", "floordivsi", false, true},
	{"maxs", "maxsi", true, false}, {"maxu", "maxui", true, false}, {"mins", "minsi", true, false}, {"minu", "minui", true, false},
	{"shl", "shli", false, false}, {"shrs", "shrsi", false, false}, {"shru", "shrui", false, false},
	{"and", "andi", true, false}, {"or", "ori", true, false}, {"xor", "xori", true, false},
}

var (
	twoOperands = []payload.Slot{{Name: "lhs", Type: payload.IndexOnly}, {Name: "rhs", Type: payload.IndexOnly}}
	indexResult = []payload.Slot{{Name: "result", Type: payload.IndexOnly}}
	boolResult  = []payload.Slot{{Name: "result", Type: payload.BoolOnly}}
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef {
	defs := []*payload.OpDef{
		&compareDef, &sizeofDef,
		constant("index.constant", "Gives a constant index.", payload.IndexInt, indexResult),
		constant("index.bool.constant", "Gives true or false.", payload.Boolean, boolResult),
		cast("index.casts", "Converts between index and a signed integer.", arith.ResizeSigned),
		cast("index.castu", "Converts between index and an unsigned integer.", arith.ResizeUnsigned),
	}
	for _, row := range binaryTable {
		compute := arith.IntegerFuncOf("arith." + row.like)
		def := &payload.OpDef{
			Name: "index." + row.name, Doc: "Is arith." + row.like + " for indices.", Operands: twoOperands, Results: indexResult,
			Format: "$lhs `,` $rhs attr-dict", Effects: payload.Pure, Impls: []any{compute.Lanewise()}, Materialize: materialize,
			Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded { return foldBinary(op, consts, compute) },
		}
		if arithmetic := arith.ArithmeticOf("arith." + row.like); arithmetic != nil {
			def.Impls = append(def.Impls, arithmetic)
		}
		if row.commutes {
			def.Traits = payload.Commutative
		}
		if row.traps {
			def.Impls = append(def.Impls, &trait.Divides{})
			def.Speculatable = func(*payload.Op) bool { return false }
		}
		defs = append(defs, def)
	}
	return defs
}

func materialize(b *payload.Builder, value payload.Attr, t *payload.Type) *payload.Value {
	name := "index.constant"
	if t == payload.I1 {
		name = "index.bool.constant"
	} else if _, ok := value.(payload.IntAttr); !ok || t != payload.Index {
		return nil
	}
	return b.Create(name, payload.Spec{Attrs: []payload.NamedAttr{{Name: "value", Value: value}}}).Result(0)
}

// foldBinary folds constants only where a 32-bit target would get the same result.
func foldBinary(op *payload.Op, consts []payload.Attr, compute arith.IntegerFunc) []payload.Folded {
	a, knownA := arith.SplatWord(consts[0])
	b, knownB := arith.SplatWord(consts[1])
	switch {
	case knownA && knownB:
		wide, okWide := compute(a, b, 64)
		if narrow, ok := compute(a.Wrap(32), b.Wrap(32), 32); ok && okWide && wide.Wrap(32) == narrow.Wrap(32) {
			return payload.FoldedTo(wide.Attr(payload.Index))
		}
	case knownB && b == 0 && op.Is("index.add", "index.sub"), knownB && b == 1 && op.Is("index.mul"):
		return op.Operand(0).Folded()
	case knownB && b == 0 && op.Is("index.mul"):
		return op.Operand(1).Folded()
	}
	return nil
}

func constant(name, doc string, kind *payload.AttrKind, results []payload.Slot) *payload.OpDef {
	return &payload.OpDef{
		Name: name, Doc: doc, Attrs: []payload.AttrSlot{{Name: "value", Kind: kind}}, Results: results,
		Format: "attr-dict $value", Traits: payload.ConstantLike, Effects: payload.Pure, Materialize: materialize,
		Impls: []any{&grammar.Syntax{ResultName: func(result *payload.Value) string {
			if result.Type() == payload.I1 {
				return strconv.FormatBool(result.Op().Flag("value"))
			}
			return "idx" + strconv.FormatInt(result.Op().Int("value"), 10)
		}}},
	}
}

var integer = &payload.Constraint{Name: "an integer or index", Match: (*payload.Type).IsIntOrIndex}

func cast(name, doc string, convert func(a arith.Word, from, to *payload.Type) (arith.Word, bool)) *payload.OpDef {
	return &payload.OpDef{
		Name: name, Doc: doc,
		Operands: []payload.Slot{{Name: "input", Type: integer}}, Results: []payload.Slot{{Name: "output", Type: integer}},
		Format: "$input attr-dict `:` type($input) `to` type($output)", Effects: payload.Pure, Materialize: materialize,
		Impls: []any{&arith.Lanewise{Kernel: func(op *payload.Op, _ int) arith.Kernel {
			from := op.Operand(0).Type()
			to := op.Result(0).Type()
			return func(a, _, _ arith.Word) (arith.Word, bool) { return convert(a, from, to) }
		}}},
		Verify: func(op *payload.Op) error {
			from := op.Operand(0).Type()
			to := op.Result(0).Type()
			if from.IsIndex() == to.IsIndex() {
				return op.Errorf("it cannot cast %v to %v: exactly one side must be index", from, to)
			}
			return nil
		},
		Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
			if !op.Result(0).Type().IsIndex() {
				return nil // The dialect has no other integer constants.
			}
			return arith.FoldLanes(op, consts)
		},
	}
}

var sizeofDef = payload.OpDef{
	Name: "index.sizeof", Doc: "Gives the number of bits in an index.", Results: indexResult, Format: "attr-dict", Effects: payload.Pure,
	Impls: []any{&arith.Lanewise{Kernel: func(*payload.Op, int) arith.Kernel {
		return func(_, _, _ arith.Word) (arith.Word, bool) { return 64, true }
	}}},
}

const predicatePrefix = "cmp_predicate "

// Predicate is that of an index.cmp, such as "slt".
func Predicate(op *payload.Op) string { return strings.TrimPrefix(op.Text("pred"), predicatePrefix) }

var compareDef = payload.OpDef{
	Name: "index.cmp", Doc: "Compares indices.", Operands: twoOperands, Results: boolResult,
	Attrs: []payload.AttrSlot{{Name: "pred",
		Kind: &payload.AttrKind{Name: "an #index<cmp_predicate ...>", Dialect: "index", Match: func(attr payload.Attr) bool {
			keyword, ok := strings.CutPrefix(attr.(payload.DialectAttr).Body, predicatePrefix)
			return ok && arith.IntPredicate.Allows(arith.IntPredicate.Case(keyword))
		}}}},
	Format: "custom<Predicate>($pred) `(` $lhs `,` $rhs `)` attr-dict", Effects: payload.Pure, Materialize: materialize,
	Impls: []any{
		&arith.Lanewise{Kernel: func(op *payload.Op, _ int) arith.Kernel { return arith.CompareInts(Predicate(op)) }},
		&grammar.Syntax{Directives: []grammar.Directive{{
			Name: "Predicate",
			Parse: func(p *grammar.Parser, d *grammar.Draft, _ []string) {
				d.SetAttr("pred",
					payload.DialectAttr{Name: "index", Body: predicatePrefix + arith.IntPredicate.Keyword(p.AttrOf(arith.IntPredicate))})
			},
			Print: func(p *grammar.Printer, op *payload.Op, _ []string) { p.Print(Predicate(op)) },
		}}},
	},
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		a, knownA := arith.SplatWord(consts[0])
		b, knownB := arith.SplatWord(consts[1])
		if (!knownA || !knownB) && op.Operand(0) != op.Operand(1) {
			return nil
		}
		compare := arith.CompareInts(Predicate(op))
		wide, _ := compare(a, b, 0)
		if narrow, _ := compare(a.Wrap(32), b.Wrap(32), 0); wide != narrow {
			return nil
		}
		return payload.FoldedTo(wide.Attr(payload.I1))
	},
}
