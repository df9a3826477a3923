package payload

import (
	"strconv"
	"strings"
)

// Pass is a named rewrite of a whole op, for `opt` and transform.apply_registered_pass.
type Pass struct {
	Name string
	// Doc says what the pass does, for the reference. Its first sentence is the summary.
	Doc string
	// Anchor is the op that the pass runs on, such as "func.func"; empty means any.
	Anchor  string
	Options []PassOption
	Run     func(rw *Rewriter, op *Op, options PassOptions) error
}

// OptionKind says which values a pass option takes.
type OptionKind uint8

// The kinds of option. A list is separated by commas.
const (
	BoolOption OptionKind = iota
	IntOption
	TextOption
	IntListOption
	TextListOption
)

// PassOption declares an option. Values are checked against it before the pass runs.
type PassOption struct {
	Name    string
	Kind    OptionKind
	Default string
	// Choices, if set, lists the values that are allowed.
	Choices []string
	Doc     string
}

// PassOptions holds the checked value of each option, defaults included.
type PassOptions map[string]string

// Bool returns a BoolOption.
func (o PassOptions) Bool(name string) bool { return o[name] == "true" }

// Int returns an IntOption.
func (o PassOptions) Int(name string) int64 {
	n, _ := strconv.ParseInt(o[name], 10, 64)
	return n
}

// List returns a TextListOption.
func (o PassOptions) List(name string) []string {
	return strings.FieldsFunc(o[name], func(r rune) bool { return r == ',' })
}

// Ints returns an IntListOption.
func (o PassOptions) Ints(name string) []int64 {
	var list []int64
	for _, text := range o.List(name) {
		n, _ := strconv.ParseInt(text, 10, 64)
		list = append(list, n)
	}
	return list
}
