package interp

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/formula"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

func signature(sequence *payload.Op) *payload.Type {
	return sequence.Attr("function_type").(*payload.Type)
}

func sameKinds(a, b []*payload.Type) bool {
	return slices.EqualFunc(a, b, func(x, y *payload.Type) bool {
		return transform.OpHandle.Allows(x) == transform.OpHandle.Allows(y) &&
			transform.ValueHandle.Allows(x) == transform.ValueHandle.Allows(y)
	})
}

// verifySteps checks that a block holds only transform ops, and yields the types that its op returns.
func verifySteps(op *payload.Op, block *payload.Block, results []*payload.Type) error {
	for step := range block.Ops() {
		if step.Dialect() != "transform" && payload.Impl[transform.Semantics](step.Def()) == nil {
			return op.Errorf("it may hold only transform ops").Note(step.Loc(), "%s is not one", step.Name())
		}
	}
	if !block.Last().Is(yield) {
		return op.Errorf("it must end with %s", yield).Note(block.Last().Loc(), "it ends with %s", block.Last().Name())
	}
	if yielded := payload.TypesOf(block.Last().Operands()); !slices.Equal(yielded, results) {
		return block.Last().Errorf("it gives %v, where %v is to be returned", yielded, results).Note(op.Loc(), "the results are declared here")
	}
	return nil
}

func verifyNamedSequence(op *payload.Op) error {
	if table := op.Parent().SymbolTable(); table != nil && !table.HasAttr(sequences.ModuleMark) {
		return op.Errorf("the module that holds it needs the attribute %s", sequences.ModuleMark).
			Note(table.Loc(), "this is the module").Helpf("write: module attributes {%s} { ... }", sequences.ModuleMark)
	}
	if !signature(op).IsFunction() {
		return op.Errorf("its function_type is %v, which is not a function type", signature(op))
	}
	inputs := signature(op).Inputs()
	if marks := op.Elems("arg_attrs"); marks != nil && len(marks) != len(inputs) {
		return op.Errorf("it has %d arguments, and attributes for %d", len(inputs), len(marks))
	}
	for i := range inputs {
		if sequences.IsMarked(op, i, sequences.ConsumedMark) && sequences.IsMarked(op, i, sequences.ReadOnlyMark) {
			return op.Errorf("argument %d cannot be both %s and %s", i, sequences.ConsumedMark, sequences.ReadOnlyMark)
		}
	}
	if op.Body() == nil {
		return verifyMarked(op, op)
	}
	if args := payload.TypesOf(op.Body().Args()); !slices.Equal(args, inputs) {
		return op.Errorf("its body takes %v, but its signature says %v", args, inputs)
	}
	return verifySteps(op, op.Body(), signature(op).Results())
}

// verifyMarked checks that a sequence says, for the sake of its user, what it does to each argument.
func verifyMarked(user, callee *payload.Op) error {
	for i := range signature(callee).Inputs() {
		if !sequences.IsMarked(callee, i, sequences.ConsumedMark) && !sequences.IsMarked(callee, i, sequences.ReadOnlyMark) {
			unmarked := payload.Errorf(user.Loc(), "argument %d of @%s must be marked {%s} or {%s}",
				i, callee.SymbolName(), sequences.ReadOnlyMark, sequences.ConsumedMark)
			if user != callee {
				unmarked.Note(callee.Loc(), "the sequence is here")
			}
			return unmarked
		}
	}
	return nil
}

func verifyAnnotationsAndCycles(op *payload.Op, symbols *payload.Symbols) error {
	for i := 0; op.Body() != nil && i < op.Body().NumArgs(); i++ {
		if users := consumers(op.Body().Arg(i), symbols); len(users) > 0 && sequences.IsMarked(op, i, sequences.ReadOnlyMark) {
			return op.Errorf("argument %d is marked %s, but the body consumes it", i, sequences.ReadOnlyMark).
				Note(users[0].Loc(), "this step consumes it").Helpf("mark it %s", sequences.ConsumedMark)
		}
	}
	for earlier := op.Prev(); earlier != nil; earlier = earlier.Prev() {
		if earlier.Is(sequences.Name) {
			return nil // The first sequence of a module checks them all.
		}
	}
	finder := cycleFinder{symbols: symbols, done: map[*payload.Op]bool{}}
	for ; op != nil; op = op.Next() {
		if err := finder.visit(op); err != nil {
			return err
		}
	}
	return nil
}

