package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// update is a look at how a statement's one write is computed from the element's old value.
type update struct {
	*nest
	statement *statement
	// combiner is the op that folds terms into the element, once one was met.
	combiner string
	tainted  map[*payload.Value]bool
}

// isReduction reports whether a statement folds terms into an element in a way that allows any order.
func (n *nest) isReduction(s *statement) bool {
	u := update{nest: n, statement: s, tainted: map[*payload.Value]bool{}}
	return u.folds(s.writes[0].value)
}

func (u *update) isOld(v *payload.Value) bool {
	return u.reads[v] != nil && u.statement.overwritten(u.reads[v]) == 0
}

func (u *update) usesOld(v *payload.Value) bool {
	uses, known := u.tainted[v]
	if !known {
		uses = u.isOld(v) || u.varies(v) && slices.ContainsFunc(u.sources(v), u.usesOld)
		u.tainted[v] = uses
	}
	return uses
}

// folds reports whether v is the old value, combined with any number of terms by one kind of op.
func (u *update) folds(v *payload.Value) bool {
	if u.isOld(v) {
		return true
	}
	op := v.Op()
	if op == nil || !u.usesOld(v) || u.reads[v] != nil {
		return false
	}
	operands := op.Operands()
	old := slices.IndexFunc(operands, u.usesOld)
	if op.Is("arith.select") {
		if old == 0 {
			return u.picksExtremum(op) && v == u.statement.writes[0].value
		}
		return u.folds(operands[1]) && u.folds(operands[2])
	}
	if old < 0 || slices.ContainsFunc(operands[old+1:], u.usesOld) {
		return false
	}
	name := trait.CombinerName(op.Use(old))
	if op.Is("complex.add") { // No vector or atomic kind stands for it, so it is no combiner.
		name = op.Name()
	}
	if u.combiner == "" {
		u.combiner = name
	}
	return name != "" && name == u.combiner && u.folds(operands[old])
}

// picksExtremum matches the minimum or maximum as C spells it: x > old ? x : old.
func (u *update) picksExtremum(choice *payload.Op) bool {
	test := choice.Operand(0).DefinedBy("arith.cmpf", "arith.cmpi")
	if test == nil || !slices.Contains([]string{"lt", "le", "gt", "ge"}, test.Text("predicate")[1:]) {
		return false
	}
	term := func(x, y *payload.Value) *payload.Value {
		if u.isOld(y) {
			x, y = y, x
		}
		if !u.isOld(x) || u.usesOld(y) {
			return nil
		}
		return y
	}
	compared := term(test.Operand(0), test.Operand(1))
	picked := term(choice.Operand(1), choice.Operand(2))
	x := u.reads[compared]
	y := u.reads[picked]
	return compared != nil && compared == picked || x != nil && y != nil && x.equal(y.place)
}
