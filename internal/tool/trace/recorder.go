// Package trace shows what a schedule does, step by step: as diffs, as times, or as one web page.
package trace

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// Options says what to record.
type Options struct {
	// Diff receives each step's diff as soon as the step ends.
	Diff   io.Writer
	Colour bool
	// Page keeps the payloads and handles that WritePage needs.
	Page bool
	// Timing keeps the steps that WriteTiming needs.
	Timing bool
	// leastFramed lets a test hold small payloads in many parts, or large ones in few.
	leastFramed int
}

type outcome string

const (
	succeeded  outcome = ""
	failed     outcome = "failed"
	suppressed outcome = "suppressed"
	rejected   outcome = "rejected" // A matcher's failure, which is its way to say no.
)

// A node is one execution of a step, or one round of a step that runs several blocks: an iteration,
// an alternative, a matcher or an action. The root is the entry's only round.
type node struct {
	op       *payload.Op // For a round, the op that holds its block.
	round    string      // Its label, or "" for a step.
	target   *payload.Op // Of a round, if its first handle has one op.
	number   int         // Of a step, from 1 in the order of starting.
	parent   *node
	children []*node

	self          time.Duration
	outcome       outcome
	failure       *payload.Diagnostic
	messages      []*payload.Diagnostic
	emptyTarget   string   // Says so if a step's first handle was empty.
	reasons       []string // Why it did nothing, or what its matchers said.
	before, after snapshot
	start, end    int       // Ticks, which order the events of a run.
	declared      []*handle // The handles of the block that it runs.
}

// Recorder follows one run of a program.
type Recorder struct {
	options     Options
	root, open  *node
	steps, tick int
	resumed     time.Time // When the recorder last gave way to the schedule; its own work is not timed.
	now         func() time.Time
	snapshotter *snapshotter // Nil if only times are wanted.
	handles     handleLog
}

// New returns a recorder for a program that is about to run. It listens in on the program's warnings and remarks.
func New(p *interp.Program, options Options) *Recorder {
	r := &Recorder{options: options, root: &node{op: p.Entry, round: "no schedule"}, now: time.Now}
	if p.Entry != nil {
		r.root.round = title(p.Entry)
	}
	if options.Diff != nil || options.Page {
		r.snapshotter = newSnapshotter(p.Payload, cmp.Or(options.leastFramed, leastFramedRows))
		r.root.before = r.snapshotter.latest()
	}
	r.open = r.root
	outer := p.Context
	p.Context = outer.WithReporter(func(d *payload.Diagnostic) {
		if r.open != nil {
			r.open.messages = append(r.open.messages, d)
		}
		outer.Report(d)
	})
	return r
}

// Observer must watch the run.
func (r *Recorder) Observer() interp.Observer {
	return interp.Observer{
		Before: func(step *interp.Step) error {
			defer r.stopClock()()
			r.begin(step)
			return nil
		},
		After: func(step *interp.Step, failure error) error {
			defer r.stopClock()()
			r.finishStep(step, failure)
			return nil
		},
		Suppressed: func(*payload.Diagnostic) {
			if last := len(r.open.children) - 1; last >= 0 {
				r.printSuppressed(r.open.children[last])
				r.open.children[last].excuse(suppressed)
			}
		},
	}
}

func (r *Recorder) stopClock() (restart func()) {
	r.tick++
	if !r.resumed.IsZero() {
		r.open.self += r.now().Sub(r.resumed)
	}
	return func() { r.resumed = r.now() }
}

func (r *Recorder) push(n *node) {
	n.parent = r.open
	n.start = r.tick
	n.before = r.snapshotter.latest()
	r.open.children = append(r.open.children, n)
	r.open = n
}

func (r *Recorder) begin(step *interp.Step) {
	if block := step.Op.Block(); step.Op == block.First() {
		if step.Parent != nil && !step.Parent.Op.Is("transform.include", "transform.sequence") {
			r.beginRound(step)
		}
		if r.options.Page {
			r.handles.update(r, step.Handles)
			r.handles.declare(r, step.Handles, block.Args())
		}
	}
	r.steps++
	r.push(&node{op: step.Op, number: r.steps})
	if r.snapshotter != nil {
		r.open.emptyTarget = emptyTarget(step.Op, step.Handles)
	}
}

