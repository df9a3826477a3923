package greedy

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tinytile/tinytile/payload"
)

// ErrNotConverged means that the patterns still applied when a limit was reached. The IR is valid.
var ErrNotConverged = errors.New("the patterns did not reach a fixed point")

// Config tunes the driver. The zero value visits bottom-up, folds, and gathers constants.
type Config struct {
	TopDown bool
	// MaxIterations limits the sweeps, and MaxRewrites the rewrites in each; 0 means no limit.
	MaxIterations, MaxRewrites int64
	NoFold                     bool
	// KeepConstants leaves constants where they are, instead of merging them at the top of their function.
	KeepConstants bool
	// KeepBlocks leaves unreachable blocks.
	KeepBlocks bool
	// Only, for ApplyTo, restricts the driver to the listed ops and those that it creates.
	Only bool
}

// Apply folds, erases dead ops and applies patterns in the regions of root, until nothing changes.
// The set may be nil. It reports whether anything changed.
//
// A sweep puts every op on a worklist, and drains it. Each change queues the ops that it may have given a new match:
// those that it made or modified, the ops around them, and producers that lost a user. A pattern may look further
// than that, so sweeps repeat until one changes nothing.
func Apply(rw *payload.Rewriter, root *payload.Op, set *Set, config Config) (changed bool, err error) {
	d := newDriver(rw, root, set, config)
	defer d.finish()
	for _, region := range root.Regions() {
		for sweep := int64(1); ; sweep++ {
			d.changed = false
			d.seed(region)
			if !config.KeepBlocks { // First, since an op there may use its own result, and be rewritten without end.
				d.eraseUnreachableBlocks()
			}
			if err := d.drain(); err != nil {
				return true, err
			}
			changed = changed || d.changed || d.merged
			if !d.changed {
				break
			}
			if sweep == config.MaxIterations || sweep == mostSweeps {
				return true, fmt.Errorf("%w in %d sweeps; the last to apply was %s", ErrNotConverged, sweep, d.lastChange)
			}
		}
	}
	return changed, nil
}

// ApplyTo is one sweep of Apply that starts from the listed ops, last first, and spreads to those
// that its changes affect, within their common ancestor. It moves no constants.
func ApplyTo(rw *payload.Rewriter, ops []*payload.Op, set *Set, config Config) (changed bool, err error) {
	if len(ops) == 0 {
		return false, nil
	}
	scope := ops[0].Parent()
	for _, op := range ops {
		for scope != nil && !scope.Contains(op.Parent()) {
			scope = scope.Parent()
		}
	}
	d := newDriver(rw, scope, set, config)
	defer d.finish()
	if config.Only {
		d.allowed = map[*payload.Op]bool{}
	}
	for _, op := range ops {
		d.inserted(op)
	}
	err = d.drain()
	return d.changed, err
}

// Run is Apply with the default configuration, for a rewrite that only wants the patterns applied.
func Run(rw *payload.Rewriter, root *payload.Op, patterns ...[]*payload.Pattern) error {
	_, err := Apply(rw, root, NewSet(patterns...), Config{})
	return err
}

// driver visits ops in the order that MLIR does, since the order shows in the output.
type driver struct {
	rw     *payload.Rewriter
	scope  *payload.Op
	set    *Set
	config Config
	finish func()

	*scratch
	generation int                  // That of the op that is being visited.
	allowed    map[*payload.Op]bool // Nil allows all.
	branching  []*payload.Region    // Those with several blocks.
	changed    bool
	merged     bool // Constants were merged, which needs no further sweep.
	lastChange string
	watch      cycleWatch
}

// scratch is the memory that one run of the driver hands on to the next, since a schedule starts many on small functions.
type scratch struct {
	stack     []task
	order     []*payload.Op
	queued    opSet
	constants constantPool
}

var spareScratch = sync.Pool{New: func() any { return new(scratch) }}

// Clearing takes time for the capacity, so scratch that held more ops is not kept.
const mostSpareOps = 1024

// recycle drops every op, so that a spare keeps no IR alive.
func (s *scratch) recycle() {
	if max(cap(s.stack), cap(s.order)) > mostSpareOps {
		return
	}
	clear(s.stack[:cap(s.stack)])
	clear(s.order[:cap(s.order)])
	clear(s.constants.known)
	s.stack = s.stack[:0]
	s.queued.reset(0)
	spareScratch.Put(s)
}

// task is an op to visit. Its generation counts the rewrites that lead from an op of the input to it.
type task struct {
	op         *payload.Op
	generation int
}

func newDriver(rw *payload.Rewriter, scope *payload.Op, set *Set, config Config) *driver {
	d := &driver{rw: rw, scope: scope, set: set, config: config, scratch: spareScratch.Get().(*scratch)}
	point := rw.Point()
	loc := rw.Loc
	stop := rw.Listen(&payload.Listener{Inserted: d.inserted, Modified: d.changedOp, Erasing: d.erasing})
	d.finish = func() {
		stop()
		d.recycle()
		rw.SetPoint(point)
		rw.Loc = loc
	}
	return d
}

func (d *driver) push(op *payload.Op) {
	if (d.allowed == nil || d.allowed[op]) && d.queued.add(op) {
		d.stack = append(d.stack, task{op, d.generation})
	}
}

