package bufferize

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

// analysis decides which tensor operands of one unit bufferize in place.
//
// Values that may share a buffer form an alias set. An operand is in place if joining its set
// with those of its aliases lets no write destroy what a read still needs. Each set is free of
// such conflicts, so only the pairs across sets need to be checked.
type analysis struct {
	*bufferizer
	root *payload.Op
	// skipped means that nothing was analyzed, so that every write gets a copy.
	skipped bool
	ops     []*payload.Op // Those that use tensors, in post-order.
	spans   map[*payload.Op]span
	serial  uint32

	sets    map[*payload.Value]*aliasSet
	inPlace map[*payload.Use]bool
	// equivalent is a union-find forest of the values that surely have one buffer. It is empty until all is decided.
	equivalent map[*payload.Value]*payload.Value

	read      map[*payload.Value]bool
	origin    map[*payload.Value][]origin
	inSlice   map[sliceQuery]bool
	dominance payload.Dominance
}

type aliasSet struct {
	members       []*payload.Value
	reads, writes *accessTree // Only the reads of defined contents, and the writes that are in place.
	size          int
	isRead        bool
	// racy is set if iterations of a parallel loop write to a buffer from outside it.
	racy bool
	// broken is set if operands that must be in place conflict.
	broken   bool
	readOnly *payload.Value
}

func (z *bufferizer) analyze(root *payload.Op) (*analysis, error) {
	a := &analysis{
		bufferizer: z, root: root, skipped: z.CopyBeforeWrite || slices.Contains(z.Unanalyzed, root.SymbolName()),
		spans: map[*payload.Op]span{}, read: map[*payload.Value]bool{}, origin: map[*payload.Value][]origin{},
	}
	a.number(root, new(int32))
	if len(a.ops) == 0 || a.skipped {
		return a, nil
	}
	a.sets = make(map[*payload.Value]*aliasSet, len(a.ops))
	a.inPlace = make(map[*payload.Use]bool, len(a.ops))
	a.equivalent = map[*payload.Value]*payload.Value{}
	a.inSlice = map[sliceQuery]bool{}
	if err := a.placeForced(); err != nil {
		return nil, err
	}
	for _, op := range a.ordered() {
		for use := range tensorUses(op) {
			if sets := a.setsJoinedBy(use); !a.inPlace[use] && !a.writesReadOnly(sets, a.writes(use)) && !a.conflictOf(sets, use) {
				a.place(use, sets)
			}
		}
	}
	for _, op := range a.ops {
		a.findEquivalences(op)
	}
	for _, op := range a.ops {
		if m := a.model(op); m != nil && m.verify != nil {
			if err := m.verify(a, op); err != nil {
				return nil, err
			}
		}
	}
	if f, ok := payload.As[fn.Func](root); ok && z.FunctionBoundaries {
		z.summaries[root] = a.summarize(f)
	}
	return a, nil
}

func (a *analysis) number(op *payload.Op, next *int32) {
	start := *next
	*next++
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			for inner := range block.Ops() {
				if !inner.Has(payload.SymbolTable) {
					a.number(inner, next)
				}
			}
		}
	}
	relevant := usesTensors(op)
	if relevant {
		a.ops = append(a.ops, op)
	}
	if relevant || len(op.Regions()) > 0 {
		a.spans[op] = span{start, *next - 1}
	}
}

func (a *analysis) ordered() []*payload.Op {
	ops := slices.Clone(a.ops)
	if a.Heuristic != TopDown {
		slices.Reverse(ops)
	}
	if a.Heuristic == FromTerminators {
		ops = a.yieldedFirst(ops)
	}
	if a.ShuffleSeed != 0 {
		rand.New(rand.NewPCG(a.ShuffleSeed, 0)).Shuffle(len(ops), func(i, j int) { ops[i], ops[j] = ops[j], ops[i] })
	}
	return ops
}

// yieldedFirst puts the chains of ops that lead to a terminator before the rest.
func (a *analysis) yieldedFirst(rest []*payload.Op) []*payload.Op {
	var ops []*payload.Op
	seen := map[*payload.Op]bool{}
	add := func(op *payload.Op) bool {
		fresh := op != nil && !seen[op]
		if fresh {
			seen[op] = true
			ops = append(ops, op)
		}
		return fresh
	}
	for _, terminator := range a.ops {
		if !terminator.Has(payload.Terminator) || len(terminator.Successors()) > 0 || !add(terminator) {
			continue
		}
		for pending := terminator.Operands(); len(pending) > 0; {
			v := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if isTensor(v) && add(v.Op()) {
				for _, source := range a.sources(v) {
					pending = append(pending, source.use.Value())
				}
			}
		}
	}
	for _, op := range rest {
		add(op)
	}
	return ops
}

