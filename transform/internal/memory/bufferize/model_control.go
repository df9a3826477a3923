package bufferize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// carrier is one value that an scf.for or scf.while passes from each iteration to the next.
type carrier struct {
	init, yielded *payload.Use
	arg           *payload.Value
}

// backEdge is the terminator that starts the next iteration of a loop.
func backEdge(loop *payload.Op) *payload.Op {
	return loop.Region(len(loop.Regions()) - 1).Entry().Last()
}

func carrierOf(loop *payload.Op, i int) carrier {
	first := loop.Body()
	yield := backEdge(loop)
	count := yield.NumOperands()
	return carrier{init: loop.Use(loop.NumOperands() - count + i), yielded: yield.Use(i), arg: first.Arg(first.NumArgs() - count + i)}
}

// carriedIndex is the position among the carried values of one of a loop's inits.
func carriedIndex(init *payload.Use) int {
	return init.Index() - (init.Owner().NumOperands() - backEdge(init.Owner()).NumOperands())
}

// keepsBuffer reports whether each region of a loop passes on, at a position, the buffer that it was given.
func (a *analysis) keepsBuffer(loop *payload.Op, i int) bool { return a.changingUse(loop, i) == nil }

// changingUse is the terminator operand at which keepsBuffer fails, or nil.
func (a *analysis) changingUse(loop *payload.Op, i int) *payload.Use {
	for _, region := range loop.Regions() {
		block := region.Entry()
		arg := i
		operand := i
		if loop.Is(scf.ForName) {
			arg++
		} else if block.Last().Is(scf.ConditionName) {
			operand++
		}
		if last := block.Last(); operand < last.NumOperands() && isTensor(last.Operand(operand)) &&
			(arg >= block.NumArgs() || !a.areEquivalent(last.Operand(operand), block.Arg(arg))) {
			return last.Use(operand)
		}
	}
	return nil
}

// A loop that may not run at all returns its inits, and so reads them.
func forReads(a *analysis, use *payload.Use) bool {
	count, known := scf.For{Op: use.Owner()}.TripCount()
	return !known || count == 0 || a.isRead(carrierOf(use.Owner(), carriedIndex(use)).arg)
}

func loopResult(a *analysis, use *payload.Use) []alias {
	loop := use.Owner()
	i := carriedIndex(use)
	if i >= loop.NumResults() || loop.Result(i).Type() != use.Value().Type() {
		return nil
	}
	if a.keepsBuffer(loop, i) {
		return []alias{{use, loop.Result(i), same}}
	}
	return []alias{{use, loop.Result(i), overlaps}}
}

func loopInit(a *analysis, v *payload.Value) []alias {
	if v.IsArg() {
		return nil
	}
	return loopResult(a, carrierOf(v.Op(), v.Index()).init)
}

func verifyLoop(a *analysis, loop *payload.Op) error {
	for i := range max(loop.NumResults(), loop.NumOperands()) {
		if use := a.changingUse(loop, i); use != nil && !a.AllowLoopAllocations {
			return use.Owner().Errorf("operand %d is not in the buffer of the value that the loop carries there, "+
				"so each iteration would allocate", use.Index()).
				Helpf("compute it into the carried value, or allow this with allow_return_allocs_from_loops")
		}
	}
	return nil
}

// sharedYields lists what a loop must copy as it passes it on. The analysis takes each carried
// value to have a buffer of its own, that of its init or a new one.
func sharedYields(a *analysis, loop *payload.Op) []*payload.Use {
	var uses []*payload.Use
	if loop.Is(scf.WhileName) {
		for use := range tensorUses(loop.Body().Last()) {
			if !a.keepsBuffer(loop, use.Index()-1) {
				uses = append(uses, use)
			}
		}
	}
	// An scf.while gives out only what its first region passes on, so sharing matters only if that region writes.
	isWritten := func(arg *payload.Value) bool { return isTensor(arg) && a.setOf(arg).writes != nil }
	if loop.Is(scf.WhileName) && !slices.ContainsFunc(loop.Body().Args(), isWritten) {
		return uses
	}
	yield := backEdge(loop)
	taken := map[*aliasSet]bool{}
	for use := range tensorUses(yield) {
		if a.keepsBuffer(loop, use.Index()) {
			taken[a.setOf(use.Value())] = true
		}
	}
	for use := range tensorUses(yield) {
		set := a.setOf(use.Value())
		own := carrierOf(loop, use.Index()).arg
		isForeign := func(v *payload.Value) bool {
			return !v.IsInside(loop) || loop.Is(scf.ForName) && v.IsArg() && v.Owner() == loop && v != own
		}
		if taken[set] && !a.keepsBuffer(loop, use.Index()) || slices.ContainsFunc(set.members, isForeign) {
			uses = append(uses, use)
		} else {
			taken[set] = true
		}
	}
	return uses
}

func typeOfCarried(z *bufferizer, v *payload.Value) *payload.Type {
	loop := v.Owner()
	i := v.Index()
	switch {
	case loop.Is(scf.WhileName) && (!v.IsArg() || v.Block() != loop.Body()):
		return z.typeOf(loop.Body().Last().Operand(i + 1))
	case !v.IsArg():
		return z.typeOf(carrierOf(loop, i).arg)
	case loop.Is(scf.ForName):
		i--
	}
	carried := carrierOf(loop, i)
	return z.typeInCycle(v, carried.init.Value(), carried.yielded.Value())
}

// passAs makes an operand a buffer of a type, with any cast just before its op.
func (z *bufferizer) passAs(use *payload.Use, t *payload.Type) {
	z.rw.SetOperand(use.Owner(), use.Index(), memref.Cast(z.rw.At(payload.Before(use.Owner())), z.buffer(use.Value()), t))
}

