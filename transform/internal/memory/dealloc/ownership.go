// Package dealloc frees buffers.
//
// Each block owns some of the buffers that it sees, under conditions that may be known only at
// run time, and frees them as it ends, except for those that it passes on; their conditions go
// with them. A function never owns its arguments, and its caller always owns its results.
package dealloc

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
)

// manualAttr marks allocations and deallocations that are left to their author.
const manualAttr = "bufferization.manual_deallocation"

// Pipeline inserts deallocations in root, simplifies them and lowers them to memref.dealloc.
func Pipeline(rw *payload.Rewriter, root *payload.Op, dynamicOwnership bool) error {
	canonicalize := func() error {
		_, err := greedy.Apply(rw, root, canon.Set(), greedy.Config{TopDown: true})
		return err
	}
	ExpandReallocs(rw, root, false)
	for _, step := range []func() error{
		canonicalize,
		func() error { return Insert(rw, root, dynamicOwnership) },
		canonicalize,
		func() error { return Simplify(rw, root) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	Lower(rw, root)
	greedy.CSE(rw, root)
	return canonicalize()
}

// Insert ends each block of the functions in root with a bufferization.dealloc.
// With dynamicOwnership, private functions return a condition with each memref.
func Insert(rw *payload.Rewriter, root *payload.Op, dynamicOwnership bool) (err error) {
	functions := slices.DeleteFunc(root.Find("func.func"), func(f *payload.Op) bool { return f.Body() == nil })
	for _, f := range functions {
		f.Walk(func(op *payload.Op) { err = cmp.Or(err, check(op)) })
	}
	if err != nil {
		return err
	}
	warnOfTensors(rw.Context(), root)
	var symbols payload.Symbols
	for _, f := range functions {
		in := inserter{rw: rw, symbols: &symbols, dynamicOwnership: dynamicOwnership}
		in.region(f.Region(0))
		if returns := (fn.Func{Op: f}).Returns(); in.passesOwnership(f) && len(returns) > 0 {
			types := payload.TypesOf(returns[0].Operands())
			attrs := fn.Func{Op: f}.ResultAttrs()
			fn.Func{Op: f}.SetResults(rw, types,
				append(attrs, slices.Repeat([]*payload.DictAttr{payload.Dict()}, len(types)-len(attrs))...))
		}
	}
	return nil
}

// warnOfTensors warns where a tensor stands for a buffer that is about to be freed: only the uses of memrefs keep one alive.
func warnOfTensors(context *payload.Context, root *payload.Op) {
	for _, op := range root.Find(bufferization.ToTensorName) {
		if alloc := alias.Base(op.Operand(0)).DefinedBy("memref.alloc"); alloc != nil && !alloc.HasAttr(manualAttr) {
			context.Report(payload.Warningf(op.Loc(),
				"%s: its buffer may be freed while a tensor that is made from it is still in use", op.Name()).
				Helpf("bufferize all tensors before freeing buffers"))
			return
		}
	}
}

func isBuffer(v *payload.Value) bool { return v.Type().IsMemRef() }

func buffersAmong(values []*payload.Value) []*payload.Value {
	return slices.DeleteFunc(values, func(v *payload.Value) bool { return !isBuffer(v) })
}

func check(op *payload.Op) error {
	passesBuffers := len(buffersAmong(op.Results())) > 0
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			passesBuffers = passesBuffers || len(buffersAmong(block.Args())) > 0
			if len(region.Blocks()) > 1 && bufferize.Reaches(block, block, nil) {
				return op.Errorf("its branches form a loop; buffers can be freed only in structured loops")
			}
		}
	}
	switch {
	case alias.FreesBuffers(op) && !op.HasAttr(manualAttr):
		return op.Errorf("it already frees a buffer, which would then be freed twice").
			Helpf("remove it, or mark it and its allocation with %s", manualAttr)
	case op.Has(payload.Unregistered) && (passesBuffers || len(buffersAmong(op.Operands())) > 0):
		return op.Errorf("it may allocate, keep or free the buffers that it uses")
	case len(op.Regions()) > 0 && passesBuffers && !trait.Forwards(op) && !op.Is("func.func"):
		return op.Errorf("buffers pass through its regions in a way that is not known")
	case len(op.Successors()) > 0 && !op.Is("cf.br", "cf.cond_br"):
		return op.Errorf("buffers can be freed across cf.br and cf.cond_br, but not across other branches")
	case storesOwnedBuffer(op):
		return op.Errorf("it stores a buffer in memory, so the last use of that buffer is not known").
			Helpf("mark the allocation with %s", manualAttr)
	}
	return nil
}