func (a *analysis) setOf(v *payload.Value) *aliasSet {
	set := a.sets[v]
	if set != nil {
		return set
	}
	set = &aliasSet{members: []*payload.Value{v}, size: 1}
	if a.isReadOnly(v) {
		set.readOnly = v
	}
	for use := range v.Uses() {
		if !a.readsContents(use) {
			continue
		}
		set.isRead = true
		if !a.isUndefined(v) {
			a.serial++
			set.reads = set.reads.with(access{a.liveSpan(use), use}, a.serial)
			set.size++
		}
	}
	a.sets[v] = set
	return set
}

// setsJoinedBy lists the distinct sets that become one if a use is in place.
func (a *analysis) setsJoinedBy(use *payload.Use) []*aliasSet {
	sets := []*aliasSet{a.setOf(use.Value())}
	for _, link := range a.aliases(use) {
		if set := a.setOf(link.value); !slices.Contains(sets, set) {
			sets = append(sets, set)
		}
	}
	return sets
}

func (a *analysis) place(use *payload.Use, sets []*aliasSet) *aliasSet {
	a.inPlace[use] = true
	joined := slices.MaxFunc(sets, func(x, y *aliasSet) int { return cmp.Compare(x.size, y.size) })
	for _, set := range sets {
		if set == joined {
			continue
		}
		for _, v := range set.members {
			a.sets[v] = joined
		}
		joined.members = append(joined.members, set.members...)
		joined.size += set.size
		joined.reads = joined.reads.absorb(set.reads)
		joined.writes = joined.writes.absorb(set.writes)
		joined.isRead = joined.isRead || set.isRead
		joined.racy = joined.racy || set.racy
		joined.broken = joined.broken || set.broken
		joined.readOnly = cmp.Or(joined.readOnly, set.readOnly)
	}
	if a.writes(use) {
		a.serial++
		joined.writes = joined.writes.with(access{a.spans[use.Owner()], use}, a.serial)
		joined.size++
		joined.racy = joined.racy || a.isRacy(use)
	}
	return joined
}

// placeForced puts in place the operands that have to be, and checks that they can.
func (a *analysis) placeForced() error {
	anyWrite := false
	for _, op := range a.ops {
		if op.Is(bufferization.ToTensorName) && a.model(op) != nil && !op.Flag("restrict") && op.IsUsed() {
			return op.Errorf("without 'restrict', other tensors may share its buffer, and the analysis cannot see them").
				Helpf("add 'restrict' if no other to_tensor uses this buffer")
		}
		if m := a.model(op); m == nil || !m.forced {
			continue
		}
		for use := range tensorUses(op) {
			sets := a.setsJoinedBy(use)
			broken := a.conflictOf(sets, use)
			joined := a.place(use, sets)
			joined.broken = joined.broken || broken
			anyWrite = anyWrite || a.writes(use)
		}
	}
	for _, op := range a.ops {
		if !anyWrite || a.model(op) == nil {
			continue
		}
		for use := range tensorUses(op) {
			sets := a.setsJoinedBy(use)
			if slices.ContainsFunc(sets, func(set *aliasSet) bool { return set.broken }) {
				return op.Errorf("operand %d is overwritten by a write that must be in place, while its old contents are still needed",
					use.Index())
			}
			if a.inPlace[use] && a.writesReadOnly(sets, false) {
				return op.Errorf("operand %d must be written in place, but its buffer is read-only", use.Index())
			}
		}
	}
	return nil
}

// writesReadOnly reports whether joining sets, perhaps with a new write, would change a read-only buffer.
func (a *analysis) writesReadOnly(sets []*aliasSet, written bool) bool {
	var readOnly *payload.Value
	for _, set := range sets {
		written = written || set.writes != nil
		readOnly = cmp.Or(readOnly, set.readOnly)
	}
	if written && readOnly != nil && a.MarkConflicts {
		a.markReadOnly(readOnly)
	}
	return written && readOnly != nil
}

func (a *analysis) representative(v *payload.Value) *payload.Value {
	parent := a.equivalent[v]
	if parent == nil {
		return v
	}
	a.equivalent[v] = a.representative(parent)
	return a.equivalent[v]
}

func (a *analysis) areEquivalent(x, y *payload.Value) bool {
	return x == y || len(a.equivalent) > 0 && a.representative(x) == a.representative(y)
}

// findEquivalences ties each result of op to an operand whose buffer it has on every path.
func (a *analysis) findEquivalences(op *payload.Op) {
	for _, result := range op.Results() {
		if !isTensor(result) || a.model(op) == nil {
			continue
		}
		sources := a.sources(result)
		if len(sources) > 0 && !slices.ContainsFunc(sources, func(source alias) bool {
			return source.relation == overlaps || !a.inPlace[source.use] || !a.areEquivalent(source.use.Value(), sources[0].use.Value())
		}) {
			a.equivalent[result] = sources[0].use.Value()
		}
	}
}
