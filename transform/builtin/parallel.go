package builtin

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// inParallel rewrites the insides of isolated targets, whose handle the step has consumed, so that no handle
// has to follow. start makes the rewrite for each goroutine. All targets are rewritten, and warnings and the
// first error are those of a run in order.
func inParallel(s transform.State, targets []*payload.Op, start func(transform.State) func(target *payload.Op) error) error {
	workers := min(runtime.GOMAXPROCS(0), len(targets))
	if slices.ContainsFunc(targets, func(target *payload.Op) bool { return target.Block() != targets[0].Block() }) {
		workers = 1 // One may hold another.
	}
	errs := make([]error, len(targets))
	panics := make([]any, workers)
	done := make([]chan struct{}, len(targets))
	for i := range done {
		done[i] = make(chan struct{})
	}
	var taken atomic.Int64
	work := func(id int) {
		w := &worker{State: s, rw: payload.NewRewriter(s.Rewriter().Context()), done: done}
		w.rw.Step = s.Rewriter().Step
		rewrite := start(w)
		for w.target = int(taken.Add(1) - 1); w.target < len(targets); w.target = int(taken.Add(1) - 1) {
			func() {
				defer close(done[w.target])
				defer func() { panics[id] = cmp.Or(panics[id], recover()) }()
				errs[w.target] = rewrite(targets[w.target])
			}()
		}
	}
	var others sync.WaitGroup
	for id := 1; id < workers; id++ {
		others.Go(func() { work(id) })
	}
	work(0)
	others.Wait()
	if cause := cmp.Or(panics...); cause != nil {
		panic(cause) // Here the interpreter can name the step.
	}
	return cmp.Or(errs...)
}

// worker is the interpreter as one goroutine sees it.
type worker struct {
	transform.State
	rw       *payload.Rewriter
	done     []chan struct{} // One for each target.
	target   int
	finished int // All targets before this one are known to be done.
}

func (w *worker) Rewriter() *payload.Rewriter { return w.rw }

// inTurn waits until the earlier targets are done.
func (w *worker) inTurn() transform.State {
	for ; w.finished < w.target; w.finished++ {
		<-w.done[w.finished]
	}
	return w.State
}

func (w *worker) Unsafe(target *payload.Op, format string, args ...any) error {
	return w.inTurn().Unsafe(target, format, args...)
}

func (w *worker) Doubt(target *payload.Op, format string, args ...any) {
	w.inTurn().Doubt(target, format, args...)
}

func (w *worker) Warn(target *payload.Op, format string, args ...any) {
	w.inTurn().Warn(target, format, args...)
}
