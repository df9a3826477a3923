package raise

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// maxWrites keeps the cost of comparing all statements with each other in bounds.
const maxWrites = 128

// statement is what becomes one op: a write, or several that need each other, and the reads behind them.
type statement struct {
	loops         []*loop
	writes, reads []*access
	// counted has the induction variables that are used as numbers.
	counted []*payload.Value
}

// newStatement gathers what some writes are computed from.
func (n *nest) newStatement(writes ...*access) *statement {
	s := &statement{loops: writes[0].loops, writes: writes}
	seen := map[*payload.Value]bool{}
	var visit func(v *payload.Value)
	visit = func(v *payload.Value) {
		if seen[v] || n.isInvariant(v) {
			return
		}
		seen[v] = true
		read := n.reads[v]
		if read != nil {
			s.reads = append(s.reads, read)
		} else if v.IsArg() {
			s.counted = append(s.counted, v)
		}
		for _, source := range n.sources(v) {
			visit(source)
		}
	}
	for _, write := range writes {
		visit(write.value)
	}
	return s
}

// sources lists the values from which a body computes v.
func (n *nest) sources(v *payload.Value) (list []*payload.Value) {
	if read := n.reads[v]; v.IsArg() || read != nil && read.isLinear() {
		return nil
	}
	v.Op().Walk(func(op *payload.Op) {
		for _, operand := range op.Operands() {
			if !operand.IsInside(v.Op()) {
				list = append(list, operand)
			}
		}
	})
	return list
}

// conflict is two accesses that must keep their order.
type conflict struct{ first, second *access }

// conflict finds why some of s must run before some of t; its first is nil if nothing must.
func (n *nest) conflict(s, t *statement) conflict {
	for _, lists := range [...][2][]*access{{s.writes, t.reads}, {s.reads, t.writes}, {s.writes, t.writes}} {
		for _, a := range lists[0] {
			for _, b := range lists[1] {
				if n.mayPrecede(a, b) {
					return conflict{a, b}
				}
			}
		}
	}
	return conflict{}
}

// distribute orders the statements so that each can run to its end before the next starts.
//
// This is loop distribution: a topological sort of the dependences, in which the statements of a cycle merge into one.
//
//	for i { a[i] = f(i); b[i] = a[i] } => for i { a[i] = f(i) }; for i { b[i] = a[i] }
func (n *nest) distribute() ([]*statement, *Refusal) {
	if len(n.writes) > maxWrites {
		return nil, refuse(n.root, "it has more than %d stores", maxWrites)
	}
	left := make([]*statement, len(n.writes))
	for i, write := range n.writes {
		left[i] = n.newStatement(write)
	}
	known := map[[2]*statement]conflict{}
	awaited := func(t *statement) *statement {
		for _, s := range left {
			pair := [2]*statement{s, t}
			if _, ok := known[pair]; !ok && s != t {
				known[pair] = n.conflict(s, t)
			}
			if known[pair].first != nil {
				return s
			}
		}
		return nil
	}
	var ordered []*statement
	for len(left) > 0 {
		if i := slices.IndexFunc(left, func(s *statement) bool { return awaited(s) == nil }); i >= 0 {
			ordered = append(ordered, left[i])
			left = slices.Delete(left, i, i+1)
			continue
		}
		// Each awaits another, so this walk ends on a cycle. Its statements can only run as one.
		t := left[0]
		for range left {
			t = awaited(t)
		}
		s := awaited(t)
		if !slices.Equal(s.loops, t.loops) {
			d := known[[2]*statement{s, t}]
			return nil, refuse(d.second.op, "it cannot be split into one nest per store, "+
				"since what is accessed on line %d may be accessed again on line %d, and the reverse",
				d.first.op.Loc().Line(), d.second.op.Loc().Line())
		}
		writes := slices.SortedFunc(slices.Values(slices.Concat(s.writes, t.writes)), func(a, b *access) int { return a.time - b.time })
		left[slices.Index(left, s)] = n.newStatement(writes...)
		left = slices.DeleteFunc(left, func(other *statement) bool { return other == t })
	}
	return ordered, nil
}

// overwritten returns the position of the write that replaces what a read sees, in the same iteration; or -1.
func (s *statement) overwritten(read *access) int {
	return slices.IndexFunc(s.writes, func(write *access) bool {
		return read.equal(write.place) && read.time < write.time && slices.Equal(read.loops, write.loops)
	})
}

// checkIndependence refuses a statement in which one iteration sees another, except through what it accumulates.
func (n *nest) checkIndependence(s *statement) *Refusal {
	for i, write := range s.writes {
		for _, read := range s.reads {
			if s.overwritten(read) != i && (n.mayPrecede(write, read) || n.mayPrecede(read, write)) {
				return refuse(read.op, "one iteration may read an element that another writes, on line %d", write.op.Loc().Line())
			}
		}
		for _, other := range s.writes[:i] {
			if n.mayPrecede(write, other) || n.mayPrecede(other, write) {
				return refuse(write.op, "two stores that depend on each other may write one element")
			}
		}
	}
	return nil
}

// kindOf is Parallel if each iteration of a loop writes elements of its own.
func (s *statement) kindOf(l *loop) payload.LoopKind {
	if slices.ContainsFunc(s.writes, func(write *access) bool { return !write.follows(l) }) {
		return payload.Reduction
	}
	return payload.Parallel
}

func (p place) follows(l *loop) bool {
	return slices.ContainsFunc(p.subscripts, func(e *expr) bool { return e != nil && e.Uses(l.counter) })
}

// checkReductions refuses a statement that writes an element again and again, unless it does so as a reduction.
func (n *nest) checkReductions(s *statement) *Refusal {
	write := s.writes[0]
	for _, l := range s.loops {
		switch {
		case s.kindOf(l) == payload.Parallel:
		case len(s.writes) > 1:
			return refuse(write.op, "a value passes from one iteration to the next, and is used along the way")
		case !slices.ContainsFunc(s.reads, func(read *access) bool { return read.follows(l) }) &&
			!slices.ContainsFunc(s.counted, func(iv *payload.Value) bool { return n.index(iv).Uses(l.counter) }):
			return refuse(l.op, "each iteration of a loop repeats the same update of the same elements")
		case !n.isReduction(s):
			return refuse(write.op, "an element is written again and again, and the order of those writes matters")
		}
	}
	return nil
}
