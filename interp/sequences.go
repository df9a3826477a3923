package interp

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

const (
	sequence = "transform.sequence"
	yield    = "transform.yield"
)

var (
	failureMode = &payload.AttrKind{Name: "a failure mode", Type: payload.I32, Cases: []string{"", "propagate", "suppress"}}
	anyOperands = []payload.Slot{{Name: "operands", Type: transform.AnyHandle, Arity: payload.Variadic}}
	anyResults  = []payload.Slot{{Name: "results", Type: transform.AnyHandle, Arity: payload.Variadic}}
	opResults   = []payload.Slot{{Name: "results", Type: transform.OpHandle, Arity: payload.Variadic}}
)

var sequenceOps = []*payload.OpDef{
	{
		Name: sequences.Name,
		Doc: "A sequence of steps that others can include by name. Each argument is marked transform.readonly " +
			"or transform.consumed. Without a body it is a declaration, for a library to define.",
		Attrs: []payload.AttrSlot{
			{Name: "sym_name", Kind: payload.SymbolName},
			{Name: "function_type", Kind: payload.AnyType},
			{Name: "sym_visibility", Kind: payload.AnyString, Optional: true},
			{Name: "arg_attrs", Kind: payload.DictList, Optional: true},
			{Name: "res_attrs", Kind: payload.DictList, Optional: true},
		},
		Regions:       []payload.RegionSlot{{Name: "body", Blocks: payload.Optional}},
		Traits:        payload.Isolated | payload.Symbol,
		Verify:        verifyNamedSequence,
		VerifySymbols: verifyAnnotationsAndCycles,
		Impls:         []any{&grammar.Syntax{Parse: grammar.ParseFunction, Print: grammar.PrintFunction}},
	},
	{
		Name:     yield,
		Doc:      "Ends a sequence or region, and gives its results.",
		Operands: anyOperands,
		Format:   "operands attr-dict (`:` type($operands)^)?",
		Traits:   payload.Terminator,
	},
	{
		Name: sequences.IncludeName,
		Doc: "Runs a named sequence. With failures(propagate), a silenceable failure stops it and leaves its results empty; " +
			"with failures(suppress), it goes on with the next step. Neither undoes what was done.",
		Operands: anyOperands,
		Results:  anyResults,
		Attrs: []payload.AttrSlot{
			{Name: "target", Kind: payload.SymbolRef},
			{Name: "failure_propagation_mode", Kind: failureMode},
			{Name: "arg_attrs", Kind: payload.DictList, Optional: true},
			{Name: "res_attrs", Kind: payload.DictList, Optional: true},
		},
		Format:        "$target `failures` `(` $failure_propagation_mode `)` `(` $operands `)` attr-dict `:` functional-type($operands, $results)",
		VerifySymbols: verifyInclude,
		Impls:         []any{&transform.Semantics{ConsumesIf: includeConsumes, WritesPayload: true, Matcher: true, Apply: applyInclude}},
	},
	{
		Name: sequence,
		Doc:  "Runs its body, with the same failure modes as include. Without an operand, its argument is the whole payload.",
		Operands: []payload.Slot{
			{Name: "root", Type: transform.OpHandle, Arity: payload.Optional},
			{Name: "extra_bindings", Type: transform.AnyHandle, Arity: payload.Variadic},
		},
		Results: opResults,
		Attrs:   []payload.AttrSlot{{Name: "failure_propagation_mode", Kind: failureMode}},
		Regions: []payload.RegionSlot{{Name: "body", Terminator: yield}},
		Format: "custom<SequenceOperands>($root, type($root), $extra_bindings, type($extra_bindings)) (`->` type($results)^)? " +
			"`failures` `(` $failure_propagation_mode `)` attr-dict-with-keyword regions",
		Verify:        verifySequence,
		VerifySymbols: verifySingleConsumers,
		Impls: []any{
			&grammar.Syntax{
				DefaultDialect: "transform",
				Directives:     []grammar.Directive{{Name: "SequenceOperands", Parse: parseSequenceOperands, Print: printSequenceOperands}},
			},
			&transform.Semantics{ConsumesIf: bodyConsumes, WritesPayload: true, Matcher: true, Apply: applySequence},
		},
	},
}

func parseSequenceOperands(p *grammar.Parser, d *grammar.Draft, _ []string) {
	refs := p.Refs()
	if len(refs) == 0 {
		return
	}
	p.Expect(":")
	bracketed := p.Accept("(")
	loc := p.Loc()
	types := p.Types()
	if bracketed {
		p.Expect(")")
	}
	if len(types) != len(refs) {
		p.Failf(loc, "there are %d types for %d operands", len(types), len(refs))
	}
	d.AddOperands("root", refs[0])
	d.SetTypes("root", types[0])
	d.AddOperands("extra_bindings", refs[1:]...)
	d.SetTypes("extra_bindings", types[1:]...)
}

func printSequenceOperands(p *grammar.Printer, op *payload.Op, _ []string) {
	switch operands := op.Operands(); {
	case len(operands) == 1:
		p.Print(operands, " : ", operands[0].Type())
	case len(operands) > 1:
		p.Print(operands, " : (", payload.TypesOf(operands), ")")
	}
}

func includeConsumes(op *payload.Op, operand int, symbols *payload.Symbols) bool {
	callee := symbols.Resolve(op, op.Attr("target"))
	return callee != nil && sequences.IsMarked(callee, operand, sequences.ConsumedMark)
}

// bodyConsumes serves an op whose operands become the arguments of its body.
func bodyConsumes(op *payload.Op, operand int, symbols *payload.Symbols) bool {
	return len(consumers(op.Body().Arg(operand), symbols)) > 0
}

func consumers(handle *payload.Value, symbols *payload.Symbols) []*payload.Op {
	var found []*payload.Op
	for use := range handle.Uses() {
		if transform.Consumes(use.Owner(), use.Index(), symbols) {
			found = append(found, use.Owner())
		}
	}
	return found
}

func (m *machine) bindings(operands []*payload.Value) []handles.Binding {
	list := make([]handles.Binding, len(operands))
	for i, handle := range operands {
		list[i] = m.table.Get(handle)
	}
	return list
}

// call runs the sequence that a reference of the current step names.
func (m *machine) call(ref payload.Attr, how mode, args []handles.Binding) ([]handles.Binding, error) {
	callee := m.symbols.Resolve(m.step.Op, ref)
	if callee.Body() == nil {
		return nil, payload.Errorf(payload.Loc{}, "%v is declared, but no library defines it", ref).
			Note(callee.Loc(), "the declaration is here").Helpf("name the library with -L or, for opt, with --transform-preload-library")
	}
	return m.runOnce(callee.Body(), how, args)
}

func applyInclude(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	m := s.(*machine)
	return m.call(op.Attr("target"), modeOf(op), m.bindings(op.Operands()))
}

func applySequence(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	m := s.(*machine)
	args := m.bindings(op.Operands())
	if len(args) == 0 {
		args = append([]handles.Binding{handles.Ops(m.root)}, m.options.Args...)
	}
	if len(args) != op.Body().NumArgs() {
		return nil, op.Errorf("its body takes %d arguments, but is given %d", op.Body().NumArgs(), len(args))
	}
	return m.run(op.Body(), modeOf(op), args)
}
