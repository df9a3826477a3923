package choice

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/smt"
	"github.com/tinytile/tinytile/payload"
)

// RangeAttr names the attribute that a knob spells range<first, last> or range<first, last, step>.
const RangeAttr = "transform.tune.range"

// Options is what a choice may select. If neither field is set, they are an attribute that means nothing to us.
type Options struct {
	// List has no repeats.
	List  []payload.Attr
	Range *Range
}

// Range is Size integers, Step apart.
type Range struct {
	First, Step, Size int64
	Type              *payload.Type
}

// Last is the greatest of them.
func (r *Range) Last() int64 { return r.First + (r.Size-1)*r.Step }

// ParseRange reads the body of a RangeAttr, for a parameter of the given type.
func ParseRange(body string, param *payload.Type) (*Range, error) {
	var numbers []int64
	for text := range strings.SplitSeq(body, ",") {
		n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not an integer of 64 bits", text)
		}
		numbers = append(numbers, n)
	}
	if len(numbers) == 2 {
		numbers = append(numbers, 1)
	}
	if len(numbers) != 3 {
		return nil, fmt.Errorf("it takes the first value, the last and optionally a step")
	}
	first := numbers[0]
	last := numbers[1]
	step := numbers[2]
	t := cmp.Or(smt.ElemType(param), payload.I64)
	switch {
	case first > last:
		return nil, fmt.Errorf("it is empty, since %d is above %d", first, last)
	case step < 1:
		return nil, fmt.Errorf("its step must be positive")
	case uint64(last-first) >= 1<<62:
		return nil, fmt.Errorf("its ends must be less than 2^62 apart")
	case payload.Int(t, first).Value != first || payload.Int(t, last).Value != last:
		return nil, fmt.Errorf("its ends do not fit in %v", t)
	}
	return &Range{first, step, (last-first)/step + 1, t}, nil
}

// Elems returns the elements of an array, a dense array or a dense attribute.
func Elems(attr payload.Attr) (elems []payload.Attr, isArray bool) {
	switch array := attr.(type) {
	case *payload.ArrayAttr:
		return array.Elems(), true
	case interface {
		Len() int
		At(int) payload.Attr
	}:
		for i := range array.Len() {
			elems = append(elems, array.At(i))
		}
		return elems, true
	}
	return nil, false
}

// Options returns the options of a verified op.
func (c Choice) Options() Options {
	if c.Op.Is(AlternativesName) {
		return Options{Range: &Range{0, 1, int64(len(c.Op.Regions())), payload.Index}}
	}
	if attr, _ := c.Op.Attr("options").(payload.DialectAttr); attr.Name == RangeAttr {
		r, _ := ParseRange(attr.Body, c.Op.Result(0).Type())
		return Options{Range: r}
	}
	elems, isArray := Elems(c.Op.Attr("options"))
	if !isArray {
		return Options{}
	}
	list := []payload.Attr{}
	seen := map[payload.Attr]bool{}
	for _, elem := range elems {
		if !seen[elem] {
			list = append(list, elem)
			seen[elem] = true
		}
	}
	return Options{List: list}
}

// Contains reports whether attr may be selected.
func (o Options) Contains(attr payload.Attr) bool {
	if r := o.Range; r != nil {
		n, ok := attr.(payload.IntAttr)
		return ok && n.Type == r.Type && n.Wide == "" && n.Value >= r.First && n.Value <= r.Last() && (n.Value-r.First)%r.Step == 0
	}
	return o.List == nil || slices.Contains(o.List, attr)
}

// Label is the short spelling of an option, as Parse reads it: without types, spaces and quotes, if that tells it from the others.
func (o Options) Label(option payload.Attr) string {
	label := brief(option)
	if slices.ContainsFunc(o.List, func(other payload.Attr) bool { return other != option && brief(other) == label }) {
		return option.String()
	}
	return label
}

func brief(attr payload.Attr) string {
	switch a := attr.(type) {
	case payload.IntAttr:
		if a.Type != payload.I1 {
			return smt.Number(a).String()
		}
	case payload.FloatAttr:
		if a.Type == payload.F64 {
			return strconv.FormatFloat(a.Value(), 'g', -1, 64)
		}
		return strconv.FormatFloat(a.Value(), 'g', -1, 32)
	case payload.StringAttr:
		if a != "" && !strings.Contains(string(a), " ") && a.String() == `"`+string(a)+`"` {
			return string(a)
		}
	case *payload.ArrayAttr:
		parts := make([]string, len(a.Elems()))
		for i, elem := range a.Elems() {
			parts[i] = brief(elem)
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return attr.String()
}

// Parse returns the option that a label or an attribute's spelling stands for, or nil.
func (o Options) Parse(text string) payload.Attr {
	for _, option := range o.List {
		if brief(option) == text && o.Label(option) == text {
			return option
		}
	}
	attr, err := grammar.ParseAttr(text)
	if err != nil {
		return nil
	}
	if n, ok := attr.(payload.IntAttr); ok && o.Range != nil {
		n.Type = o.Range.Type
		attr = n
	}
	if o.Contains(attr) {
		return attr
	}
	if i := slices.IndexFunc(o.List, func(option payload.Attr) bool { return o.Label(option) == brief(attr) }); i >= 0 {
		return o.List[i]
	}
	return nil
}

func (o Options) String() string {
	switch r := o.Range; {
	case r != nil && r.Step > 1:
		return fmt.Sprintf("%d to %d in steps of %d", r.First, r.Last(), r.Step)
	case r != nil:
		return fmt.Sprintf("%d to %d", r.First, r.Last())
	case o.List == nil:
		return "any attribute"
	case len(o.List) == 0:
		return "no options"
	}
	labels := make([]string, len(o.List))
	for i, option := range o.List {
		labels[i] = o.Label(option)
	}
	return strings.Join(labels, ", ")
}
