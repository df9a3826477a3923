// Package sequences has what the linker, the interpreter and the tools all read of a schedule: its names, marks and options.
package sequences

import "github.com/tinytile/tinytile/payload"

// The ops that define and run a named sequence.
const (
	Name        = "transform.named_sequence"
	IncludeName = "transform.include"
)

// ModuleMark is the attribute of a module that may hold named sequences.
const ModuleMark = "transform.with_named_sequence"

// The marks on the arguments of a sequence.
const (
	ConsumedMark = "transform.consumed"
	ReadOnlyMark = "transform.readonly"
)

// IsMarked reports whether an argument of a sequence has a mark.
func IsMarked(sequence *payload.Op, argument int, mark string) bool {
	all := sequence.Elems("arg_attrs")
	if argument >= len(all) {
		return false
	}
	attrs, _ := all[argument].(*payload.DictAttr)
	return attrs.Get(mark) != nil
}

// IsPrivate reports whether only its own module can name a sequence.
func IsPrivate(sequence *payload.Op) bool { return sequence.Text("sym_visibility") == "private" }
