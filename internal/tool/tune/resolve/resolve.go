// Package resolve rewrites a schedule whose choices are all selected into one without choices.
package resolve

import (
	"context"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Schedule is a module of the sequences that the entry needs, with interp.DefaultEntry among them.
type Schedule struct {
	Module *payload.Op
	// names has the name of the knob that each constant was.
	names map[*payload.Value]string
}

// resolver copies each sequence once for each different thing that it did.
type resolver struct {
	Schedule
	rw      *payload.Rewriter
	symbols payload.Symbols
	// copies has the name of the copy for a run of a sequence, and byText that for the text of a copy.
	copies map[version]string
	byText map[string]string
	// unfinished has the copies that are being made, which an action may refer to again.
	unfinished map[*payload.Op]string
	taken      map[string]bool
	warned     map[*payload.Op]bool
}

type version struct {
	sequence *payload.Op
	run      *run
}

// Resolve runs the schedule on a copy of the payload, and returns a copy of it in which knobs are constants, alternatives
// are their selected regions, and constraints are what they computed. It leaves the program as it is.
func Resolve(ctx context.Context, program *interp.Program, allowUnsafe bool) (*Schedule, error) {
	rw := payload.NewRewriter(program.Context)
	top := newRun()
	trial := interp.Program{Context: program.Context, Payload: rw.Clone(program.Payload, nil), Entry: program.Entry}
	interruption := interp.Observer{Before: func(*interp.Step) error { return ctx.Err() }}
	if err := trial.Apply(interp.Options{AllowUnsafe: allowUnsafe, Observers: []interp.Observer{top.observer(), interruption}}); err != nil {
		return nil, err
	}
	r := resolver{
		rw:         rw,
		copies:     map[version]string{},
		byText:     map[string]string{},
		unfinished: map[*payload.Op]string{},
		warned:     map[*payload.Op]bool{},
	}
	r.taken = map[string]bool{interp.DefaultEntry: program.Entry.SymbolName() != interp.DefaultEntry}
	r.names = map[*payload.Value]string{}
	r.Module = rw.Create("builtin.module", payload.Spec{
		Attrs:   []payload.NamedAttr{{Name: sequences.ModuleMark, Value: payload.UnitAttr{}}},
		Regions: []*payload.Region{payload.NewRegion(payload.NewBlock())},
	})
	r.copyOf(program.Entry, top)
	if entry := r.Module.Body().First(); entry.SymbolName() != interp.DefaultEntry {
		r.wrap(entry)
	}
	return &r.Schedule, payload.Verify(r.Module)
}

// copyOf adds a resolved copy of a sequence, unless there is an equal one, and returns its name.
func (r *resolver) copyOf(sequence *payload.Op, observed *run) string {
	if name, known := r.copies[version{sequence, observed}]; known {
		return name
	}
	if name, known := r.unfinished[sequence]; known && observed == nil {
		return name
	}
	name := sequence.SymbolName()
	for n := 2; r.taken[name]; n++ {
		name = fmt.Sprint(sequence.SymbolName(), "_", n)
	}
	outer, nested := r.unfinished[sequence]
	r.taken[name] = true
	r.unfinished[sequence] = name
	copied := r.rw.At(payload.AtEnd(r.Module.Body())).Clone(sequence, nil)
	r.fold(sequence, copied, observed)
	delete(r.unfinished, sequence)
	if nested {
		r.unfinished[sequence] = outer
	}
	text := grammar.Text(copied, grammar.PrintOptions{Generic: true, LocalScope: true})
	if equal, known := r.byText[text]; known && !r.isReferredTo(name) {
		r.rw.Erase(copied)
		r.taken[name] = false
		name = equal
	} else {
		r.byText[text] = name
		if copied.Is(sequences.Name) {
			r.rw.SetAttr(copied, "sym_name", payload.StringAttr(name))
		}
	}
	r.copies[version{sequence, observed}] = name
	return name
}

func (r *resolver) isReferredTo(name string) (found bool) {
	r.Module.Walk(func(op *payload.Op) {
		for _, attr := range op.Attrs() {
			ref := payload.Attr(payload.SymbolRefAttr{Name: name})
			array, _ := attr.Value.(*payload.ArrayAttr)
			found = found || attr.Value == ref || slices.Contains(array.Elems(), ref)
		}
	})
	return found
}

// retarget points the references of a step's copy at copies of its callees.
func (r *resolver) retarget(step, copied *payload.Op, observed *run) {
	var mapped func(payload.Attr) payload.Attr
	mapped = func(attr payload.Attr) payload.Attr {
		callees := choice.Callees(step, attr, &r.symbols)
		if len(callees) == 0 {
			return attr
		}
		array, isArray := attr.(*payload.ArrayAttr)
		if !isArray {
			return payload.SymbolRefAttr{Name: r.copyOf(callees[0], observed.callee(step, callees[0]))}
		}
		elems := slices.Clone(array.Elems())
		for i := range elems {
			elems[i] = mapped(elems[i])
		}
		return payload.Array(elems...)
	}
	for _, attr := range step.Attrs() {
		if now := mapped(attr.Value); now != attr.Value {
			r.rw.SetAttr(copied, attr.Name, now)
		}
	}
}

// wrap adds a default entry that runs the real one, so that the result needs no --entry here or in mlir-opt.
func (r *resolver) wrap(entry *payload.Op) {
	handle := entry.Body().Arg(0).Type()
	var marks []payload.Attr
	if entry.HasAttr("arg_attrs") { // A transform.sequence has none.
		marks = entry.Elems("arg_attrs")
	}
	if len(marks) == 0 || len(marks[0].(*payload.DictAttr).Entries()) == 0 {
		marks = []payload.Attr{payload.Dict(payload.NamedAttr{Name: sequences.ConsumedMark, Value: payload.UnitAttr{}})}
	}
	body := payload.NewBlock(handle)
	r.rw.At(payload.AtStart(r.Module.Body())).Create(sequences.Name, payload.Spec{
		Regions: []*payload.Region{payload.NewRegion(body)},
		Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(interp.DefaultEntry)},
			{Name: "function_type", Value: payload.FunctionOf([]*payload.Type{handle}, nil)},
			{Name: "arg_attrs", Value: payload.Array(marks...)},
		},
	})
	if entry.Is(sequences.Name) {
		r.rw.SetAttr(entry, "arg_attrs", payload.Array(marks...))
		r.rw.At(payload.AtEnd(body)).Create(sequences.IncludeName, payload.Spec{
			Args: body.Args(), Results: append([]*payload.Type{}, payload.TypesOf(entry.Body().Last().Operands())...),
			Attrs: []payload.NamedAttr{
				{Name: "target", Value: payload.SymbolRefAttr{Name: entry.SymbolName()}},
				{
					Name:  "failure_propagation_mode",
					Value: r.rw.Context().Def(sequences.IncludeName).AttrSlot("failure_propagation_mode").Kind.Case("propagate"),
				},
			},
		})
	} else {
		r.rw.Move(entry, payload.AtEnd(body))
		r.rw.SetOperands(entry, body.Args(), nil)
	}
	r.rw.At(payload.AtEnd(body)).Create("transform.yield", payload.Spec{})
}

// Text prints the schedule; inside a copy of the payload, unless that is nil. It can be called once.
func (s *Schedule) Text(ir *payload.Context, module *payload.Op) string {
	root := s.Module
	rw := payload.NewRewriter(ir)
	if module != nil {
		root = rw.Clone(module, nil)
		rw.Move(s.Module, payload.AtEnd(root.Body()))
	}
	return grammar.Text(root, grammar.PrintOptions{ValueName: func(v *payload.Value) string { return s.names[v] }})
}
