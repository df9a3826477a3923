package payload

// Effects says what an op may do besides giving results.
type Effects uint8

// The kinds of op, by effect.
const (
	// UnknownEffects may do anything.
	UnknownEffects Effects = iota
	// Pure does nothing else, and is safe to run where it would not have run.
	Pure
	// SlotEffects accesses memory as its slots say. Without memrefs in them, it is pure.
	SlotEffects
	// NestedEffects does what its slots say, and what the ops in its regions do.
	NestedEffects
)

// Access is a set of things done to memory.
type Access uint8

// The accesses.
const (
	Reads Access = 1 << iota
	Writes
	Allocates
	Frees
)

// Accesses calls visit for each memref that the op, or one nested in it, accesses.
// It reports false if there are also effects that are not known.
func (op *Op) Accesses(visit func(access Access, memref *Value)) (known bool) {
	switch op.def.Effects {
	case UnknownEffects:
		return false
	case Pure:
		return true
	}
	op.ownAccesses(visit)
	known = true
	op.allNested(func(inner *Op) bool {
		known = inner.Accesses(visit) && known
		return true
	})
	return known
}

func (op *Op) ownAccesses(visit func(access Access, memref *Value)) {
	each := func(slots []Slot, span func(int) (int, int), at func(int) *Value) {
		for i := range slots {
			if slots[i].Access == 0 {
				continue
			}
			for position, end := span(i); position < end; position++ {
				if v := at(position); v.typ.IsMemRef() {
					visit(slots[i].Access, v)
				}
			}
		}
	}
	each(op.def.Operands, op.GroupRange, op.Operand)
	each(op.def.Results, op.ResultRange, op.Result)
}

// allNested reports whether test holds for the ops whose effects count as op's own.
func (op *Op) allNested(test func(*Op) bool) bool {
	if op.def.Effects != NestedEffects {
		return true
	}
	for _, region := range op.Regions() {
		for _, block := range region.blocks {
			for inner := block.first; inner != nil; inner = inner.next {
				if !test(inner) {
					return false
				}
			}
		}
	}
	return true
}

// Access is all that the op may do to memory; everything, if that is not known.
func (op *Op) Access() Access {
	var all Access
	if !op.Accesses(func(access Access, _ *Value) { all |= access }) {
		return Reads | Writes | Allocates | Frees
	}
	return all
}

// IsSpeculatable reports whether the op touches no memory and is safe to run where it would not have run.
func (op *Op) IsSpeculatable() bool { return op.Access() == 0 && op.cannotTrap() }

func (op *Op) cannotTrap() bool {
	return (op.def.Speculatable == nil || op.def.Speculatable(op)) && op.allNested((*Op).cannotTrap)
}

// IsDead reports whether erasing the op would change nothing.
func (op *Op) IsDead() bool {
	return !op.IsUsed() && op.def.Traits&(Terminator|Symbol) == 0 && op.changesNoMemory()
}

// changesNoMemory stops at the first write, since the pattern driver asks it of a loop after each change inside.
func (op *Op) changesNoMemory() bool {
	switch op.def.Effects {
	case UnknownEffects:
		return false
	case Pure:
		return true
	}
	var own Access
	op.ownAccesses(func(access Access, _ *Value) { own |= access })
	return own&(Writes|Frees) == 0 && op.allNested((*Op).changesNoMemory)
}