func storesOwnedBuffer(op *payload.Op) bool {
	for i, v := range op.Operands() {
		alloc := alias.Base(v).DefinedBy("memref.alloc")
		if alloc != nil && !alloc.HasAttr(manualAttr) && alias.IsStored(op.Use(i)) {
			return true
		}
	}
	return false
}

// inserter works on one function.
type inserter struct {
	rw               *payload.Rewriter
	symbols          *payload.Symbols
	dynamicOwnership bool
}

// scope is what one block knows of its buffers.
type scope struct {
	*inserter
	block *payload.Block
	// owned lists the buffers to free at the end, each if its condition holds.
	owned     []*payload.Value
	condition map[*payload.Value]*payload.Value
	never     *payload.Value
}

func (in *inserter) passesOwnership(function *payload.Op) bool {
	return in.dynamicOwnership && function.Is("func.func") && function.Body() != nil && !(fn.Func{Op: function}).IsPublic()
}

func (in *inserter) region(region *payload.Region) {
	live := liveIns(region)
	for _, block := range region.Blocks() {
		s := scope{inserter: in, block: block, condition: map[*payload.Value]*payload.Value{}}
		for _, buffer := range append(buffersAmong(block.Args()), live[block]...) {
			switch {
			case isAlwaysOwned(buffer):
				s.own(buffer, in.rw.At(payload.AtStart(block)).Constant(payload.Bool(true)))
			case !isFunctionArg(buffer):
				s.own(buffer, in.rw.AddArg(block, payload.I1))
			}
		}
		for op := range block.Ops() {
			s.visit(op, live)
		}
	}
}

func isFunctionArg(v *payload.Value) bool {
	return v.Owner().Is("func.func") && v.Block() == v.Owner().Body()
}

// isAlwaysOwned reports whether a buffer is one that its function must free or return.
func isAlwaysOwned(v *payload.Value) bool {
	return memref.IsAllocation(v) && !v.Op().Is("memref.alloca") && !v.Op().HasAttr(manualAttr)
}

// liveIns lists for each block the buffers of the region's other blocks that it, or a block after it, uses.
func liveIns(region *payload.Region) map[*payload.Block][]*payload.Value {
	live := map[*payload.Block][]*payload.Value{}
	if len(region.Blocks()) < 2 {
		return live
	}
	var visit func(block *payload.Block) []*payload.Value
	visit = func(block *payload.Block) []*payload.Value {
		if found, known := live[block]; known {
			return found
		}
		var found []*payload.Value
		add := func(values []*payload.Value) {
			for _, v := range values {
				if isBuffer(v) && v.Block() != block && v.Block().Region() == region && !isFunctionArg(v) && !slices.Contains(found, v) {
					found = append(found, v)
				}
			}
		}
		block.Walk(func(op *payload.Op) { add(op.Operands()) })
		for _, next := range block.Last().Successors() {
			add(visit(next))
		}
		live[block] = found
		return found
	}
	for _, block := range region.Blocks() {
		visit(block)
	}
	return live
}

func (s *scope) own(buffer, condition *payload.Value) {
	s.owned = append(s.owned, buffer)
	s.condition[buffer] = condition
}

func (s *scope) notOwned() *payload.Value {
	if s.never == nil {
		s.never = s.rw.At(payload.AtStart(s.block)).Constant(payload.Bool(false))
	}
	return s.never
}

func (s *scope) visit(op *payload.Op, live map[*payload.Block][]*payload.Value) {
	if !op.Has(payload.Isolated) && !op.Is(scf.InParallelName) {
		for _, region := range op.Regions() {
			s.region(region)
		}
	}
	s.rw.InsertBefore(op)
	switch {
	case op.Is("cf.br", "cf.cond_br"):
		s.branch(op, live)
	case op.Has(payload.Terminator):
		s.leave(op)
	case len(buffersAmong(op.Results())) == 0 && !trait.Forwards(op):
	case trait.Forwards(op), op.Is("func.call") && s.passesOwnership(s.symbols.Resolve(op, op.Attr("callee"))):
		s.addConditionResults(op)
	default:
		for _, buffer := range buffersAmong(op.Results()) {
			if op.Is("func.call", "func.call_indirect") || isAlwaysOwned(buffer) {
				s.own(buffer, s.rw.Constant(payload.Bool(true)))
			}
		}
	}
}

// addConditionResults gives op a condition for each buffer that it takes into its regions or gives as a result.
func (s *scope) addConditionResults(op *payload.Op) {
	spec := op.Spec()
	count := op.NumResults()
	for range buffersAmong(op.Results()) {
		spec.Results = append(spec.Results, payload.I1)
	}
	last := len(spec.Operands) - 1
	if trait.Forwards(op) {
		for range buffersAmong(op.Operands()) {
			spec.Operands[last] = append(spec.Operands[last], s.notOwned())
		}
	}
	if len(spec.Results) == count {
		s.rw.SetOperands(op, spec.Operands...)
		return
	}
	for _, region := range op.Regions() {
		spec.Regions = append(spec.Regions, s.rw.TakeRegion(region))
	}
	results := s.rw.CreateFrom(op.Def(), spec).Results()
	s.rw.Replace(op, results[:count]...)
	for i, buffer := range buffersAmong(slices.Clone(results[:count])) {
		if !yieldsFalse(results[count+i]) {
			s.own(buffer, results[count+i])
		}
	}
}

