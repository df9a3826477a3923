// Package handles keeps what each handle of a running schedule points to: ops, values or
// parameters. It follows replacements in the payload, and knows which handles are stale and why.
package handles

import "github.com/tinytile/tinytile/payload"

// Binding is the list that a handle points to. The zero value is empty, and fits any handle.
type Binding struct {
	ops    []*payload.Op
	values []*payload.Value
	params []payload.Attr
}

// Ops binds an op handle. Nil entries are dropped when it is bound.
func Ops(ops ...*payload.Op) Binding { return Binding{ops: ops} }

// Values binds a value handle.
func Values(values ...*payload.Value) Binding { return Binding{values: values} }

// Params binds a parameter.
func Params(params ...payload.Attr) Binding { return Binding{params: params} }

// Ints binds a parameter to integers of type i64.
func Ints[I int | int64](numbers ...I) Binding {
	params := make([]payload.Attr, len(numbers))
	for i, n := range numbers {
		params[i] = payload.Int(payload.I64, int64(n))
	}
	return Binding{params: params}
}

// Ops is the list of an op handle.
func (b Binding) Ops() []*payload.Op { return b.ops }

// Values is the list of a value handle.
func (b Binding) Values() []*payload.Value { return b.values }

// Params is the list of a parameter.
func (b Binding) Params() []payload.Attr { return b.params }

// Len is the length of the list.
func (b Binding) Len() int { return len(b.ops) + len(b.values) + len(b.params) }

// At is the binding of one entry alone.
func (b Binding) At(i int) Binding {
	switch {
	case len(b.ops) > 0:
		return Ops(b.ops[i])
	case len(b.values) > 0:
		return Values(b.values[i])
	}
	return Params(b.params[i])
}

// Append adds the entries of another binding of the same kind.
func (b *Binding) Append(more Binding) {
	b.ops = append(b.ops, more.ops...)
	b.values = append(b.values, more.values...)
	b.params = append(b.params, more.params...)
}

// Distinct drops each entry that repeats an earlier one.
func (b Binding) Distinct() Binding {
	return Binding{distinct(b.ops), distinct(b.values), distinct(b.params)}
}

func distinct[T comparable](list []T) []T {
	if len(list) < 2 {
		return list
	}
	var kept []T
	seen := make(map[T]bool, len(list))
	for _, entry := range list {
		if !seen[entry] {
			seen[entry] = true
			kept = append(kept, entry)
		}
	}
	return kept
}