func (r *Recorder) beginRound(step *interp.Step) {
	r.finishRound()
	block := step.Op.Block()
	runner := step.Parent.Op
	holder := block.Parent()
	label := fmt.Sprintf("iteration %d", len(r.open.children)+1)
	if holder != runner {
		label = title(holder)
	} else if len(holder.Regions()) > 1 || holder.Is("transform.alternatives") {
		label = fmt.Sprintf("alternative %d", slices.Index(holder.Regions(), block.Region())+1)
	}
	var target *payload.Op
	if block.NumArgs() > 0 {
		targets := step.Handles.Get(block.Arg(0)).Ops()
		if len(targets) == 1 {
			target = targets[0]
			label += " on " + title(target)
		}
		if runner.Is("transform.alternatives") && runner.NumOperands() > 0 && r.snapshotter != nil {
			r.snapshotter.showCopies(r.open, step.Handles.Get(runner.Operand(0)).Ops(), targets)
		}
	}
	r.push(&node{op: holder, round: label, target: target})
}

// finishRound closes the open round, if there is one. No event marks its end, so the next one does.
func (r *Recorder) finishRound() {
	n := r.open
	if n.round == "" || n == r.root {
		return
	}
	last := n.children[len(n.children)-1]
	n.after = last.after
	n.end = last.end
	n.outcome = last.outcome
	n.failure = last.failure
	if last.outcome == suppressed && !n.parent.op.Is("transform.alternatives") {
		n.outcome = succeeded
		n.failure = nil
	}
	r.handles.release(n, r.tick)
	r.open = n.parent
	if r.snapshotter.dropCopies(n.parent) && n.outcome == suppressed {
		r.printUndone(n)
	}
}

func (r *Recorder) finishStep(step *interp.Step, failure error) {
	r.finishRound()
	n := r.open
	if r.snapshotter != nil && mayWrite(n.op) {
		r.snapshotter.take()
	}
	r.close(n, failure)
	if r.snapshotter != nil {
		n.reasons = n.findings(step.Handles)
	}
	if r.options.Page {
		if mayWrite(n.op) || len(n.children) > 0 {
			r.handles.update(r, step.Handles)
		}
		r.handles.declare(r, step.Handles, n.op.Results())
	}
	r.printDiff(n)
	r.forget(n)
}

// forget drops what no output will need of a step that has ended.
func (r *Recorder) forget(n *node) {
	if r.options.Page {
		return
	}
	if r.snapshotter != nil {
		r.snapshotter.text.forget()
	}
	if !r.options.Timing && n.failure == nil {
		n.children = nil
	}
}

// mayWrite does not trust WritesPayload, since an extension that forgets it is just what a trace should show.
func mayWrite(op *payload.Op) bool {
	semantics := payload.Impl[transform.Semantics](op.Def())
	return semantics != nil && !semantics.Matcher
}

func (r *Recorder) close(n *node, failure error) {
	if failure != nil {
		n.outcome = failed
		n.failure = payload.AsDiagnostic(failure, payload.Loc{})
	}
	// The interpreter says nothing of a matcher that declines, nor of an action's second failure.
	cause := -1
	for i, child := range n.children {
		if child.outcome == failed && n.failure != nil && child.failure.Error() == n.failure.Error() {
			cause = i
		}
	}
	for i, child := range n.children {
		if i != cause && child.isMatcher() {
			child.excuse(rejected)
		} else if i != cause {
			child.excuse(suppressed)
		}
	}
	n.after = r.snapshotter.latest()
	n.end = r.tick
	r.handles.release(n, r.tick)
	r.open = n.parent
}

func (n *node) isMatcher() bool {
	if n.round == "" || n.op.SymbolName() == "" {
		return false
	}
	var name payload.Attr = payload.SymbolRefAttr{Name: n.op.SymbolName()}
	return n.parent.op.Attr("matcher") == name || slices.Contains(n.parent.op.Elems("matchers"), name)
}

// excuse records that the schedule went on from a failure, and from the inner ones that led to it.
func (n *node) excuse(how outcome) {
	if n.outcome == failed {
		n.outcome = how
		for _, child := range n.children {
			child.excuse(how)
		}
	}
}

// Finish ends the recording, with the failure of the run or nil. After a crash or an interruption, steps are still open.
func (r *Recorder) Finish(failure error) {
	r.tick++
	if r.snapshotter != nil {
		r.snapshotter.take()
		r.snapshotter.stopWatching()
	}
	for r.finishRound(); r.open != r.root; r.finishRound() {
		n := r.open
		r.close(n, failure)
		r.printDiff(n)
	}
	r.tick++
	r.root.declared = nil // So the entry's handles stay on show.
	r.close(r.root, failure)
}

func (n *node) total() time.Duration {
	sum := n.self
	for _, child := range n.children {
		sum += child.total()
	}
	return sum
}

// isOrigin reports whether a failure arose in this step, and not in one that it ran.
func (n *node) isOrigin() bool {
	return n.failure != nil && !slices.ContainsFunc(n.children, func(child *node) bool {
		return child.failure != nil && child.failure.Error() == n.failure.Error()
	})
}
