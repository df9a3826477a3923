package interp

import (
	"fmt"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

const foreach = "transform.foreach"

var controlOps = []*payload.OpDef{
	{
		Name:     foreach,
		Doc:      "Runs its body once for each entry of the handles, which must be equally long, and joins what it yields. It stops at the first failure.",
		Operands: []payload.Slot{{Name: "targets", Type: transform.AnyHandle, Arity: payload.Variadic}},
		Results:  anyResults,
		Attrs:    []payload.AttrSlot{{Name: "with_zip_shortest", Kind: payload.Unit}},
		Regions:  []payload.RegionSlot{{Name: "body", Terminator: yield}},
		Format:   "$targets oilist(`with_zip_shortest` $with_zip_shortest) `:` type($targets) (`->` type($results)^)? $body attr-dict",
		Verify:   verifyForeach,
		Impls:    []any{&transform.Semantics{ConsumesIf: bodyConsumes, WritesPayload: true, Apply: applyForeach}},
	},
	{
		Name: "transform.alternatives",
		Doc: "Tries each region on a copy of the scope, and keeps the first that succeeds. The scope must be isolated, " +
			"as a function is, and its handle is consumed. Silenceable if every region fails.",
		Operands: []payload.Slot{{Name: "scope", Type: transform.OpHandle, Arity: payload.Optional}},
		Results:  opResults,
		Regions:  []payload.RegionSlot{{Name: "alternatives", Arity: payload.Variadic, Terminator: yield}},
		Format:   "($scope^ `:` type($scope))? (`->` type($results)^)? attr-dict-with-keyword regions",
		Traits:   payload.Isolated,
		Verify:   verifyAlternatives,
		Impls:    []any{&transform.Semantics{Consumes: []string{"scope"}, WritesPayload: true, Apply: applyAlternatives}},
	},
	{
		Name: "transform.foreach_match",
		Doc: "Visits the ops in the root in post-order, and for each runs the action of the first matcher that accepts it. " +
			"A silenceable failure of an action is reported once all ops are visited.",
		Operands: []payload.Slot{
			{Name: "root", Type: transform.OpHandle},
			{Name: "forwarded_inputs", Type: transform.AnyHandle, Arity: payload.Variadic},
		},
		Results: []payload.Slot{
			{Name: "updated", Type: transform.OpHandle, Hint: "updated_root"},
			{Name: "forwarded_outputs", Type: transform.AnyHandle, Arity: payload.Variadic},
		},
		Attrs: []payload.AttrSlot{
			{Name: "restrict_root", Kind: payload.Unit}, {Name: "flatten_results", Kind: payload.Unit},
			{Name: "matchers", Kind: payload.AnyArray}, {Name: "actions", Kind: payload.AnyArray},
		},
		Format: "oilist(`restrict_root` $restrict_root | `flatten_results` $flatten_results) `in` $root (`,` $forwarded_inputs^)? " +
			"custom<MatcherPairs>($matchers, $actions) attr-dict `:` functional-type(operands, results)",
		VerifySymbols: verifyForeachMatch,
		Impls: []any{
			&grammar.Syntax{
				Directives: []grammar.Directive{{Name: "MatcherPairs", Parse: parseMatcherPairs, Print: printMatcherPairs}},
				ResultName: func(result *payload.Value) string {
					return [...]string{"updated_root", "yielded"}[min(result.Index(), 1)]
				},
			},
			&transform.Semantics{Consumes: []string{"root"}, WritesPayload: true, AllowsRepeats: true, Apply: applyForeachMatch},
		},
	},
	{
		Name:          "transform.collect_matching",
		Doc:           "Runs a matcher on the root and every op in it, in post-order, and collects what it yields for those that it accepts.",
		Operands:      []payload.Slot{{Name: "root", Type: transform.OpHandle}},
		Results:       anyResults,
		Attrs:         []payload.AttrSlot{{Name: "matcher", Kind: payload.SymbolRef}},
		Format:        "$matcher `in` $root attr-dict `:` functional-type($root, $results)",
		VerifySymbols: verifyCollectMatching,
		Impls:         []any{&transform.Semantics{Apply: applyCollectMatching}},
	},
}

func parseMatcherPairs(p *grammar.Parser, d *grammar.Draft, _ []string) {
	var matchers, actions []payload.Attr
	for more := true; more; more = p.Accept(",") {
		matchers = append(matchers, p.AttrOf(payload.SymbolRef))
		p.Expect("->")
		actions = append(actions, p.AttrOf(payload.SymbolRef))
	}
	d.SetAttr("matchers", payload.Array(matchers...))
	d.SetAttr("actions", payload.Array(actions...))
}

func printMatcherPairs(p *grammar.Printer, op *payload.Op, _ []string) {
	for i, matcher := range op.Elems("matchers") {
		if i > 0 {
			p.Print(", ")
		}
		p.Newline(4)
		p.Print(matcher, " -> ", op.Elems("actions")[i])
	}
}

func applyForeach(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	m := s.(*machine)
	lists := m.bindings(op.Operands())
	count := 0
	for i, list := range lists {
		if i > 0 && list.Len() != count && !op.Flag("with_zip_shortest") {
			return nil, transform.Silenceable(nil, "operand %d has %d entries, but those before it have %d", i, list.Len(), count).
				Helpf("with_zip_shortest stops at the end of the shortest")
		}
		if i == 0 || list.Len() < count {
			count = list.Len()
		}
	}
	results := make([]handles.Binding, op.NumResults())
	args := make([]handles.Binding, len(lists))
	for n := range count {
		for i, list := range lists {
			args[i] = list.At(n)
		}
		yielded, err := m.run(op.Body(), propagate, args)
		if err != nil {
			return nil, err
		}
		for i, binding := range yielded {
			results[i].Append(binding)
		}
	}
	return results, nil
}

func applyAlternatives(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	m := s.(*machine)
	scopes := []*payload.Op{m.root}
	if op.NumOperands() > 0 {
		scopes = m.Ops(op.Operand(0))
	}
	for _, scope := range scopes {
		if scope.Contains(op) {
			return nil, transform.Definite(scope, "the scope holds the running schedule").Helpf("match a function, and use that")
		}
		if scope.Block() == nil && scope == m.root {
			return nil, transform.Definite(scope, "the scope cannot be the whole payload").Helpf("match a function, and use that")
		}
		if !scope.Has(payload.Isolated) {
			return nil, transform.Definite(scope, "the scope must use no outer values, so that it can be copied").
				Helpf("take the function around it, with transform.get_parent_op {isolated_from_above}")
		}
	}
	failed := payload.Errorf(payload.Loc{}, "none of the %d alternatives applies", len(op.Regions()))
	copier := payload.NewRewriter(m.rw.Context()) // It has no step, so the copies keep their origins.
	for n, region := range op.Regions() {
		// Each copy has a block of its own, in which a step, such as a nested alternatives, can replace it.
		copies := make([]*payload.Op, len(scopes))
		places := make([]*payload.Block, len(scopes))
		for i, scope := range scopes {
			places[i] = payload.NewBlock()
			copies[i] = copier.At(payload.AtEnd(places[i])).Clone(scope, nil)
		}
		results, err := m.run(region.Entry(), propagate, []handles.Binding{handles.Ops(copies...)})
		if err == nil {
			for i, scope := range scopes {
				kept := places[i].Last()
				m.rw.InlineBlock(places[i], payload.Before(scope))
				if kept == nil {
					m.rw.Erase(scope)
				} else {
					m.rw.ReplaceOp(scope, kept)
				}
			}
			return results, nil
		}
		if !transform.IsSilenceable(err) {
			return nil, err
		}
		m.suppressed(err)
		reason := payload.AsDiagnostic(explain(err), op.Loc())
		failed.Note(reason.Loc, "alternative %d fails here: %s", n+1, reason.Message)
	}
	return nil, transform.Silenceable(nil, "%w", failed)
}

// match runs a matcher, and reports whether it accepts.
func (m *machine) match(ref payload.Attr, args []handles.Binding) (yielded []handles.Binding, ok bool, err error) {
	if yielded, err = m.call(ref, matching, args); transform.IsSilenceable(err) {
		return nil, false, nil
	}
	return yielded, err == nil, err
}

// visitAll visits the ops in the roots, in post-order, except those that are erased before their turn.
func visitAll(roots []*payload.Op, withRoots bool, visit func(*payload.Op) error) (err error) {
	for _, root := range roots {
		root.Walk(func(op *payload.Op) {
			if err == nil && !op.IsErased() && (withRoots || op != root) {
				err = visit(op)
			}
		})
	}
	return err
}

func applyCollectMatching(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	m := s.(*machine)
	results := make([]handles.Binding, op.NumResults())
	err := visitAll(m.Ops(op.Operand(0)), true, func(candidate *payload.Op) error {
		yielded, _, err := m.match(op.Attr("matcher"), []handles.Binding{handles.Ops(candidate)})
		for i, binding := range yielded {
			if binding.Len() != 1 {
				return transform.Silenceable(candidate, "the matcher must yield one entry per result, but result %d has %d", i, binding.Len())
			}
			results[i].Append(binding)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func applyForeachMatch(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	m := s.(*machine)
	results := make([]handles.Binding, op.NumResults())
	var postponed error
	act := func(action payload.Attr, args []handles.Binding) error {
		yielded, err := m.call(action, postpone, args)
		if err != nil && !transform.IsSilenceable(err) {
			return err
		}
		if postponed == nil {
			postponed = err
		}
		for i, binding := range yielded {
			if binding.Len() != 1 && !op.Flag("flatten_results") {
				return fmt.Errorf("result %d of %v has %d entries; without flatten_results it must have one", i, action, binding.Len())
			}
			results[i+1].Append(binding)
		}
		return nil
	}
	err := visitAll(m.Ops(op.Operand(0)), op.Flag("restrict_root"), func(candidate *payload.Op) error {
		args := append([]handles.Binding{handles.Ops(candidate)}, m.bindings(op.Group("forwarded_inputs"))...)
		for i, matcher := range op.Elems("matchers") {
			yielded, ok, err := m.match(matcher, args)
			if ok {
				return act(op.Elems("actions")[i], yielded)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	results[0] = m.Binding(op.Operand(0))
	return results, postponed
}
