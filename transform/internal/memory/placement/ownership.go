package placement

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// A buffer that leaves its block has exactly one owner at any time: first its allocation, and then the block argument
// or result that control flow passes it to. Which one that is may be known only at run time, so each memref that a loop
// or a conditional passes on gets an i1 beside it. What a loop is given from outside stays its giver's.
//
// At the end of a block, each owner is compared with the memrefs that the terminator passes on, by pointer unless the
// answer is known. The first that is the same buffer becomes its owner; if there is none, nothing can reach the buffer
// any more, and it is freed. So a loop that makes a buffer in each iteration holds two at most:
//
//	scf.for iter_args(%old = %init) {      scf.for iter_args(%old = %init, %owned = false) {
//	  %new = memref.alloc              =>    %new = memref.alloc
//	                                         scf.if %owned { memref.dealloc %old }
//	  scf.yield %new                         scf.yield %new, true

// owner is a memref whose block must free it, or pass it on, if a condition holds.
type owner struct{ buffer, condition *payload.Value }

// releaseIn frees what dies in the regions of an op that passes no ownership on.
func (p *plan) releaseIn(rw *payload.Rewriter, op *payload.Op) {
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			p.release(rw, block, nil)
		}
	}
}

// release frees what dies in a block. For each memref that its terminator passes on, it returns whether that is an owner.
func (p *plan) release(rw *payload.Rewriter, block *payload.Block, owners []owner) []*payload.Value {
	for _, op := range slices.Collect(block.Ops()) {
		if p.carriers[op] && hasSingleBlocks(op) {
			owners = append(owners, p.carryOwnership(rw, op)...)
			continue
		}
		p.releaseIn(rw, op)
		for _, result := range op.Results() {
			if p.escaping[result] {
				owners = append(owners, owner{buffer: result})
			}
		}
	}
	exit := block.Last()
	// A later block, or a region of the terminator, can use a buffer that is not passed to it.
	if exit == nil || len(block.Region().Blocks()) > 1 || len(exit.Regions()) > 0 {
		return nil
	}
	rw.InsertBefore(exit)
	b := rw.At(payload.Before(exit))
	passed := memrefs(exit.Operands())
	owns := make([]*payload.Value, len(passed))
	for _, o := range owners {
		left := o.condition
		if left == nil {
			left = b.Constant(payload.Bool(true))
		}
		for i, v := range passed {
			same := isSameBuffer(b, o.buffer, v)
			if same == nil {
				continue
			}
			taken := arith.Folded(b, "arith.andi", left, same)
			left = arith.Folded(b, "arith.xori", left, taken)
			if owns[i] != nil {
				taken = arith.Folded(b, "arith.ori", owns[i], taken)
			}
			owns[i] = taken
		}
		freeIf(b, left, o.buffer)
	}
	return owns
}

func hasSingleBlocks(op *payload.Op) bool {
	return !slices.ContainsFunc(op.Regions(), func(region *payload.Region) bool { return len(region.Blocks()) != 1 })
}

// isSameBuffer gives whether v is a view of an owner's buffer, or nil if it cannot be.
func isSameBuffer(b *payload.Builder, owned, v *payload.Value) *payload.Value {
	base := alias.Base(v)
	switch {
	case base == owned:
		return b.Constant(payload.Bool(true))
	case base.Block() != owned.Block() || memref.IsAllocation(base):
		return nil
	case memref.IsAllocation(owned) && !slices.Contains(alias.Aliases(owned), base):
		return nil
	}
	pointer := func(buffer *payload.Value) *payload.Value {
		spec := payload.Spec{Args: []*payload.Value{buffer}, Results: []*payload.Type{payload.Index}}
		return b.Create("memref.extract_aligned_pointer_as_index", spec).Result(0)
	}
	return arith.CmpI(b, "eq", pointer(owned), pointer(v))
}

func freeIf(b *payload.Builder, condition, buffer *payload.Value) {
	holds, known := condition.ConstantInt()
	switch {
	case !known:
		scf.BuildIf(b, condition, func(then *payload.Builder) []*payload.Value {
			memref.Dealloc(then, buffer)
			return nil
		}, nil)
	case holds != 0:
		memref.Dealloc(b, buffer)
	}
}

// carryOwnership gives an op an i1 for each memref among its operands, block arguments and results, and returns the last.
func (p *plan) carryOwnership(rw *payload.Rewriter, op *payload.Op) []owner {
	rw.InsertBefore(op)
	no := rw.Constant(payload.Bool(false))
	for _, region := range op.Regions() {
		block := region.Entry()
		var owners []owner
		for _, arg := range memrefs(block.Args()) {
			owners = append(owners, owner{arg, rw.AddArg(block, payload.I1)})
		}
		owns := p.release(rw, block, owners)
		for i := range owns {
			if owns[i] == nil {
				owns[i] = no
			}
		}
		rw.SetOperands(block.Last(), appendedToLast(block.Last().Groups(), owns)...)
	}
	spec := op.Spec()
	spec.Operands = appendedToLast(spec.Operands, slices.Repeat([]*payload.Value{no}, len(memrefs(op.Operands()))))
	spec.Results = append(spec.Results, slices.Repeat([]*payload.Type{payload.I1}, len(memrefs(op.Results())))...)
	for _, region := range op.Regions() {
		spec.Regions = append(spec.Regions, rw.TakeRegion(region))
	}
	rw.InsertBefore(op)
	wider := rw.Create(op.Name(), spec).Results()
	results := wider[:op.NumResults()]
	rw.Replace(op, results...)
	var owners []owner
	for i, result := range memrefs(results) {
		owners = append(owners, owner{result, wider[len(results)+i]})
	}
	return owners
}

func appendedToLast(groups [][]*payload.Value, more []*payload.Value) [][]*payload.Value {
	if len(more) > 0 {
		last := len(groups) - 1
		groups[last] = slices.Concat(groups[last], more)
	}
	return groups
}
