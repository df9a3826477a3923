package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/loop/loops"
)

var simplifyBoundedDef = payload.OpDef{
	Name: "transform.affine.simplify_bounded_affine_ops",
	Doc: "Simplifies affine.min and affine.max ops, given that the results of other ops run from a lower bound to below an upper " +
		"one. The schedule vouches for those. Any other target, or a bounded op that does not give one index, is a definite failure.",
	Operands: []payload.Slot{tiledTarget, {Name: "bounded_values", Type: transform.OpHandle, Arity: payload.Variadic}},
	Attrs:    []payload.AttrSlot{{Name: "lower_bounds", Kind: payload.DenseI64s}, {Name: "upper_bounds", Kind: payload.DenseI64s}},
	Format: "$target `with` `[` ($bounded_values^ `:` type($bounded_values))? `]` `within` $lower_bounds `and` $upper_bounds " +
		"attr-dict `:` type($target)",
	Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: simplifyBounded}},
	Verify: func(op *payload.Op) error {
		lower := op.Ints("lower_bounds")
		upper := op.Ints("upper_bounds")
		if count := op.NumOperands() - 1; len(lower) != count || len(upper) != count {
			return op.Errorf("it has %d bounded values, but %d lower and %d upper bounds", count, len(lower), len(upper))
		}
		for i := range lower {
			if lower[i] >= upper[i] {
				return op.Errorf("lower bound %d is %d, and must be below its upper bound, %d", i, lower[i], upper[i])
			}
		}
		return nil
	},
}

// simplifyExtrema applies a rewrite, with the canonicalization of affine.min and affine.max, to such ops.
func simplifyExtrema(rw *payload.Rewriter, targets []*payload.Op, simplify func(*payload.Rewriter, *payload.Op) bool) error {
	for _, target := range targets {
		if !target.Is(affine.MinName, affine.MaxName) {
			return transform.Definite(target, "%s is neither an affine.min nor an affine.max", target.Name())
		}
	}
	patterns := append(canon.For(affine.MinName, affine.MaxName), &payload.Pattern{
		Name: "bounded-extremum", Roots: []string{affine.MinName, affine.MaxName},
		Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			if !simplify(rw, op) {
				return payload.NoMatch("the bounds rule out no result")
			}
			return nil
		},
	})
	_, err := greedy.ApplyTo(rw, targets, greedy.NewSet(patterns), greedy.Config{Only: true})
	return err
}

func simplifyBounded(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	lower := op.Ints("lower_bounds")
	upper := op.Ints("upper_bounds")
	boundOf := map[*payload.Value]int{}
	for i, handle := range op.Group("bounded_values") {
		for _, bounded := range s.Ops(handle) {
			if bounded.NumResults() != 1 || !bounded.Result(0).Type().IsIndex() {
				return nil, transform.Definite(bounded, "a bounded op must give one index, and %s does not", bounded.Name())
			}
			if slices.Contains(targets, bounded) {
				return nil, transform.Definite(bounded, "this %s is both bounded and a target", bounded.Name())
			}
			boundOf[bounded.Result(0)] = i
		}
	}
	return nil, simplifyExtrema(s.Rewriter(), targets, func(rw *payload.Rewriter, target *payload.Op) bool {
		solver := bounds.Solver{Opaque: func(*payload.Value) bool { return true }}
		for _, v := range target.Operands() {
			if i, bounded := boundOf[v]; bounded {
				solver.AssumeAtMost(bounds.Const(lower[i]), solver.Value(v))
				solver.AssumeAtMost(solver.Value(v), bounds.Const(upper[i]-1))
			}
		}
		return loops.ResolveExtremum(rw, target, &solver)
	})
}

var simplifyMinMaxDef = payload.OpDef{
	Name: "transform.affine.simplify_min_max_affine_ops",
	Doc: "Drops from affine.min and affine.max ops the results that the definitions of their operands rule out. " +
		"Any other target is a definite failure.",
	Operands: targetOperand, Format: targetFormat,
	Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: simplifyMinMax}},
}

func simplifyMinMax(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	return nil, simplifyExtrema(s.Rewriter(), s.Ops(op.Operand(0)), loops.PruneExtremum)
}
