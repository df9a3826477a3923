package togpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// LaunchOptions sizes the blocks that Launch makes.
type LaunchOptions struct {
	Threads int64
	// WorkgroupBytes is the workgroup memory that a block may have.
	WorkgroupBytes int64
}

// Launch runs an op on memrefs as a kernel: an scf.forall with one block for each iteration, and any other op as one block.
//
// The threads of a block go through its ops together. All of them compute what only reads. Each op that writes is shared
// among them or, failing that, left to thread 0, and stands between two barriers. So the block acts as if it ran the ops
// in order, and only loops that were declared parallel, and the terms of reductions, change their order.
//
//	forall (%b) { A; forall (%i) { B } }  =>  launch { barrier; shared(A); barrier; for %i = thread id step threads { B }; barrier }
func Launch(rw *payload.Rewriter, op *payload.Op, o LaunchOptions) (*payload.Op, error) {
	if err := blockLimits.check([]int64{o.Threads, 1, 1}); err != nil {
		return nil, err
	}
	if err := checkLaunchable(op); err != nil {
		return nil, err
	}
	var ranges []scf.Range
	if op.Is(scf.ForallName) {
		ranges = scf.Loop{Op: op}.Ranges()
	}
	rw.InsertBefore(op)
	counts := tripCounts(rw.Builder, ranges)
	blocks := product(rw.Builder, counts)
	launch := wrapInLaunch(rw, op)
	resize(rw, launch, gpu.Blocks, []payload.Mixed{blocks, payload.Static(1), payload.Static(1)})
	resize(rw, launch, gpu.Threads, shaped.Statics([]int64{o.Threads, 1, 1}))
	b := rw.At(payload.Before(op))
	block := gpu.ID(b, gpu.BlockIDName, 0).Mixed()
	t := team{rw: rw, id: gpu.ID(b, gpu.ThreadIDName, 0).Mixed(), size: o.Threads}
	if op.Is(scf.ForallName) {
		scf.Loop{Op: op}.Inline(rw, iteration(b, ranges, counts, block)...)
	}
	placeBlockBuffers(rw, launch, block, o.WorkgroupBytes)
	t.shareBlock(launch.Body())
	return launch, nil
}

func checkLaunchable(root *payload.Op) (err error) {
	if gpu.KernelAround(root) != nil {
		return errors.New("the op is inside a kernel already")
	}
	if root.Enclosing(scf.ForallName) != nil {
		return errors.New("the op is inside an scf.forall; launch the outermost loop")
	}
	if root.NumResults() > 0 || root.Has(payload.Terminator) {
		return errors.New("a kernel gives no results; bufferize first")
	}
	isOutside := func(buffer *payload.Value) bool { return !alias.Base(buffer).IsInside(root) }
	isIn := func(space gpu.Space) func(*payload.Value) bool {
		return func(buffer *payload.Value) bool { return gpu.SpaceOf(buffer.Type()) == space }
	}
	root.Walk(func(op *payload.Op) {
		isFlow := trait.Has[trait.RegionFlow](op)
		known := op.Accesses(func(payload.Access, *payload.Value) {})
		switch {
		case err != nil:
		case slices.ContainsFunc(op.ResultTypes(), (*payload.Type).IsTensor):
			err = fmt.Errorf("%s is on tensors; bufferize first", describe(op))
		case op.Dialect() == "gpu" && !op.Is(gpu.BarrierName):
			err = fmt.Errorf("%s is GPU code already", describe(op))
		case op.Is(gpu.BarrierName) && isInThreadLoop(op, root):
			err = fmt.Errorf("%s stands in a loop that threads would share", describe(op))
		case op.Is("memref.alloc", "memref.alloca") && boundedShape(op) == nil:
			err = fmt.Errorf("the size of %s has no static bound, and a kernel cannot allocate", describe(op))
		case !isFlow && slices.ContainsFunc(accessed(op, payload.Frees), isOutside):
			err = fmt.Errorf("%s frees a buffer of the host", describe(op))
		case !isFlow && slices.ContainsFunc(accessed(op, payload.Writes), isIn(gpu.Private)) && !isInThreadLoop(op, root):
			err = fmt.Errorf("%s writes private memory, and threads would share it", describe(op))
		case slices.ContainsFunc(accessed(op, payload.Allocates), isIn(gpu.Workgroup)) && isInThreadLoop(op, root):
			err = fmt.Errorf("%s allocates workgroup memory in a loop that threads would share", describe(op))
		case !known && len(op.Regions()) == 0 && !op.Is(gpu.BarrierName, "cf.assert"):
			err = fmt.Errorf("%s has effects that are not known", describe(op))
		case !isFlow && op.NumResults() > 0 && len(accessed(op, payload.Writes)) > 0 && !isInThreadLoop(op, root):
			err = fmt.Errorf("%s both writes and gives a result, so it can be left neither to all threads nor to one", describe(op))
		}
	})
	return err
}

// isInThreadLoop reports whether an scf.forall inside root holds op.
func isInThreadLoop(op, root *payload.Op) bool {
	loop := op.Enclosing(scf.ForallName)
	return loop != nil && loop != root
}