// add queues op and the ops around it. An op in a block that is not attached yet is taken to be in scope.
func (d *driver) add(op *payload.Op) {
	top := op
	for top != d.scope && top.Parent() != nil {
		top = top.Parent()
	}
	if top != d.scope && top.Block() == nil && top.Has(payload.SymbolTable) {
		return
	}
	for ; op != nil && op != d.scope; op = op.Parent() {
		d.push(op)
	}
}

func (d *driver) inserted(op *payload.Op) {
	if d.allowed != nil {
		d.allowed[op] = true
	}
	d.watch.inserted(d.generation)
	d.changedOp(op)
}

// changedOp queues an op that a rewrite made or modified, one generation later.
func (d *driver) changedOp(op *payload.Op) {
	d.generation++
	d.add(op)
	d.generation--
}

// erasing queues the producers that are left with at most one user, since many patterns need that.
func (d *driver) erasing(op *payload.Op) {
	for i := range op.NumOperands() {
		if v := op.Operand(i); v.Op() != nil && hasAtMostOneOtherUser(v, op) {
			d.add(v.Op())
		}
	}
}

func hasAtMostOneOtherUser(v *payload.Value, op *payload.Op) bool {
	var other *payload.Op
	for use := range v.Uses() {
		if user := use.Owner(); user != op && user != other {
			if other != nil {
				return false
			}
			other = user
		}
	}
	return true
}

func (d *driver) seed(region *payload.Region) {
	clear(d.constants.known)
	order := d.order[:0]
	d.branching = d.branching[:0]
	var visit func(region, home *payload.Region)
	visit = func(region, home *payload.Region) {
		if len(region.Blocks()) > 1 {
			d.branching = append(d.branching, region)
		}
		for _, block := range region.Blocks() {
			for op := range block.Ops() {
				if op.Has(payload.ConstantLike) && !d.config.KeepConstants && d.constants.merge(d.rw, op, home) {
					d.merged = true
					continue
				}
				if d.config.TopDown {
					order = append(order, op)
				}
				for _, inner := range op.Regions() {
					if op.Def().Traits&(payload.Isolated|payload.Unregistered) != 0 {
						visit(inner, inner)
					} else {
						visit(inner, home)
					}
				}
				if !d.config.TopDown {
					order = append(order, op)
				}
			}
		}
	}
	visit(region, constantHome(region))
	if d.config.TopDown {
		slices.Reverse(order)
	}
	d.queued.reset(len(order))
	d.generation = 0
	d.stack = slices.Grow(d.stack[:0], len(order))
	d.order = order
	for _, op := range order {
		d.push(op)
	}
}

func (d *driver) drain() error {
	d.watch = watchOf(len(d.stack))
	for rewrites := int64(0); len(d.stack) > 0; {
		next := d.stack[len(d.stack)-1]
		op := next.op
		d.stack = d.stack[:len(d.stack)-1]
		d.generation = next.generation
		d.queued.remove(op)
		if op.IsErased() || op.Block() == nil {
			continue
		}
		if op.IsDead() {
			d.rw.Erase(op)
			d.record("the removal of dead ops")
			continue
		}
		form := d.watch.formOf(op, d.generation)
		folded := !d.config.NoFold && Fold(d.rw, op)
		if folded {
			d.record(op.Name())
		}
		rewritten, err := d.applyPatterns(op)
		if err != nil {
			return err
		}
		if rewritten {
			rewrites++
		}
		if (folded || rewritten) && d.watch.changed(form, d.generation) {
			return fmt.Errorf("%w, since some of them undo others; the last to apply was %s", ErrNotConverged, d.lastChange)
		}
		if rewrites > 0 && rewrites == d.config.MaxRewrites {
			break
		}
	}
	return nil
}

// record notes a change, under the name that an error about a cycle will give it.
func (d *driver) record(change string) {
	d.changed = true
	d.lastChange = change
}

func (d *driver) applyPatterns(op *payload.Op) (rewritten bool, err error) {
	if op.IsErased() {
		return false, nil
	}
	pattern, err := d.set.rewrite(d.rw, op)
	if err != nil || pattern == nil {
		return false, err
	}
	d.record(pattern.Name)
	return true, nil
}

// Fold simplifies op in place, then replaces it if it folds away. It reports whether it changed anything.
func Fold(rw *payload.Rewriter, op *payload.Op) bool {
	def := op.Def()
	if op.Has(payload.ConstantLike) {
		return false
	}
	rw.InsertBefore(op)
	changed := def.FoldInPlace != nil && def.FoldInPlace(rw, op)
	if op.Has(payload.Commutative) && op.NumOperands() == 2 && op.Operand(0).Constant() != nil && op.Operand(1).Constant() == nil {
		constant := op.Operand(0)
		other := op.Operand(1)
		rw.SetOperand(op, 0, other)
		rw.SetOperand(op, 1, constant)
		changed = true
	}
	if folded := op.Fold(); folded != nil {
		rw.Replace(op, rw.Materialize(op, folded)...)
		return true
	}
	return changed
}

func (d *driver) eraseUnreachableBlocks() {
	for _, region := range d.branching {
		if len(region.Blocks()) < 2 || region.Parent().IsErased() {
			continue
		}
		var dominance payload.Dominance
		for _, block := range slices.DeleteFunc(slices.Clone(region.Blocks()), dominance.IsReachable) {
			d.rw.EraseBlock(block)
			d.changed = true
		}
	}
}