func rewriteLoop(z *bufferizer, loop *payload.Op) {
	values := slices.Concat(loop.Body().Args(), backEdge(loop).Block().Args())
	slices.Reverse(values)
	values = append(values, loop.Results()...)
	types := z.typesOf(values)
	for use := range tensorUses(loop) {
		z.passAs(use, z.typeOf(carrierOf(loop, carriedIndex(use)).arg))
	}
	z.retype(values, types)
}

func rewriteTerminator(z *bufferizer, op *payload.Op) {
	parent := op.Parent()
	if z.model(parent) == nil {
		z.fail(op.Errorf("it passes tensors to %s, which stays on tensors", parent.Name()))
		return
	}
	// All receivers of an operand get one type, so any edge that leaves the terminator will do.
	var exit trait.Edge
	for _, edge := range trait.Edges(parent) {
		if edge.From == op {
			exit = edge
		}
	}
	for use := range tensorUses(op) {
		z.passAs(use, z.typeOf(exit.Receiver(use)))
	}
}

func typeOfShared(z *bufferizer, v *payload.Value) *payload.Type {
	loop := scf.Loop{Op: v.Owner()}
	i := v.Index()
	if v.IsArg() {
		i -= loop.Rank()
	}
	return z.typeOf(loop.InitUse(i).Value())
}

func rewriteForall(z *bufferizer, op *payload.Op) {
	loop := scf.Loop{Op: op}
	buffers := loop.Inits()
	body := payload.AtStart(op.Body())
	for i, arg := range loop.IterArgs() {
		buffers[i] = z.buffer(buffers[i])
		z.rw.ReplaceUses(arg, z.tensorOver(buffers[i], arg.Type(), body))
	}
	for range buffers {
		z.rw.EraseArg(op.Body(), op.Body().NumArgs()-1)
	}
	spec := payload.Spec{
		Operands: op.Groups(), Results: []*payload.Type{}, Attrs: op.Attrs(), Regions: []*payload.Region{z.rw.TakeRegion(op.Region(0))},
	}
	spec.Operands[len(spec.Operands)-1] = nil
	z.rw.Create(op.Name(), spec)
	z.replace(op, buffers...)
}

// parentResult links a yielded value to the result that it may be. A loop links its inits instead.
func parentResult(_ *analysis, use *payload.Use) []alias {
	parent := use.Owner().Parent()
	if trait.IsLoop(parent) {
		return nil
	}
	return []alias{{use, parent.Result(use.Index()), maybeSame}}
}

// yieldedOrIncoming lists the terminator operands that a result or block argument takes its value from.
func yieldedOrIncoming(a *analysis, v *payload.Value) []alias {
	if v.IsArg() {
		return incoming(a, v)
	}
	var found []alias
	for _, region := range v.Op().Regions() {
		for _, block := range region.Blocks() {
			if block.Last().Is(scf.YieldName, vector.YieldName) {
				found = append(found, alias{block.Last().Use(v.Index()), v, maybeSame})
			}
		}
	}
	return found
}

// branchLinks pairs the operands of a branch with the block arguments that they become.
func branchLinks(branch *payload.Op) []alias {
	edge, known := trait.BranchEdge(branch)
	if !known || branch.Dialect() != "cf" {
		return nil
	}
	links := make([]alias, len(edge.To))
	for i, arg := range edge.To {
		links[i] = alias{edge.Sender(i), arg, maybeSame}
	}
	return links
}

func branchTarget(_ *analysis, use *payload.Use) []alias {
	return slices.DeleteFunc(branchLinks(use.Owner()), func(link alias) bool { return link.use != use })
}

func incoming(_ *analysis, arg *payload.Value) []alias {
	var found []alias
	for _, block := range arg.Block().Region().Blocks() {
		if slices.Contains(block.Last().Successors(), arg.Block()) {
			found = append(found, slices.DeleteFunc(branchLinks(block.Last()), func(link alias) bool { return link.value != arg })...)
		}
	}
	return found
}

func typeOfYielded(z *bufferizer, v *payload.Value) *payload.Type {
	var values []*payload.Value
	var dominance payload.Dominance
	for _, source := range yieldedOrIncoming(nil, v) {
		if v.IsArg() && !dominance.BlockDominates(v.Block(), source.use.Owner().Block()) {
			values = slices.Insert(values, 0, source.use.Value())
		} else {
			values = append(values, source.use.Value())
		}
	}
	if len(values) > 0 && !v.IsArg() {
		return z.commonType(v, values)
	}
	// Should every way into the block lie on a cycle, this is the type that ends the search.
	general := z.types.set(v, bufferType(v.Type(), DynamicLayout, nil))
	if len(values) == 0 {
		return general
	}
	return z.typeInCycle(v, values[0], values[1:]...)
}

// rewriteBlockArgs makes buffers of the arguments of op's blocks, and of what the branches pass to them.
func (z *bufferizer) rewriteBlockArgs(op *payload.Op) {
	args := slices.DeleteFunc(slices.Collect(tensorsOf(op)), func(v *payload.Value) bool { return !v.IsArg() })
	z.retype(args, z.typesOf(args))
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			for _, link := range branchLinks(block.Last()) {
				if isTensor(link.use.Value()) {
					z.passAs(link.use, link.value.Type())
				}
			}
		}
	}
}

func rewriteBranching(z *bufferizer, op *payload.Op) {
	types := z.typesOf(op.Results())
	z.rewriteBlockArgs(op)
	z.retype(op.Results(), types)
}
