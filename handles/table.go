package handles

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Table holds the bindings of a running schedule. A handle is a value of the schedule's IR.
// The zero value is empty and ready to use.
type Table struct {
	entries map[*payload.Value]*entry
	ops     holders[payload.Op]
	values  holders[payload.Value]
}

type entry struct {
	handle  *payload.Value
	binding Binding // Holds nil where an op or value was erased.
	stale   *Staleness
	watcher func(position int, now *payload.Op)
}

// holder is one place in one binding.
type holder struct {
	entry    *entry
	position int
}

// holders is the reverse map from the payload, which makes every operation on the table
// cost only as much as the payload that it touches.
type holders[T any] map[*T][]holder

func (h holders[T]) add(e *entry, list []*T) {
	for position, target := range list {
		h[target] = append(h[target], holder{e, position})
	}
}

func (h holders[T]) remove(e *entry, list []*T) {
	for position, target := range list {
		held := h[target]
		for i := len(held) - 1; i >= 0; i-- { // Handles are mostly released newest first.
			if held[i] == (holder{e, position}) {
				held = slices.Delete(held, i, i+1)
				break
			}
		}
		h[target] = held
		if len(held) == 0 {
			delete(h, target)
		}
	}
}

// redirect makes every holder of from hold to, which may be nil.
func (h holders[T]) redirect(from, to *T, list func(Binding) []*T) {
	held, ok := h[from]
	if !ok {
		return
	}
	delete(h, from)
	for _, place := range held {
		list(place.entry.binding)[place.position] = to
		if place.entry.watcher != nil {
			now, _ := any(to).(*payload.Op)
			place.entry.watcher(place.position, now)
		}
	}
	if to != nil {
		h[to] = append(h[to], held...)
	}
}

func present[T any](list []*T) []*T {
	return slices.DeleteFunc(slices.Clone(list), func(target *T) bool { return target == nil })
}

// Bind points a handle at a list, in place of any earlier one.
func (t *Table) Bind(handle *payload.Value, b Binding) {
	if t.entries == nil {
		t.entries = map[*payload.Value]*entry{}
		t.ops = holders[payload.Op]{}
		t.values = holders[payload.Value]{}
	}
	t.Release(handle)
	ops := slices.DeleteFunc(present(b.ops), (*payload.Op).IsErased)
	e := &entry{handle: handle, binding: Binding{ops, present(b.values), slices.Clip(b.params)}}
	t.entries[handle] = e
	t.ops.add(e, e.binding.ops)
	t.values.add(e, e.binding.values)
}

// Release forgets a handle that has gone out of scope.
func (t *Table) Release(handle *payload.Value) {
	if e := t.entries[handle]; e != nil {
		t.ops.remove(e, e.binding.ops)
		t.values.remove(e, e.binding.values)
		delete(t.entries, handle)
	}
}

// Get returns what a handle points to now. Later changes to the payload do not show in the result.
func (t *Table) Get(handle *payload.Value) Binding {
	e := t.entries[handle]
	if e == nil {
		return Binding{}
	}
	return Binding{present(e.binding.ops), present(e.binding.values), e.binding.params}
}

// Watch has changed called whenever a handle changes, until it is released or bound again. The position is one in the list
// that it was bound to, or -1 if it has gone stale. now is the op that stands there, or nil for a dropped op and for a value.
func (t *Table) Watch(handle *payload.Value, changed func(position int, now *payload.Op)) {
	if e := t.entries[handle]; e != nil {
		e.watcher = changed
	}
}

// To lists the handles that point to an op and are not stale.
func (t *Table) To(op *payload.Op) []*payload.Value {
	var found []*payload.Value
	for _, place := range t.ops[op] {
		if place.entry.stale == nil {
			found = append(found, place.entry.handle)
		}
	}
	return found
}

// Follow makes the handles to an op point to another. With nil, they drop it.
func (t *Table) Follow(op, replacement *payload.Op) { t.ops.redirect(op, replacement, Binding.Ops) }

// Staleness says why a handle may no longer be used.
type Staleness struct {
	// By is the operand of the step that consumed a handle.
	By *payload.Use
	// Consumed is the payload op that the consumed handle pointed to; nil if it was this very handle.
	Consumed *payload.Op
	// Through is the op, Consumed itself or one in it, that the stale handle points to or has a value of.
	Through *payload.Op
}

// Stale returns why a handle is stale, or nil if it may be used.
func (t *Table) Stale(handle *payload.Value) *Staleness {
	if e := t.entries[handle]; e != nil {
		return e.stale
	}
	return nil
}

// Consume makes an operand's handle stale, and with it every handle to the same ops,
// to ops nested in them, and to their values.
func (t *Table) Consume(operand *payload.Use) {
	e := t.entries[operand.Value()]
	if e == nil {
		return
	}
	e.spoil(Staleness{By: operand})
	for _, op := range present(e.binding.ops) {
		t.invalidate(operand, op)
	}
	for _, v := range present(e.binding.values) {
		spoil(t.values[v], Staleness{operand, v.Owner(), v.Owner()})
		if !v.IsArg() {
			t.invalidate(operand, v.Op())
			continue
		}
		for op := range v.Block().Ops() {
			t.invalidate(operand, op)
		}
	}
}

func (t *Table) invalidate(by *payload.Use, consumed *payload.Op) {
	consumed.Walk(func(op *payload.Op) {
		why := Staleness{by, consumed, op}
		spoil(t.ops[op], why)
		t.eachValue(op, func(v *payload.Value) { spoil(t.values[v], why) })
	})
}

// eachValue visits the results of op and the arguments of its blocks, if any value has a handle.
func (t *Table) eachValue(op *payload.Op, visit func(*payload.Value)) {
	if len(t.values) == 0 {
		return
	}
	for i := range op.NumResults() {
		visit(op.Result(i))
	}
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			for i := range block.NumArgs() {
				visit(block.Arg(i))
			}
		}
	}
}

func spoil(held []holder, why Staleness) {
	for _, place := range held {
		place.entry.spoil(why)
	}
}

func (e *entry) spoil(why Staleness) {
	if e.stale != nil {
		return
	}
	stale := why
	e.stale = &stale
	if e.watcher != nil {
		e.watcher(-1, nil)
	}
}