type cycleFinder struct {
	symbols *payload.Symbols
	done    map[*payload.Op]bool // False while a sequence is on the path.
	path    []*payload.Op        // The includes that lead here.
}

func (f *cycleFinder) visit(op *payload.Op) error {
	done, seen := f.done[op]
	if done || !op.Is(sequences.Name) {
		return nil
	}
	if seen {
		f.path = f.path[slices.IndexFunc(f.path, op.Contains):]
		names := []string{op.SymbolName()}
		cycle := payload.Errorf(op.Loc(), "")
		for _, call := range f.path {
			caller := call.Enclosing(sequences.Name)
			names = append(names, call.Text("target"))
			if caller != op {
				cycle.Note(caller.Loc(), "@%s is defined here", caller.SymbolName())
			}
			cycle.Note(call.Loc(), "@%s includes @%s here", caller.SymbolName(), call.Text("target"))
		}
		cycle.Message = "sequences may not include themselves: @" + strings.Join(names, " -> @")
		return cycle
	}
	f.done[op] = false
	for _, call := range op.Find(sequences.IncludeName) {
		f.path = append(f.path, call)
		if err := f.visit(f.symbols.Resolve(call, call.Attr("target"))); err != nil {
			return err
		}
		f.path = f.path[:len(f.path)-1]
	}
	f.done[op] = true
	return nil
}

// resolve finds the sequence that op refers to, and checks that its arguments are marked.
func resolve(op *payload.Op, ref payload.Attr, symbols *payload.Symbols) (*payload.Op, error) {
	if callee := symbols.Resolve(op, ref); callee.Is(sequences.Name) {
		return callee, verifyMarked(op, callee)
	}
	var names []string
	if table := op.SymbolTable(); table != nil {
		for _, candidate := range table.Find(sequences.Name) {
			names = append(names, "@"+candidate.SymbolName())
		}
	}
	missing := op.Errorf("this module has no named sequence %v", ref)
	if nearest := spell.Nearest(ref.String(), names); nearest != "" {
		return nil, missing.Helpf("did you mean %s?", nearest)
	}
	return nil, missing.Helpf("define it, or declare it for a library to define")
}

func verifyInclude(op *payload.Op, symbols *payload.Symbols) error {
	callee, err := resolve(op, op.Attr("target"), symbols)
	if err != nil {
		return err
	}
	given := payload.FunctionOf(payload.TypesOf(op.Operands()), op.ResultTypes())
	if want := signature(callee); !slices.Equal(given.Inputs(), want.Inputs()) || !sameKinds(given.Results(), want.Results()) {
		return op.Errorf("it has the type %v, but @%s has %v", given, callee.SymbolName(), want).Note(callee.Loc(), "the sequence is here")
	}
	return nil
}

// verifyScope checks the argument that stands for the operand of a sequence or of alternatives.
func verifyScope(op *payload.Op, body *payload.Block) error {
	if body.NumArgs() == 0 || !transform.OpHandle.Allows(body.Arg(0).Type()) {
		return op.Errorf("the first argument of its body must be %s", transform.OpHandle.Name)
	}
	if op.NumOperands() > 0 && op.Operand(0).Type() != body.Arg(0).Type() {
		return op.Errorf("its operand is %v, but its body takes %v", op.Operand(0).Type(), body.Arg(0).Type())
	}
	for _, arg := range body.Args() {
		if !transform.AnyHandle.Allows(arg.Type()) {
			return op.Errorf("argument %d of its body must be %s, but is %v", arg.Index(), transform.AnyHandle.Name, arg.Type())
		}
	}
	if outer := op.Enclosing(sequence, "transform.alternatives"); outer != nil && op.NumOperands() != body.NumArgs() {
		return op.Errorf("inside another sequence, it needs an operand for each of its %d arguments", body.NumArgs()).
			Note(outer.Loc(), "it stands in this one")
	}
	return verifySteps(op, body, op.ResultTypes())
}

func verifySequence(op *payload.Op) error {
	if extra := op.Group("extra_bindings"); len(extra) > 0 && (op.Named("root") == nil || op.NumOperands() != op.Body().NumArgs()) {
		return op.Errorf("with further operands, it needs a root, and one argument for each")
	}
	return verifyScope(op, op.Body())
}

