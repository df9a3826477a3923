package interp

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// bind points a handle at a list, if the handle's type allows it. If not, that is a definite failure.
func (m *machine) bind(handle *payload.Value, b handles.Binding) error {
	err := checkType(handle.Type(), b)
	if err != nil {
		b = handles.Binding{}
	}
	m.table.Bind(handle, b)
	return err
}

// answersTo reports whether an op has a name, or had it in an earlier release of MLIR.
func answersTo(op *payload.Op, name string) bool {
	if op.Name() == name {
		return true
	}
	wasNamed := linalg.FormerName(name)
	return wasNamed != nil && wasNamed(op)
}

func checkType(t *payload.Type, b handles.Binding) error {
	name, body := t.Dialect()
	if len(b.Ops()) > 0 && !transform.OpHandle.Allows(t) || len(b.Values()) > 0 && !transform.ValueHandle.Allows(t) ||
		len(b.Params()) > 0 && !transform.Param.Allows(t) {
		return fmt.Errorf("a handle of type %v is given another kind of payload", t)
	}
	for _, op := range b.Ops() {
		if name == "transform.op" && op != nil && !answersTo(op, strings.Trim(body, `" `)) {
			return transform.Definite(op, "a handle of type %v cannot point to %s", t, op.Name())
		}
	}
	for _, param := range b.Params() {
		fits := true
		switch name {
		case "transform.param":
			n, isInt := param.(payload.IntAttr)
			fits = isInt && n.Type.String() == strings.TrimSpace(body)
		case "transform.type":
			fits = payload.AnyType.Allows(param)
		case "transform.affine_map":
			fits = payload.AnyMap.Allows(param)
		}
		if !fits {
			return fmt.Errorf("a parameter of type %v cannot hold %v", t, param)
		}
	}
	return nil
}

// consumeOperands refuses stale operands, and makes stale what the op consumes, whether or not it then succeeds.
func (m *machine) consumeOperands(op *payload.Op, semantics *transform.Semantics) error {
	for i := range op.NumOperands() {
		if why := m.table.Stale(op.Operand(i)); why != nil {
			return staleHandle(op.Operand(i), why)
		}
	}
	for i := range op.NumOperands() {
		if !transform.Consumes(op, i, &m.symbols) {
			continue
		}
		m.table.Consume(op.Use(i))
		consumed := m.table.Get(op.Operand(i))
		if !semantics.AllowsRepeats && len(consumed.Params()) == 0 && consumed.Distinct().Len() < consumed.Len() {
			return transform.Silenceable(nil, "%s is consumed, but points to the same payload twice", handleName(op.Operand(i))).
				Helpf("pass it through transform.merge_handles deduplicate")
		}
		if semantics.Each != nil && i == 0 {
			if err := checkNesting(consumed.Ops()); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkNesting refuses a list in which an op comes after one that holds it, and so may be gone by its turn.
func checkNesting(targets []*payload.Op) error {
	if len(targets) < 2 {
		return nil
	}
	earlier := make(map[*payload.Op]bool, len(targets))
	for _, target := range targets {
		for outer := target.Parent(); outer != nil; outer = outer.Parent() {
			if earlier[outer] {
				return transform.Definite(target, "the handle lists this op after the %s on line %d that holds it, and rewriting that one may erase it",
					outer.Name(), outer.Loc().Line()).Helpf("list inner ops first, as transform.structured.match does")
			}
		}
		earlier[target] = true
	}
	return nil
}

// noteLost fails the current step if it replaces, by an op of another kind, one that a handle still needs.
func (m *machine) noteLost(op *payload.Op, replacements []*payload.Value) {
	if m.step == nil || m.lost != nil || m.step.Op.HasAttr("transform.silence_tracking_failures") {
		return
	}
	if semantics := payload.Impl[transform.Semantics](m.step.Op.Def()); semantics == nil || semantics.DropsLostOps {
		return
	}
	for _, handle := range m.table.To(op) {
		user := m.laterUser(handle)
		if user == nil {
			continue
		}
		replacement := "nothing"
		if len(replacements) > 0 && replacements[0] != nil {
			replacement = "a block argument"
			if !replacements[0].IsArg() {
				replacement = replacements[0].Op().Name()
			}
		}
		lost := payload.Errorf(payload.Loc{}, "this step replaced %s by %s, so %s cannot follow it", op.Name(), replacement, handleName(handle)).
			Note(user.Loc(), "the handle is still used here")
		m.lost = transform.Silenceable(op, "%w", lost).Helpf("match the op again after this step")
		return
	}
}

// laterUser returns a step that uses the handle and has yet to run, or nil.
func (m *machine) laterUser(handle *payload.Value) *payload.Op {
	current := m.running[handle.Block()]
	for use := range handle.Uses() {
		user := use.Owner()
		if at := handle.Block().AncestorOf(user); current != nil && user != current && !at.Before(current) {
			return user
		}
	}
	return nil
}