func tripCounts(b *payload.Builder, ranges []scf.Range) []payload.Mixed {
	counts := make([]payload.Mixed, len(ranges))
	for i, r := range ranges {
		counts[i] = affine.Max(b, affine.CeilDiv(b, affine.Sub(b, r.Upper, r.Lower), r.Step), payload.Static(0))
	}
	return counts
}

// iteration gives the induction variables at a number in row-major order.
func iteration(b *payload.Builder, ranges []scf.Range, counts []payload.Mixed, number payload.Mixed) []*payload.Value {
	ivs := delinearize(b, number, counts)
	for i, r := range ranges {
		ivs[i] = affine.Add(b, r.Lower, affine.Mul(b, ivs[i], r.Step))
	}
	return b.IndexValues(ivs)
}

// team is the threads of one block.
type team struct {
	rw   *payload.Rewriter
	id   payload.Mixed
	size int64
}

func (t team) shareBlock(block *payload.Block) {
	for _, op := range block.BodyOps() {
		switch {
		case len(accessed(op, payload.Writes)) == 0:
		case holdsSharedWork(op):
			for _, region := range op.Regions() {
				for _, inner := range region.Blocks() {
					t.shareBlock(inner)
				}
			}
		default:
			t.rw.InsertAfter(op)
			gpu.Barrier(t.rw.Builder)
			t.rw.InsertBefore(op)
			gpu.Barrier(t.rw.Builder)
			t.share(op)
		}
	}
}

// holdsSharedWork reports whether op is control flow that all threads have to follow.
func holdsSharedWork(op *payload.Op) (found bool) {
	if !trait.Has[trait.RegionFlow](op) || op.Is(scf.ForallName) {
		return false
	}
	op.Walk(func(inner *payload.Op) {
		found = found || linalg.IsStructured(inner) || inner.Is(scf.ForallName, "memref.copy", gpu.BarrierName)
	})
	return found || op.NumResults() > 0
}

func (t team) share(op *payload.Op) {
	isIrregular := func(v *payload.Value) bool { return !v.Type().IsRanked() || v.Type().Elem().IsShaped() }
	if op.Is("memref.copy") && !slices.ContainsFunc(op.Operands(), isIrregular) {
		structured := linalg.Copy(t.rw.Builder, op.Operand(0), op.Operand(1))
		t.rw.Erase(op)
		op = structured.Op
	}
	if s, structured := linalg.AsStructured(op); structured {
		if t.reducesFasterTogether(s) {
			t.reduce(s)
			return
		}
		op = t.pointwise(s)
	}
	if op.Is(scf.ForallName) {
		t.shareLoop(scf.Loop{Op: op})
		return
	}
	t.rw.InsertBefore(op)
	t.rw.Move(op, payload.AtStart(t.onFirst(t.rw.Builder, func(*payload.Builder) {}).Then()))
}

func (t team) onFirst(b *payload.Builder, body func(*payload.Builder)) scf.If {
	return when(b, arith.CmpI(b, "eq", t.id.Value, b.Index(0)), body)
}

// pointwise returns an scf.forall over the parallel loops of s, or s itself unless that is shown to be safe.
func (t team) pointwise(s linalg.Structured) *payload.Op {
	sizes := shaped.Repeated(0, s.NumLoops())
	for _, loop := range s.LoopsOfKind(payload.Parallel) {
		sizes[loop] = payload.Static(1)
	}
	onlySafe := func(_ *payload.Op, verdict legality.Verdict) error {
		if !verdict.IsSafe() {
			return errors.New(verdict.Reason)
		}
		return nil
	}
	nest, err := tiling.Tile(t.rw, s.Op, tiling.Options{Sizes: sizes, Form: tiling.Forall, Judge: onlySafe})
	if err != nil || len(nest.Loops) == 0 {
		return s.Op
	}
	return nest.Loops[0].Op
}

// shareLoop deals the iterations out in turn, so that neighbouring threads touch neighbouring elements.
func (t team) shareLoop(loop scf.Loop) {
	t.rw.InsertBefore(loop.Op)
	b := t.rw.At(t.rw.Point())
	ranges := loop.Ranges()
	counts := tripCounts(b, ranges)
	total := product(b, counts)
	number := t.id
	switch most := mostIterations(counts); {
	case total.Is(t.size):
	case most != payload.Dynamic && most <= t.size:
		b.SetPoint(payload.AtStart(when(b, below(b, t.id, total), func(*payload.Builder) {}).Then()))
	default:
		turns := scf.NewFor(b, t.id.Value, b.IndexValue(total), b.Index(t.size))
		b.SetPoint(payload.AtStart(turns.Body()))
		number = turns.IV().Mixed()
	}
	ivs := iteration(b, ranges, counts, number)
	loop.MoveBody(t.rw, b.Point(), ivs, nil)
	t.rw.Erase(loop.Op)
}

// mostIterations bounds a product of counts, or is payload.Dynamic.
func mostIterations(counts []payload.Mixed) int64 {
	most := int64(1)
	for _, count := range counts {
		upper, bounded := bounds.Upper(count)
		if !bounded {
			return payload.Dynamic
		}
		most = shaped.Mul(most, upper)
	}
	return most
}
