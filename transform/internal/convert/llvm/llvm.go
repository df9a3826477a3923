// Package llvm converts the ops on scalars, vectors and buffers, and functions and their control flow, to the LLVM dialect.
//
// What other code can see is upstream's: the descriptor of a memref, how a function takes and returns one, the C wrappers,
// and the names of the runtime's functions. The instructions in between are not. A rule may also build ops of arith, vector
// and scf, which are converted in turn, whichever dialects were asked for. rules.go has the one table from op to rule.
package llvm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/rewrite/conversion"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
)

// Options are those of all the conversions.
type Options struct {
	// Dialects lists those whose ops are converted. Those of scf become branches of cf.
	Dialects []string
	// RetypeSCF keeps the ops of scf, and converts the values that they carry.
	RetypeSCF bool
	// Target says which ops stay, and which must not.
	Target conversion.Target
	// Replacing, if set, is told what takes the place of each op.
	Replacing func(op, with *payload.Op)

	// IndexWidth is the bits of an index. With 0, it is what the module's data layout says, or else 64.
	IndexWidth int
	// BarePointers passes a memref of static layout to and from a function as one pointer.
	BarePointers bool
	// AlignedAlloc allocates with aligned_alloc, and GenericAlloc with the runtime's _mlir_memref_to_llvm_ functions.
	AlignedAlloc, GenericAlloc bool
	// ExactNearZero keeps the precision of math.log1p, by leaving it, and of math.expm1.
	ExactNearZero bool

	// Reassociate lets LLVM reorder the sum or product of a vector's lanes.
	Reassociate bool
	// WideMasks compares lane numbers as indices, and not in 32 bits.
	WideMasks bool
	// VectorAlignment promises that each vector in memory is aligned to its size.
	VectorAlignment bool
	// Contraction says how vector.contract is taken apart, and Transpose, if it is set, how vector.transpose is.
	Contraction lowervector.ContractionStrategy
	Transpose   lowervector.TransposeStrategy
	// Simplify first folds the whole payload, and takes the larger vector ops apart while their operands can still be seen.
	Simplify bool
}

type value = *payload.Value

// converter is what the rules share during one conversion.
type converter struct {
	*conversion.Driver
	Options
	b     llvm.Builder
	index *payload.Type
	// rules holds, for each kind of op that was met, the rule of its row in the table, or nil.
	rules   map[*payload.OpDef]conversion.Rule
	symbols symbols
	// branching holds, for each region that was asked about, why its branches cannot be converted, or nil.
	branching map[*payload.Region]error
}

func newConverter(rw *payload.Rewriter, root *payload.Op, options Options) *converter {
	c := &converter{Options: options, rules: map[*payload.OpDef]conversion.Rule{}, branching: map[*payload.Region]error{}}
	c.Contraction = cmp.Or(c.Contraction, lowervector.ToOuterProducts)
	c.index = indexType(root, options.IndexWidth)
	c.Driver = conversion.NewDriver(rw, &conversion.TypeConverter{Rule: c.convertType})
	c.Driver.Replacing = options.Replacing
	c.b = llvm.Builder{Builder: rw.Builder}
	return c
}

// Convert converts the ops inside root. It leaves those that it cannot convert.
func Convert(rw *payload.Rewriter, root *payload.Op, options Options) error {
	c := newConverter(rw, root, options)
	if options.Simplify {
		if err := c.simplify(root); err != nil {
			return err
		}
	}
	var ops []*payload.Op
	root.WalkDown(func(op *payload.Op) bool {
		if op != root && c.ruleFor(op) != nil {
			ops = append(ops, op)
		}
		return true
	})
	return c.run(ops)
}

// ErrUntouched is wrapped by an error that was found before anything changed.
var ErrUntouched = errors.New("nothing was converted")

// ConvertWhole is Convert for several ops, which are themselves converted too.
func ConvertWhole(rw *payload.Rewriter, roots []*payload.Op, options Options) error {
	if len(roots) == 0 {
		return nil
	}
	c := newConverter(rw, roots[0], options)
	// A terminator goes with the op that holds it.
	stuck := conversion.FirstIn(roots, func(op *payload.Op) bool {
		return options.Target.MustGo(op) && !op.Has(payload.Terminator) && c.ruleFor(op) == nil && (len(c.Dialects) == 0 || !isCast(op))
	})
	if stuck != nil {
		return untouched{conversion.Unconverted(stuck, nil)}
	}
	if err := c.run(conversion.PreOrder(roots...)); err != nil {
		return err
	}
	return c.Leftover(c.Target)
}

