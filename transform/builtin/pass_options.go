package builtin

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// In the options, this attribute stands for one of the parameters.
const paramOperand = "transform.param_operand"

func paramPosition(value payload.Attr) (int, bool) {
	attr, _ := value.(payload.DialectAttr)
	_, number, _ := strings.Cut(attr.Body, "=")
	number, _, _ = strings.Cut(number, ":")
	position, err := strconv.Atoi(strings.TrimSpace(number))
	return position, attr.Name == paramOperand && err == nil
}

func parsePassOptions(p *grammar.Parser, d *grammar.Draft, _ []string) {
	if !p.Accept("with") {
		return
	}
	p.Expect("options", "=")
	var value func() payload.Attr
	value = func() payload.Attr {
		switch {
		case p.At("["):
			var elems []payload.Attr
			p.List("[", func() { elems = append(elems, value()) })
			return payload.Array(elems...)
		case p.At("%"):
			position := len(d.Operands("dynamic_options"))
			d.AddOperands("dynamic_options", p.Ref())
			return payload.DialectAttr{Name: paramOperand, Body: fmt.Sprintf("index = %d : i64", position)}
		}
		return p.Attr()
	}
	var entries []payload.NamedAttr
	p.List("{", func() {
		var name string
		loc := p.Loc()
		if p.At(`"`) {
			name = string(p.AttrOf(payload.AnyString).(payload.StringAttr))
		} else {
			name = p.Keyword()
		}
		if payload.Dict(entries...).Get(name) != nil {
			p.Failf(loc, "the option %q is given twice", name)
		}
		p.Expect("=")
		entries = append(entries, payload.NamedAttr{Name: name, Value: value()})
	})
	d.SetAttr("options", payload.Dict(entries...))
}

// upgradePassOptions reads the one string in which MLIR 20 and earlier gave all options.
func upgradePassOptions(_ *grammar.Parser, d *grammar.Draft) {
	text, old := d.Attr("options").(payload.StringAttr)
	if !old {
		return
	}
	var entries []payload.NamedAttr
	for _, setting := range strings.Fields(string(text)) {
		name, value, _ := strings.Cut(setting, "=")
		entries = append(entries, payload.NamedAttr{Name: name, Value: payload.StringAttr(value)})
	}
	d.SetAttr("options", payload.Dict(entries...))
}

func passOptions(op *payload.Op) []payload.NamedAttr {
	options, _ := op.Attr("options").(*payload.DictAttr)
	return options.Entries()
}

func printPassOptions(p *grammar.Printer, op *payload.Op, _ []string) {
	var value func(payload.Attr)
	value = func(attr payload.Attr) {
		if array, ok := attr.(*payload.ArrayAttr); ok {
			p.Print("[")
			for i, elem := range array.Elems() {
				if i > 0 {
					p.Print(", ")
				}
				value(elem)
			}
			p.Print("]")
		} else if position, ok := paramPosition(attr); ok {
			p.Print(op.Operand(1 + position))
		} else {
			p.Print(attr)
		}
	}
	separator := " with options = {"
	for _, option := range passOptions(op) {
		p.Print(separator, payload.StringAttr(option.Name), " = ")
		value(option.Value)
		separator = ", "
	}
	if len(passOptions(op)) > 0 {
		p.Print("}")
	}
}

// optionLeaves flattens the arrays in an option's value.
func optionLeaves(values ...payload.Attr) []payload.Attr {
	var leaves []payload.Attr
	for _, value := range values {
		if array, ok := value.(*payload.ArrayAttr); ok {
			leaves = append(leaves, optionLeaves(array.Elems()...)...)
		} else {
			leaves = append(leaves, value)
		}
	}
	return leaves
}

func verifyPassOptions(op *payload.Op) error {
	used := map[int]bool{}
	count := op.NumOperands() - 1
	for _, option := range passOptions(op) {
		for _, leaf := range optionLeaves(option.Value) {
			if position, ok := paramPosition(leaf); ok {
				if position < 0 || position >= count || used[position] {
					return op.Errorf("the option %q takes parameter %d of %d, which is missing or already taken", option.Name, position,
						count)
				}
				used[position] = true
			}
		}
	}
	if len(used) < count {
		return op.Errorf("it has %d parameters, but its options take only %d", count, len(used))
	}
	return nil
}

// passOptionText spells the options as a command line would.
func passOptionText(s transform.State, op *payload.Op) string {
	var settings []string
	for _, option := range passOptions(op) {
		settings = append(settings, passSetting(option, func(position int) []payload.Attr { return s.Params(op.Operand(1 + position)) }))
	}
	return strings.Join(settings, " ")
}

func passSetting(option payload.NamedAttr, param func(position int) []payload.Attr) string {
	var items []string
	for _, leaf := range optionLeaves(option.Value) {
		values := []payload.Attr{leaf}
		if position, ok := paramPosition(leaf); ok {
			values = optionLeaves(param(position)...)
		}
		for _, value := range values {
			if text, ok := value.(payload.StringAttr); ok {
				items = append(items, string(text))
			} else {
				items = append(items, string(new(payload.Speller).AppendUntyped(nil, value)))
			}
		}
	}
	return option.Name + "={" + strings.Join(items, ",") + "}"
}
