package pipeline

import "github.com/tinytile/tinytile/payload"

// A Watcher stands around each run of a pass on an op. It calls run once, and returns its error.
type Watcher func(stage Stage, op *payload.Op, run func() error) error

// Run runs the stages on op, and verifies it after each.
func (p Pipeline) Run(rw *payload.Rewriter, op *payload.Op) error { return p.RunWatched(rw, op, nil) }

// RunWatched is Run with a watcher, which may be nil.
func (p Pipeline) RunWatched(rw *payload.Rewriter, op *payload.Op, watch Watcher) error {
	if len(p) > 0 && !op.Has(payload.Isolated) {
		return payload.Errorf(op.Loc(), "a pass runs on an op that uses no outer values, such as a function or a module, not on %s", op.Name())
	}
	r := runner{rw: rw, watch: watch, canDelegate: rw.Context().Pass(Delegate) != nil}
	return r.pipeline(p, op)
}

type runner struct {
	rw          *payload.Rewriter
	watch       Watcher
	canDelegate bool
}

func (r runner) pipeline(p Pipeline, op *payload.Op) error {
	for len(p) > 0 {
		count := 1
		var err error
		if r.canDelegate {
			count, err = r.shared(p, op)
		} else {
			err = r.stage(p[0], op)
		}
		if err == nil {
			err = payload.Verify(op)
		}
		if err != nil {
			return err
		}
		p = p[count:]
	}
	return nil
}

func (r runner) stage(s Stage, root *payload.Op) (err error) {
	root.WalkDown(func(op *payload.Op) bool {
		switch {
		case err != nil:
		case s.Pass == nil && op == root:
			return true
		case s.Pass == nil:
			if op.Is(s.Anchor) || s.Anchor == anyOp && op.Has(payload.Isolated) {
				err = s.Nested.RunWatched(r.rw, op, r.watch)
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
		return payload.Verify(op)
	})
}