func isCast(op *payload.Op) bool { return op.Is("builtin.unrealized_conversion_cast") }

type untouched struct{ error }

func (u untouched) Unwrap() []error { return []error{u.error, ErrUntouched} }

func (c *converter) run(ops []*payload.Op) error {
	return c.Run(ops, c.ruleFor, func(op *payload.Op) bool { return strings.HasPrefix(op.Name(), "llvm.") })
}

// simplify applies the table's patterns greedily. What they create counts as the conversion's own.
func (c *converter) simplify(root *payload.Op) error {
	var patterns []*payload.Pattern
	for _, r := range table() {
		if r.patterns != nil {
			patterns = append(patterns, r.patterns(c.Options)...)
		}
	}
	stop := c.Listen(&payload.Listener{Inserted: c.MarkNew})
	defer stop()
	return greedy.Run(c.Rewriter, root, patterns)
}

// isChosen reports whether an op is to be converted: it is of a dialect that was asked for, or a rule built it as a step.
func (c *converter) isChosen(op *payload.Op) bool {
	if c.Target.IsLegal(op) {
		return false
	}
	dialect := op.Dialect()
	if slices.Contains(c.Dialects, dialect) {
		return true
	}
	// Lowering scf alone is meant to stop at cf and arith. A call is converted only with its callee.
	return c.IsNew(op) && dialect != "func" && slices.ContainsFunc(c.Dialects, func(asked string) bool { return asked != "scf" })
}

func (c *converter) ruleFor(op *payload.Op) conversion.Rule {
	rule, known := c.rules[op.Def()]
	if !known {
		if r := rowFor(op.Name()); r != nil {
			rule = func(op *payload.Op) error { return c.apply(r, op) }
		}
		c.rules[op.Def()] = rule
	}
	switch {
	case rule == nil:
		return nil
	case c.isChosen(op):
		return rule
	case c.RetypeSCF && op.Dialect() == "scf":
		return c.retypeStructure
	}
	return nil
}

// apply tries a row's patterns until the op is gone, and then its rule.
func (c *converter) apply(r *row, op *payload.Op) error {
	var refusal error
	if r.patterns != nil {
		refusal = c.applyPatterns(r.patterns(c.Options), op)
	}
	if op.IsErased() || r.rule == nil {
		return refusal
	}
	if !r.anyTypes {
		if err := c.checkTypes(op); err != nil {
			return err
		}
	}
	if vector.IsMasked(op) {
		return payload.NoMatch("it stands in a vector.mask")
	}
	c.InsertBefore(op)
	return r.rule(c, op)
}

func (c *converter) applyPatterns(patterns []*payload.Pattern, op *payload.Op) error {
	var refusal error
	for _, pattern := range patterns {
		if op.IsErased() || pattern.Root != op.Name() && !op.Is(pattern.Roots...) {
			continue
		}
		c.InsertBefore(op)
		refusal = pattern.Rewrite(c.Rewriter, op)
		if refusal != nil && !errors.As(refusal, new(payload.NoMatch)) {
			break
		}
	}
	return refusal
}

// refuse is the error of a rule that leaves its op as it is.
func refuse(format string, args ...any) error { return payload.NoMatch(fmt.Sprintf(format, args...)) }

// replace is the usual end of a rule.
func (c *converter) replace(op *payload.Op, values ...value) error {
	c.Finish(op, values...)
	return nil
}

// operand is the converted value in a slot, or nil.
func (c *converter) operand(op *payload.Op, slot string) value {
	v := op.Named(slot)
	if v == nil {
		return nil
	}
	return c.Converted(v)
}

// resultType is the converted type of an op's first result.
func (c *converter) resultType(op *payload.Op) *payload.Type {
	return c.Types.Convert(op.Result(0).Type())
}

// within runs build with the insertion point at another place.
func (c *converter) within(at payload.Point, build func()) {
	resume := c.Point()
	c.SetPoint(at)
	build()
	c.SetPoint(resume)
}

// region builds a region of one block. body returns the operands of its terminator.
func (c *converter) region(argTypes []*payload.Type, terminator string, body func(args []value) []value) *payload.Region {
	block := payload.NewBlock(argTypes...)
	c.within(payload.AtEnd(block), func() { c.b.Do(terminator, body(block.Args())) })
	return payload.NewRegion(block)
}