// yieldsFalse reports whether a condition is the result of a conditional whose branches all give false.
func yieldsFalse(condition *payload.Value) bool {
	op := condition.DefinedBy(scf.IfName, scf.IndexSwitchName)
	return op != nil && !slices.ContainsFunc(op.Regions(), func(region *payload.Region) bool {
		return !region.Entry().Last().Operand(condition.Index()).Mixed().Is(0)
	})
}

// release builds the dealloc that ends the block, where guard holds if it is not nil.
// It returns the conditions under which the retained buffers are still owned.
func (s *scope) release(retained []*payload.Value, guard *payload.Value) []*payload.Value {
	if len(retained)+len(s.owned) == 0 {
		return nil
	}
	if len(s.owned) == 0 {
		return slices.Repeat([]*payload.Value{s.notOwned()}, len(retained))
	}
	b := s.rw.Builder
	var bases, conditions []*payload.Value
	for _, buffer := range s.owned {
		condition := s.condition[buffer]
		if guard != nil {
			condition = b.Value("arith.andi", condition, guard)
		}
		if t := buffer.Type(); !memref.IsStrided(t) {
			buffer = memref.ReinterpretCast(b, buffer, memref.Reshaped(t, nil), memref.Layout{})
		}
		base, _ := memref.ExtractStridedMetadata(b, buffer)
		bases = append(bases, base)
		conditions = append(conditions, condition)
	}
	return bufferization.Dealloc(b, bases, conditions, retained).Results()
}

// branch passes to each successor the conditions of the buffers that it takes as arguments, then of those that it uses.
func (s *scope) branch(op *payload.Op, live map[*payload.Block][]*payload.Value) {
	groups := op.Groups()
	for i, next := range op.Successors() {
		var guard *payload.Value
		if op.Is("cf.cond_br") {
			guard = op.Operand(0)
			if i == 1 {
				guard = s.rw.Value("arith.xori", guard, s.rw.Constant(payload.Bool(true)))
			}
		}
		passed := &groups[len(groups)-len(op.Successors())+i]
		args := buffersAmong(slices.Clone(*passed))
		for j, condition := range s.release(append(args, live[next]...), guard) {
			if j < len(args) || !isAlwaysOwned(live[next][j-len(args)]) {
				*passed = append(*passed, condition)
			}
		}
	}
	s.rw.SetOperands(op, groups...)
}

func (s *scope) leave(op *payload.Op) {
	if parent := op.Parent(); !parent.Is("func.func") || s.passesOwnership(parent) {
		if conditions := s.release(buffersAmong(op.Operands()), nil); len(conditions) > 0 {
			groups := op.Groups()
			groups[len(groups)-1] = append(groups[len(groups)-1], conditions...)
			s.rw.SetOperands(op, groups...)
		}
		return
	}
	var returned []*payload.Value
	for i, v := range op.Operands() {
		if isBuffer(v) {
			returned = append(returned, s.surelyOwned(v))
			s.rw.SetOperand(op, i, returned[len(returned)-1])
		}
	}
	s.release(returned, nil)
}

// conditionOf is the condition under which the block owns the allocation behind a buffer.
func (s *scope) conditionOf(buffer *payload.Value) *payload.Value {
	op := buffer.Op()
	switch {
	case s.condition[buffer] != nil:
		return s.condition[buffer]
	case op.Is("arith.select"):
		return s.rw.Value(op.Name(), op.Operand(0), s.conditionOf(op.Operand(1)), s.conditionOf(op.Operand(2)))
	case trait.ViewSource(buffer) != nil:
		return s.conditionOf(trait.ViewSource(buffer))
	}
	return s.notOwned()
}

// surelyOwned returns a buffer that the caller can free: v where the block owns it, and otherwise a copy.
func (s *scope) surelyOwned(v *payload.Value) *payload.Value {
	b := s.rw.Builder
	condition := s.conditionOf(v)
	if condition.Mixed().Is(1) {
		return v
	}
	result := scf.BuildIf(b, condition,
		func(*payload.Builder) []*payload.Value { return []*payload.Value{v} },
		func(b *payload.Builder) []*payload.Value { return []*payload.Value{bufferization.Clone(b, v)} }).Result(0)
	s.own(result, b.Constant(payload.Bool(true)))
	return result
}
