package payload

import "iter"

// Value is an op's result or a block's argument.
type Value struct {
	typ      *Type
	firstUse *Use
	op       *Op    // Set for a result.
	block    *Block // Set for an argument.
	index    int32
}

// Use is an operand of an op. It is linked into its value's list, so it is never copied.
type Use struct {
	value *Value
	owner *Op
	next  *Use
	back  **Use
	index int32
}

// Type is the value's type.
func (v *Value) Type() *Type { return v.typ }

// Op is the op whose result v is; nil for a block argument, and for a nil v.
func (v *Value) Op() *Op {
	if v == nil {
		return nil
	}
	return v.op
}

// DefinedBy returns v's op if it has one of the names, and otherwise nil.
func (v *Value) DefinedBy(names ...string) *Op {
	if op := v.Op(); op.Is(names...) {
		return op
	}
	return nil
}

// IsArg reports whether v is a block argument.
func (v *Value) IsArg() bool { return v.op == nil }

// Index is v's position among its op's results or its block's arguments.
func (v *Value) Index() int { return int(v.index) }

// Block is the block in which v is defined.
func (v *Value) Block() *Block {
	if v.op != nil {
		return v.op.block
	}
	return v.block
}

// Owner is the op that has v as a result, or as an argument of one of its blocks.
func (v *Value) Owner() *Op {
	if v.op != nil {
		return v.op
	}
	return v.block.Parent()
}

// Loc is where v is defined.
func (v *Value) Loc() Loc {
	if v.op != nil {
		return v.op.loc
	}
	var loc Loc
	if v.block.argLocs != nil {
		loc = v.block.argLocs[v.index]
	}
	if loc.source != nil || v.Owner() == nil {
		return loc
	}
	return v.Owner().loc
}

// IsInside reports whether v is defined in a region of op, at any depth.
func (v *Value) IsInside(op *Op) bool { return op.Contains(v.Block().Parent()) }

// IsUsed reports whether v has a use.
func (v *Value) IsUsed() bool { return v.firstUse != nil }

// OnlyUse returns v's use if there is exactly one, and otherwise nil.
func (v *Value) OnlyUse() *Use {
	if v.firstUse == nil || v.firstUse.next != nil {
		return nil
	}
	return v.firstUse
}

// Uses yields the uses, the latest first. The loop may redirect the current use, and no other.
func (v *Value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for use := v.firstUse; use != nil; {
			next := use.next
			if !yield(use) {
				return
			}
			use = next
		}
	}
}

// Users returns, in a new slice, the op of each use, the latest first.
func (v *Value) Users() []*Op {
	var users []*Op
	for use := v.firstUse; use != nil; use = use.next {
		users = append(users, use.owner)
	}
	return users
}

// Constant is the attribute that v is known to equal, or nil.
func (v *Value) Constant() Attr {
	if op := v.Op(); op != nil && op.Has(ConstantLike) {
		return op.Attr(op.def.Attrs[0].Name)
	}
	return nil
}

// ConstantInt returns the value of an integer or index constant.
func (v *Value) ConstantInt() (int64, bool) {
	n, ok := v.Constant().(IntAttr)
	return n.Value, ok && n.Wide == ""
}

// Value is the value that is used.
func (u *Use) Value() *Value { return u.value }

// Owner is the op that uses it.
func (u *Use) Owner() *Op { return u.owner }

// Index is the operand's position in its op.
func (u *Use) Index() int { return int(u.index) }

// set moves the use to the head of v's list, as MLIR does: the order of users shows in output.
func (u *Use) set(v *Value) {
	if u.back != nil {
		*u.back = u.next
		if u.next != nil {
			u.next.back = u.back
		}
	}
	u.value = v
	u.next = nil
	u.back = nil
	if v == nil {
		return
	}
	u.next = v.firstUse
	u.back = &v.firstUse
	if u.next != nil {
		u.next.back = &u.next
	}
	v.firstUse = u
}

// unlink leaves the value readable, so that an erased op can still be described.
func (u *Use) unlink() {
	v := u.value
	u.set(nil)
	u.value = v
}
