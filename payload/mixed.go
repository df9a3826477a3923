package payload

import "strconv"

// Mixed is an index that is either a value or, where Value is nil, a constant.
type Mixed struct {
	Value *Value
	Const int64
}

// Static returns a constant index.
func Static(n int64) Mixed { return Mixed{Const: n} }

// Mixed returns v as an index. It stays a value even if it is a constant; see Mixed.Folded.
func (v *Value) Mixed() Mixed { return Mixed{Value: v} }

// Known returns the constant, looking through a value that is one.
func (m Mixed) Known() (int64, bool) {
	if m.Value == nil {
		return m.Const, true
	}
	return m.Value.ConstantInt()
}

// Is reports whether m is known to equal n.
func (m Mixed) Is(n int64) bool {
	known, ok := m.Known()
	return ok && known == n
}

// Folded turns a value that is a constant into that constant.
func (m Mixed) Folded() Mixed {
	if n, ok := m.Known(); ok {
		return Static(n)
	}
	return m
}

// Equal reports whether two indices are the same value or the same constant.
func (m Mixed) Equal(other Mixed) bool { return m.Folded() == other.Folded() }

// String is the constant, or "?".
func (m Mixed) String() string {
	if n, ok := m.Known(); ok {
		return strconv.FormatInt(n, 10)
	}
	return "?"
}

// MixedValues returns each value as an index.
func MixedValues(values []*Value) []Mixed {
	list := make([]Mixed, len(values))
	for i, v := range values {
		list[i] = v.Mixed()
	}
	return list
}

// JoinMixed fills each Dynamic entry of static with the next of the values.
func JoinMixed(static []int64, values []*Value) []Mixed {
	list := make([]Mixed, len(static))
	for i, n := range static {
		if n == Dynamic && len(values) > 0 {
			list[i].Value = values[0]
			values = values[1:]
		} else {
			list[i].Const = n
		}
	}
	return list
}

// SplitMixed is the inverse of JoinMixed.
func SplitMixed(list []Mixed) (static []int64, values []*Value) {
	static = make([]int64, len(list))
	for i, m := range list {
		static[i] = m.Const
		if m.Value != nil {
			static[i] = Dynamic
			values = append(values, m.Value)
		}
	}
	return static, values
}

// MixedList joins a list attribute with the operand group that fills its Dynamic entries.
func (op *Op) MixedList(attr, group string) []Mixed {
	static, _ := op.declaredAttr(attr).(DenseArrayAttr)
	if static.Elem != I64 {
		return JoinMixed(op.Ints(attr), op.Group(group))
	}
	list := make([]Mixed, len(static.raw)/8)
	next, end := op.GroupRange(op.def.mustFind(op.def.Operands, group))
	for i := range list {
		if n := static.int(i); n == Dynamic && next < end {
			list[i].Value = op.Operand(next)
			next++
		} else {
			list[i].Const = n
		}
	}
	return list
}
