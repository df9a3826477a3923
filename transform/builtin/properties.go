package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/structured/constants"
	"github.com/tinytile/tinytile/transform/internal/structured/elementwise"
	"github.com/tinytile/tinytile/transform/internal/structured/layout"
	"github.com/tinytile/tinytile/transform/internal/vector/registers"
)

// measured is a structured op with the roles of its loops.
type measured struct {
	linalg.Structured
	roles   registers.Roles
	context *payload.Context
}

// A property is a number that a schedule can ask of a structured op.
type property struct {
	name, doc string
	of        func(measured) int64
}

func whether(holds func(measured) bool) func(measured) int64 {
	return func(m measured) int64 {
		if holds(m) {
			return 1
		}
		return 0
	}
}

var properties = []property{
	{"structured", "1", func(measured) int64 { return 1 }},
	{"outermost", "whether it stands directly in a function", whether(func(m measured) bool { return m.Parent().Is("func.func") })},
	{"element_bytes", "of its widest element", func(m measured) int64 { return widestElement(m.Structured) }},
	{"lanes", "the extent of the loop to run along a vector", func(m measured) int64 { return m.roles.Extent(m.roles.Lanes) }},
	{"parallel", "the iterations of its parallel loops", func(m measured) int64 { return m.roles.Iterations(payload.Parallel) }},
	{"reduction", "those of its reduction loops", func(m measured) int64 { return m.roles.Iterations(payload.Reduction) }},
	{"reuse", "as transform.tinytile.measure gives it", func(m measured) int64 { return m.roles.Reuse() }},
	{"contiguous", "whether every operand that moves with the lanes is contiguous along them",
		whether(func(m measured) bool { return m.roles.IsContiguous() })},
	{"product", "whether the vectors of one input, the shared one, serve all rows",
		whether(func(m measured) bool { return m.roles.Shared >= 0 })},
	{"shared_bytes", "of an element of that input", func(m measured) int64 {
		if m.roles.Shared < 0 {
			return 0
		}
		return int64(payload.ElemBytes(m.Arg(m.roles.Shared).Type()))
	}},
	{"shared_constant", "whether it is a constant, or a slice of one",
		whether(func(m measured) bool {
			return m.roles.Shared >= 0 && constants.IsTileOfConstant(m.Operand(m.roles.Shared))
		})},
	{"shared_decoded", "whether it is computed from narrower elements",
		whether(func(m measured) bool { return m.roles.Shared >= 0 && elementwise.IsDecoded(m.Operand(m.roles.Shared)) })},
	{"pairable", "whether transform.tinytile.pair_products applies",
		whether(func(m measured) bool { return layout.CanPair(m.Structured) })},
	{"byte_dot", "whether transform.tinytile.quad_products does, and the target has that instruction",
		whether(func(m measured) bool { return layout.CanQuad(m.Structured) && target.Of(m.context).HasByteDot() })},
	{"search", "whether transform.tinytile.vectorize_search does",
		whether(func(m measured) bool { return m.OnTensors() && registers.IsSearch(m.Structured) })},
	{"filters", "the output channels of a convolution that sums over input channels, or else 0", countFilters},
}

func countFilters(m measured) int64 {
	dims, ok := m.ConvolutionDims()
	if !ok || len(dims.InputChannel) == 0 || len(dims.OutputChannel) == 0 {
		return 0
	}
	return m.roles.Extent(dims.OutputChannel[len(dims.OutputChannel)-1])
}

func propertyNamed(name payload.Attr) int {
	return slices.IndexFunc(properties, func(p property) bool { return name == payload.StringAttr(p.name) })
}

func describeProperties() string {
	var entries []string
	for _, p := range properties {
		entries = append(entries, fmt.Sprintf("`%s`, %s", p.name, p.doc))
	}
	return strings.Join(entries, "; ")
}

var propertyOps = []*payload.OpDef{{
	Name: "transform.tinytile.query",
	Doc: "Gives the named properties of one structured op, as numbers: " + describeProperties() + ". All are 0 for an op of " +
		"another kind, and for a handle that has lost its op. Silenceable if the handle has several.",
	Operands: targetOperand,
	Attrs:    []payload.AttrSlot{{Name: "names", Kind: payload.AnyArray}},
	Results:  []payload.Slot{{Name: "values", Type: transform.Param, Arity: payload.Variadic}},
	Format:   "$target $names attr-dict `:` type($target) `->` type($values)",
	Verify:   verifyQuery,
	Impls:    []any{&transform.Semantics{Matcher: true, Apply: query}},
}}

func verifyQuery(op *payload.Op) error {
	if len(op.Elems("names")) != op.NumResults() {
		return op.Errorf("it names %d properties, but has %d results", len(op.Elems("names")), op.NumResults())
	}
	for _, name := range op.Elems("names") {
		if propertyNamed(name) >= 0 {
			continue
		}
		var known []string
		for _, p := range properties {
			known = append(known, p.name)
		}
		fault := op.Errorf("%v is not one of the properties: %s", name, strings.Join(known, ", "))
		written, _ := name.(payload.StringAttr)
		if nearest := spell.Nearest(string(written), known); nearest != "" {
			return fault.Helpf("did you mean %q?", nearest)
		}
		return fault
	}
	return nil
}

func query(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	if len(targets) > 1 {
		return nil, transform.Silenceable(nil, "this step takes at most one op, but the handle has %d", len(targets)).
			Helpf("go through them with transform.foreach")
	}
	numbers := make([]int64, op.NumResults())
	if len(targets) == 1 && linalg.IsStructured(targets[0]) {
		structured := linalg.Structured{Op: targets[0]}
		subject := measured{structured, registers.RolesOf(structured), s.Rewriter().Context()}
		for i, name := range op.Elems("names") {
			numbers[i] = properties[propertyNamed(name)].of(subject)
		}
	}
	return numberBindings(numbers...), nil
}
