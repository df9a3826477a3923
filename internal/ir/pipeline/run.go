package pipeline

import "github.com/tinytile/tinytile/payload"

// A Watcher stands around each run of a pass on an op. It calls run once, and returns its error.
type Watcher func(stage Stage, op *payload.Op, run func() error) error

// Run runs the stages on op, and verifies it after each.
func (p Pipeline) Run(rw *payload.Rewriter, op *payload.Op) error { return p.RunWatched(rw, op, nil) }

// RunWatched is Run with a watcher, which may be nil.
func (p Pipeline) RunWatched(rw *payload.Rewriter, op *payload.Op, watch Watcher) error {
	return newRunner(rw, watch).pipeline(p, op)
}

// ForEach returns Run for the functions of one module, whose symbols it then indexes only once.
func (p Pipeline) ForEach(rw *payload.Rewriter) func(*payload.Op) error {
	r := newRunner(rw, nil)
	r.siblings = new(payload.Symbols)
	return func(op *payload.Op) error { return r.pipeline(p, op) }
}

type runner struct {
	rw          *payload.Rewriter
	watch       Watcher
	canDelegate bool
	siblings    *payload.Symbols // Set in a nested pipeline. It may be out of date, but the op around is verified afterwards.
}

func newRunner(rw *payload.Rewriter, watch Watcher) runner {
	return runner{rw: rw, watch: watch, canDelegate: rw.Context().Pass(Delegate) != nil}
}

func (r runner) verify(op *payload.Op) error {
	if r.siblings == nil {
		return payload.Verify(op)
	}
	if r.siblings.Verify(op) == nil {
		return nil
	}
	*r.siblings = payload.Symbols{}
	return r.siblings.Verify(op)
}

func (r runner) pipeline(p Pipeline, op *payload.Op) error {
	if len(p) > 0 && !op.Has(payload.Isolated) {
		return payload.Errorf(op.Loc(), "a pass runs on an op that uses no outer values, such as a function or a module, not on %s",
			op.Name())
	}
	for len(p) > 0 {
		count := 1
		var err error
		if r.canDelegate {
			count, err = r.shared(p, op)
		} else {
			err = r.stage(p[0], op)
		}
		if err == nil {
			err = r.verify(op)
		}
		if err != nil {
			return err
		}
		p = p[count:]
	}
	return nil
}

func (r runner) stage(s Stage, root *payload.Op) (err error) {
	inner := r
	inner.siblings = new(payload.Symbols)
	root.WalkDown(func(op *payload.Op) bool {
		switch {
		case err != nil:
		case s.Pass == nil && op == root:
			return true
		case s.Pass == nil:
			if op.Is(s.Anchor) || s.Anchor == anyOp && op.Has(payload.Isolated) {
				err = inner.pipeline(s.Nested, op)
			}
		case s.Pass.Anchor == "" || op.Is(s.Pass.Anchor):
			err = r.pass(s, op)
		case !op.Has(payload.SymbolTable) && op == root:
			err = payload.Errorf(op.Loc(), "the pass %s runs on %s, not on %s", s.Pass.Name, s.Pass.Anchor, op.Name())
		default:
			return op.Has(payload.SymbolTable)
		}
		return false
	})
	return err
}

func (r runner) pass(s Stage, op *payload.Op) error {
	r.rw.SetPoint(payload.Point{})
	r.rw.Loc = op.Loc()
	if r.watch == nil {
		return s.Pass.Run(r.rw, op, s.Options)
	}
	return r.watch(s, op, func() error {
		if err := s.Pass.Run(r.rw, op, s.Options); err != nil {
			return err
		}
		return r.verify(op)
	})
}
