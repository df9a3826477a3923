package library

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/names"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// LinkOptions lists what Link draws on.
type LinkOptions struct {
	// Modules hold the schedule itself. A sequence in one hides those of the same name in later ones.
	// Those after the first are the last place in which an include's name is looked up. The first may be nil.
	Modules []*payload.Op
	// Libraries come after them. Two libraries may not define the same public name.
	Libraries []*payload.Op
	// Stock names stock sequences to link under their own names, even if nothing includes them.
	Stock []string
	// StockVersion is 0 for the current stock library, or 1 for that of the first release.
	StockVersion int
	// OnFault, if set, is told of each clash and of each reference that fails, with the op that holds it, and linking
	// goes on. Such a reference keeps its name. A declaration that nothing defines is then no fault, and is linked.
	OnFault func(at *payload.Op, fault error)
}

// Link moves every named sequence and top-level transform.sequence out of the modules and
// libraries into one new module, with the stock sequences that they need.
//
// An include needs no declaration. Its name is looked up in its own module, then among the
// public sequences of the others, then in the stock library, whose sequences see only each other.
// A sequence that is hidden by another gets a new name. The result is not verified.
func Link(ctx *payload.Context, options LinkOptions) (*payload.Op, error) {
	rw := payload.NewRewriter(ctx)
	l := linker{
		rw:           rw,
		onFault:      options.OnFault,
		stockVersion: options.StockVersion,
		public:       map[string]*payload.Op{},
		preferred:    map[string]*payload.Op{},
		names:        map[*payload.Op]string{},
		taken:        map[string]bool{},
	}
	for _, name := range options.Stock {
		if l.add(l.stockSequence(name)) == "" && l.err == nil {
			l.err = payload.Errorf(payload.Loc{}, "no stock sequence is named @%s", name)
		}
	}
	own := min(1, len(options.Modules))
	l.collect(options.Modules[:own], l.preferred, false)
	l.collect(options.Modules[own:], map[string]*payload.Op{}, false)
	inLibraries := map[string]*payload.Op{}
	l.collect(options.Libraries, inLibraries, true)
	for name, op := range inLibraries {
		l.preferred[name] = cmp.Or(l.preferred[name], op)
	}
	for _, op := range l.found {
		if op.Is(sequences.Name) && !isDeclaration(op) && l.public[op.SymbolName()] == op {
			l.add(op) // These come first, so that they keep their names.
		}
	}
	for _, op := range l.found {
		if !isDeclaration(op) {
			l.add(op)
		}
	}
	for i := 0; i < len(l.linked) && l.err == nil; i++ {
		mapReferences(rw, l.linked[i], l.retarget)
	}
	if l.err != nil {
		return nil, l.err
	}
	module := newModule(rw)
	for _, op := range l.linked {
		rw.Move(op, payload.AtEnd(module.Body()))
		if op.Is(sequences.Name) {
			rw.SetAttr(op, "sym_name", payload.StringAttr(l.names[op]))
		}
	}
	for _, op := range l.found {
		if op.Parent() != module {
			rw.Erase(op)
		}
	}
	return module, nil
}

type linker struct {
	rw      *payload.Rewriter
	symbols payload.Symbols
	found   []*payload.Op
	public  map[string]*payload.Op
	// preferred is what hides a stock sequence. A payload's own schedule must not change what another schedule means.
	preferred    map[string]*payload.Op
	stock        *payload.Op
	stockVersion int
	linked       []*payload.Op
	names        map[*payload.Op]string
	taken        map[string]bool
	onFault      func(*payload.Op, error)
	err          error
}

// fail ends the link, unless fault is nil or the caller wants to hear of all.
func (l *linker) fail(at *payload.Op, fault error) {
	switch {
	case fault == nil:
	case l.onFault != nil:
		l.onFault(at, fault)
	default:
		l.err = fault
	}
}

func (l *linker) collect(modules []*payload.Op, defined map[string]*payload.Op, exclusive bool) {
	for _, module := range modules {
		if module == nil {
			continue
		}
		module.WalkDown(func(op *payload.Op) bool {
			if !op.Is(sequences.Name, "transform.sequence") {
				return op.Has(payload.SymbolTable)
			}
			l.found = append(l.found, op)
			name := op.SymbolName()
			if name == "" {
				return false
			}
			if first := l.symbols.In(op.Parent(), name); first != op {
				l.fail(op, definedTwice(first, op))
			}
			if isDeclaration(op) || sequences.IsPrivate(op) {
				return false
			}
			if exclusive && defined[name] != nil {
				l.fail(op, definedTwice(defined[name], op))
			}
			defined[name] = op
			if l.public[name] == nil {
				l.public[name] = op
			}
			return false
		})
	}
}

// add links a definition, once, and returns its name in the result.
func (l *linker) add(op *payload.Op) string {
	name, added := l.names[op]
	if added || op == nil {
		return name
	}
	name = op.SymbolName()
	if l.taken[name] && name != "" {
		name = names.Unused(name, func(candidate string) bool { return l.taken[candidate] || l.public[candidate] != nil })
	}
	l.names[op] = name
	l.taken[name] = true
	l.linked = append(l.linked, op)
	return name
}

func (l *linker) stockSequence(name string) *payload.Op {
	if l.stock == nil && l.err == nil {
		l.stock, l.err = stockOfVersion(l.rw.Context(), l.stockVersion)
	}
	if l.stock == nil {
		return nil
	}
	return l.symbols.In(l.stock, name)
}

func (l *linker) retarget(user *payload.Op, ref payload.SymbolRefAttr) payload.SymbolRefAttr {
	local := l.symbols.Resolve(user, ref)
	if local.Is(sequences.Name) && !isDeclaration(local) {
		return payload.SymbolRefAttr{Name: l.add(local)}
	}
	definition := l.preferred[ref.Name]
	if definition == nil {
		definition = l.public[ref.Name]
		if stock := l.stockSequence(ref.Name); stock != nil && !sequences.IsPrivate(stock) {
			definition = stock
		}
	}
	switch {
	case l.err != nil:
	case definition == nil && l.onFault != nil && local.Is(sequences.Name):
		definition = local
	case definition == nil:
		l.fail(user, l.undefined(user, ref.Name))
		return ref
	case local.Is(sequences.Name):
		l.fail(user, checkDeclaration(local, definition))
	}
	return payload.SymbolRefAttr{Name: l.add(definition)}
}

func (l *linker) undefined(user *payload.Op, name string) error {
	failure := payload.Errorf(user.Loc(), "no sequence @%s is defined in this schedule, its libraries or the stock library", name).
		Helpf("name the file or folder that defines it with -L, or in %s", ImportsAttr)
	candidates := slices.Sorted(maps.Keys(l.public))
	for op := range l.stock.Body().Ops() {
		if !sequences.IsPrivate(op) {
			candidates = append(candidates, op.SymbolName())
		}
	}
	for _, op := range l.found {
		if op.SymbolName() == name && !isDeclaration(op) {
			return failure.Note(op.Loc(), "this one is private to its module").Helpf("remove `private` from it")
		}
		if op.Parent() == user.SymbolTable() && !isDeclaration(op) {
			candidates = append(candidates, op.SymbolName())
		}
	}
	if nearest := spell.Nearest(name, candidates); nearest != "" {
		return failure.Helpf("did you mean @%s?", nearest)
	}
	return failure
}