func verifySingleConsumers(op *payload.Op, symbols *payload.Symbols) error {
	all := op.Body().Args()
	for step := range op.Body().Ops() {
		all = append(all, step.Results()...)
	}
	for _, handle := range all {
		users := consumers(handle, symbols)
		for i, later := range users {
			for _, earlier := range users[i+1:] {
				if !excludeEachOther(earlier, later) {
					return payload.Errorf(handle.Owner().Loc(), "%s is consumed twice", handleName(handle)).
						Note(earlier.Loc(), "once here").Note(later.Loc(), "and again here")
				}
			}
		}
	}
	return nil
}

// excludeEachOther reports whether two steps are in different branches of one conditional.
func excludeEachOther(a, b *payload.Op) bool {
	for ; a.Parent() != nil; a = a.Parent() {
		if a.Parent().Contains(b) {
			return a.Parent().Is(formula.IfName) && a.Block().AncestorOf(b) == nil
		}
	}
	return false
}

func verifyAlternatives(op *payload.Op) error {
	if len(op.Regions()) == 0 {
		return op.Errorf("it needs at least one region")
	}
	for _, region := range op.Regions() {
		if region.Entry().NumArgs() > 1 {
			return op.Errorf("each region takes one argument, the scope")
		}
		if err := verifyScope(op, region.Entry()); err != nil {
			return err
		}
	}
	return nil
}

func verifyForeach(op *payload.Op) error {
	targets := payload.TypesOf(op.Operands())
	args := payload.TypesOf(op.Body().Args())
	if !slices.Equal(targets, args) {
		return op.Errorf("its operands are %v, but its body takes %v", targets, args)
	}
	return verifySteps(op, op.Body(), op.ResultTypes())
}

func resolveMatcher(op *payload.Op, ref payload.Attr, symbols *payload.Symbols) (*payload.Op, error) {
	matcher, err := resolve(op, ref, symbols)
	if err != nil {
		return nil, err
	}
	given := payload.TypesOf(op.Operands())
	inputs := signature(matcher).Inputs()
	if !sameKinds(given, inputs) {
		return nil, op.Errorf("it gives its matcher %v, but %v takes %v", given, ref, inputs).Note(matcher.Loc(), "the matcher is here")
	}
	for i := range op.NumOperands() {
		if sequences.IsMarked(matcher, i, sequences.ConsumedMark) {
			return nil, op.Errorf("a matcher only reads, but %v consumes its argument %d", ref, i).Note(matcher.Loc(), "the matcher is here")
		}
	}
	return matcher, nil
}

func verifyCollectMatching(op *payload.Op, symbols *payload.Symbols) error {
	matcher, err := resolveMatcher(op, op.Attr("matcher"), symbols)
	if err == nil && !sameKinds(signature(matcher).Results(), op.ResultTypes()) {
		return op.Errorf("it returns %v, but its matcher yields %v", op.ResultTypes(), signature(matcher).Results()).
			Note(matcher.Loc(), "the matcher is here")
	}
	return err
}

func verifyForeachMatch(op *payload.Op, symbols *payload.Symbols) error {
	matchers := op.Elems("matchers")
	actions := op.Elems("actions")
	if len(matchers) != len(actions) || len(matchers) == 0 {
		return op.Errorf("it has %d matchers and %d actions, and needs at least one pair", len(matchers), len(actions))
	}
	for i, ref := range matchers {
		matcher, err := resolveMatcher(op, ref, symbols)
		if err != nil {
			return err
		}
		action, err := resolve(op, actions[i], symbols)
		if err != nil {
			return err
		}
		matched := signature(matcher).Results()
		takes := signature(action).Inputs()
		if !sameKinds(matched, takes) {
			return op.Errorf("the matcher %v yields %v, but its action %v takes %v", ref, matched, actions[i], takes).
				Note(action.Loc(), "the action is here")
		}
		yields := signature(action).Results()
		want := op.ResultTypes()[1:]
		if !sameKinds(yields, want) {
			return op.Errorf("it forwards %v, but the action %v yields %v", want, actions[i], yields).Note(action.Loc(), "the action is here")
		}
	}
	return nil
}
