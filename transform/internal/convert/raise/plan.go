package raise

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// plan is a statement with the operands of its op.
type plan struct {
	*statement
	nest *nest
	// views has the operand of each access. A read without one stays a load, in the body.
	views map[*access]*view
	// inputs is the distinct views that are read, other than the written ones.
	inputs []*view
	// reversed has the loops that the op runs backwards, so that it writes forwards.
	reversed map[*loop]bool

	// named builds the op from the matched operands, if an idiom matched.
	named   builder
	matched []*view
}

func (n *nest) plan(s *statement) (*plan, *Refusal) {
	if refusal := n.checkReductions(s); refusal != nil {
		return nil, refusal
	}
	if refusal := n.checkIndependence(s); refusal != nil {
		return nil, refusal
	}
	// A[2*i + j] with j < 2 is both a window that slides and a matrix. The first only counts as a named op.
	p, refusal := n.planWith(s, true)
	if refusal != nil || p.named != nil {
		return p, refusal
	}
	return n.planWith(s, false)
}

func (n *nest) planWith(s *statement, preferWindows bool) (*plan, *Refusal) {
	p := &plan{statement: s, nest: n, views: map[*access]*view{}, reversed: map[*loop]bool{}}
	for _, subscript := range s.writes[0].subscripts {
		_, terms := n.terms(subscript)
		for _, t := range terms {
			p.reversed[t.loop] = magnitude(t.factor) < 0
		}
	}
	for _, write := range s.writes {
		p.views[write] = p.viewOf(write.place, noWindows)
		if p.views[write] == nil {
			return nil, refuse(write.op, "different iterations may store to one element")
		}
	}
	windows := windowsLast
	if preferWindows {
		windows = windowsFirst
	}
	for i, read := range s.reads {
		if write := s.overwritten(read); write >= 0 {
			p.views[read] = p.views[s.writes[write]]
		} else if same := slices.IndexFunc(s.reads[:i], func(other *access) bool { return other.equal(read.place) }); same >= 0 {
			p.views[read] = p.views[s.reads[same]]
		} else if input := p.viewOf(read.place, windows); input != nil {
			p.views[read] = input
			p.inputs = append(p.inputs, input)
		}
	}
	p.recognize()
	return p, nil
}

// oriented is an expression in terms of the op's loops, some of which may be reversed.
func (p *plan) oriented(e *expr) *expr {
	return p.nest.substituted(e, func(l *loop) *expr {
		if p.reversed[l] {
			return l.count.Plus(-1).Sub(l.counter)
		}
		return l.counter
	})
}

// dim is a loop as a dimension of the op's maps.
func (p *plan) dim(l *loop) *expr { return payload.DimExpr(slices.Index(p.loops, l)) }

func (p *plan) output() *view { return p.views[p.writes[0]] }

func (p *plan) outputs() []*view {
	views := make([]*view, len(p.writes))
	for i, write := range p.writes {
		views[i] = p.views[write]
	}
	return views
}

func (p *plan) kinds() []payload.LoopKind {
	kinds := make([]payload.LoopKind, len(p.loops))
	for i, l := range p.loops {
		kinds[i] = p.kindOf(l)
	}
	return kinds
}

func (p *plan) maps(views ...*view) []*payload.AffineMap {
	maps := make([]*payload.AffineMap, len(views))
	for i, v := range views {
		maps[i] = payload.MapOf(len(p.loops), 0, v.indices...)
	}
	return maps
}

// isPlain reports whether the body needs nothing but the elements of its operands.
func (p *plan) isPlain() bool {
	return len(p.counted) == 0 && !slices.ContainsFunc(p.reads, func(read *access) bool { return p.views[read] == nil })
}

// extents returns an operand that is never read, and whose shape gives the loops that index no operand
// alone their extents, as a pooling's window does; or nil if there are none.
func (p *plan) extents(operands ...*view) *view {
	var indices []*expr
	for _, operand := range operands {
		indices = append(indices, operand.indices...)
	}
	position := func(l *loop) int { return slices.IndexFunc(indices, func(e *expr) bool { return e.Uses(p.dim(l)) }) }
	loops := slices.DeleteFunc(slices.Clone(p.loops), func(l *loop) bool { return slices.Contains(indices, p.dim(l)) })
	if len(loops) == 0 {
		return nil
	}
	slices.SortStableFunc(loops, func(a, b *loop) int { return position(a) - position(b) })
	shape := &view{buffer: &buffer{elem: p.output().buffer.elem, loops: loops}}
	for _, l := range loops {
		shape.indices = append(shape.indices, p.dim(l))
	}
	return shape
}
