package fusion

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// Container is an op, usually a loop, that producers are fused into.
type Container struct {
	// Op changes when a forall is replaced by one with another result.
	Op    *payload.Op
	Judge legality.Judge
}

// Fuse computes the producers inside the container, once for each use there: only the part that is
// needed where the use is a slice, and otherwise all of it. It returns the new ops. The producers stay.
//
//	y = f(x); forall { use(extract_slice(y)) } => y = f(x); forall { use(f(extract_slice(x))) }
func (c *Container) Fuse(rw *payload.Rewriter, producers []*payload.Op) (fused []*payload.Op, err error) {
	pending := make(map[*payload.Op]int, len(producers))
	var candidates []int // Positions, in falling order, of the pending producers that may have a use in the container.
	offer := func(op *payload.Op) {
		if position, ok := pending[op]; ok {
			if at, found := slices.BinarySearchFunc(candidates, position, func(a, b int) int { return b - a }); !found {
				candidates = slices.Insert(candidates, at, position)
			}
		}
	}
	for position, op := range slices.Backward(producers) {
		pending[op] = position
		candidates = append(candidates, position)
	}
	// One producer may gain its first use in the container only when another is fused.
	offerOperands := func(op *payload.Op) {
		for i := range op.NumOperands() {
			offer(op.Operand(i).Op())
		}
	}
	defer rw.Listen(&payload.Listener{Inserted: func(op *payload.Op) { op.Walk(offerOperands) }, Modified: offerOperands})()
	for len(candidates) > 0 {
		producer := producers[candidates[len(candidates)-1]]
		uses := len(c.usesOf(producer))
		if _, ok := pending[producer]; !ok || uses == 0 {
			candidates = candidates[:len(candidates)-1]
			continue
		}
		tiles, err := c.fuseOneUse(rw, producer)
		fused = append(fused, tiles...)
		if err != nil {
			return fused, err
		}
		if uses == 1 || len(c.usesOf(producer)) == 0 {
			delete(pending, producer)
		}
	}
	for _, op := range producers {
		if _, ok := pending[op]; ok {
			return fused, payload.Errorf(payload.Loc{},
				"nothing in the %s uses a result of the %s, so there is nothing to fuse", c.Op.Name(), op.Name()).
				Note(op.Loc(), "this is the producer").Helpf("fuse the ops between the two first")
		}
	}
	return fused, nil
}

// usesOf lists the uses of an op's results by the container or in it.
func (c *Container) usesOf(op *payload.Op) []*payload.Use {
	var uses []*payload.Use
	if c.Op.Contains(op) {
		return nil
	}
	for _, result := range op.Results() {
		for use := range result.Uses() {
			if c.Op.Contains(use.Owner()) {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

func (c *Container) fuseOneUse(rw *payload.Rewriter, op *payload.Op) ([]*payload.Op, error) {
	uses := c.usesOf(op)
	if err := c.Judge(op, legality.Recomputing(op, c.Op)); err != nil {
		return nil, err
	}
	own := slices.IndexFunc(uses, func(use *payload.Use) bool { return use.Owner() == c.Op })
	if own >= 0 && !c.Op.Is(scf.ForallName) {
		return nil, fmt.Errorf("%s is an operand of the %s itself, and cannot move inside: "+
			"only the initial value of an scf.forall can be fused",
			op.Name(), c.Op.Name())
	}
	producer, err := tiling.Of(op)
	if err == nil {
		isSliced := func(use *payload.Use) bool { return use.Owner().Is(tensor.ExtractSliceName) && use.Owner() != c.Op }
		if at := slices.IndexFunc(uses, isSliced); at >= 0 {
			if tile, ok := c.fuseSlice(rw, producer, uses[at].Owner()); ok {
				return []*payload.Op{tile}, nil
			}
		}
		if own >= 0 {
			return c.fuseInit(rw, producer, uses[own])
		}
	}
	if own >= 0 {
		return nil, fmt.Errorf("%s is an operand of the %s itself, and cannot move inside: %w", op.Name(), c.Op.Name(), err)
	}
	user := uses[0].Owner()
	// A copy cannot stand in a forall's terminator; and in the body of a structured op, one that has loops
	// of its own would run once per element.
	for parent := user.Parent(); parent != c.Op; parent = parent.Parent() {
		if parent.Is(scf.InParallelName) || linalg.IsStructured(parent) && linalg.IsStructured(op) {
			user = parent
		}
	}
	clone := rw.At(payload.Before(user)).Clone(op, nil)
	rw.SetOperand(uses[0].Owner(), uses[0].Index(), clone.Result(uses[0].Value().Index()))
	return []*payload.Op{clone}, nil
}

func (c *Container) fuseSlice(rw *payload.Rewriter, producer tiling.Op, op *payload.Op) (*payload.Op, bool) {
	result := op.Operand(0)
	slice := shaped.SliceOf(op)
	if loop, ok := scf.AsLoop(op.Parent()); ok {
		for i, init := range trait.Inits(producer.Op)[:min(producer.NumResults(), len(trait.Inits(producer.Op)))] {
			if arg := carrierOf(loop, init); arg != nil && mayUpdateInPlace(loop, producer, i, result.Index(), slice, arg) {
				producer = producer.WithInit(i, arg)
			}
		}
	}
	piece, v, err := computeSlice(rw, producer, result.Index(), op)
	if err != nil {
		return nil, false
	}
	direct := op.Parent() == c.Op
	rw.Replace(op, v)
	if direct && c.Op.Is(scf.ForallName) && producer.Is("linalg.generic") {
		c.yieldForLaterUses(rw, result, piece, slice)
	}
	return piece.Op, true
}

// carrierOf returns the last block argument of a loop that starts as v, perhaps by way of outer loops.
func carrierOf(loop scf.Loop, v *payload.Value) *payload.Value {
	for i, start := range slices.Backward(loop.Inits()) {
		for start != v {
			outer, ok := scf.AsLoop(start.Owner())
			if !ok || !start.IsArg() || outer.CarriedBy(start) < 0 {
				break
			}
			start = outer.InitUse(outer.CarriedBy(start)).Value()
		}
		if start == v {
			return loop.IterArg(i)
		}
	}
	return nil
}

// mayUpdateInPlace reports whether a tile of a producer can take one of its inits from the tensor
// that a loop carries, which started out equal but which other iterations write to.
func mayUpdateInPlace(loop scf.Loop, producer tiling.Op, init, result int, slice shaped.Slice, carried *payload.Value) bool {
	if !loop.IsParallel() && !readsInit(producer, init) {
		return true
	}
	maps := producer.Maps()
	if init != result && (maps == nil || maps[producer.NumOperands()+init] != maps[producer.NumOperands()+result]) {
		return false
	}
	nest := []scf.Loop{loop}
	whole := loop.InitUse(loop.CarriedBy(carried)).Value()
	for whole != trait.Inits(producer.Op)[init] {
		nest = slices.Insert(nest, 0, scf.Loop{Op: whole.Owner()})
		whole = nest[0].InitUse(nest[0].CarriedBy(whole)).Value()
	}
	write, ok := writeTo(loop, loop.CarriedBy(carried))
	return ok && alias.SameSlice(write.Slice(), slice) && legality.PartitionOf(nest, slice, whole).Once.IsSafe()
}

// readsInit reports whether an op may look at the elements of one of its inits.
func readsInit(op tiling.Op, init int) bool {
	start, end, _ := trait.InitRange(op.Op)
	if body := op.Body(); body != nil && body.NumArgs() == end {
		return body.Arg(start + init).IsUsed()
	}
	return !op.Is("linalg.map", "linalg.pack", "linalg.unpack", "linalg.softmax")
}

// writeTo returns the one insertion by which an iteration updates a result of its loop.
func writeTo(loop scf.Loop, result int) (tensor.InsertSliceOp, bool) {
	if forall, ok := payload.As[scf.Forall](loop.Op); ok {
		if writes := forall.WritesTo(result); len(writes) == 1 {
			return tensor.AsInsertion(writes[0])
		}
		return tensor.InsertSliceOp{}, false
	}
	write, ok := tensor.AsInsertion(loop.Yielded()[result].Op())
	return write, ok && write.Dest() == loop.IterArg(result)
}

// yieldForLaterUses makes the forall put a producer's result together for the uses after it,
// so that the producer is not computed twice.
func (c *Container) yieldForLaterUses(rw *payload.Rewriter, result *payload.Value, piece tiling.Piece, slice shaped.Slice) {
	var dominance payload.Dominance
	isLater := func(use *payload.Use) bool { return dominance.OpDominates(c.Op, use.Owner()) }
	if !slices.ContainsFunc(slices.Collect(result.Uses()), isLater) {
		return
	}
	loop := scf.Loop{Op: c.Op}
	init := trait.TiedInit(result).Value()
	partition := legality.PartitionOf([]scf.Loop{loop}, slice, result)
	if !partition.Whole.IsSafe() || partition.Once.Answer == legality.CannotTell {
		return
	}
	loop = loop.Carry(rw, init)
	c.Op = loop.Op
	arg := loop.IterArg(loop.NumResults() - 1)
	rw.ReplaceUsesIf(init, arg, func(use *payload.Use) bool {
		user := use.Owner()
		if user == loop.Op || !loop.Contains(user) {
			return false
		}
		// Another use might see what other iterations have written.
		return user.Is("tensor.dim") ||
			partition.Once.IsSafe() && user.Is(tensor.ExtractSliceName) && alias.SameSlice(shaped.SliceOf(user), slice)
	})
	b := rw.At(payload.AtStart(scf.Forall(loop).Writes()))
	tensor.ParallelInsertSlice(b, piece.Values[result.Index()], arg,
		shaped.UnitSlice(piece.Places[result.Index()].Offsets, piece.Places[result.Index()].Sizes))
	rw.ReplaceUsesIf(result, loop.Result(loop.NumResults()-1), isLater)
}

// fuseInit computes the first value of a forall's shared output in the iterations that read it.
func (c *Container) fuseInit(rw *payload.Rewriter, producer tiling.Op, use *payload.Use) ([]*payload.Op, error) {
	loop := scf.Loop{Op: c.Op}
	result := use.Value()
	if loop.CarriedFrom(use) < 0 {
		return nil, fmt.Errorf("%s gives a bound of the loop", producer.Name())
	}
	arg := loop.IterArg(loop.CarriedFrom(use))
	var reads []*payload.Op
	var verdict legality.Verdict
	for _, user := range arg.Users() {
		if user.Is(tensor.ExtractSliceName) {
			reads = append(reads, user)
		} else if !user.Is("tensor.dim") && (!user.Is("tensor.parallel_insert_slice") || user.Operand(0) == arg) {
			verdict = legality.Unsafe("%s would no longer see its result", user.Name())
		}
	}
	if len(reads) == 0 {
		return nil, fmt.Errorf("%s initializes a result of the loop, but the loop takes no slice of that", producer.Name())
	}
	if write, ok := writeTo(loop, loop.CarriedBy(arg)); ok {
		verdict = verdict.And(startsEachElementOnce([]scf.Loop{loop}, write.Op, result))
	} else {
		verdict = verdict.And(legality.Doubt("the loop may not write all of its result"))
	}
	verdict.Reason = "it would no longer initialize each element of the loop's result exactly once: " + verdict.Reason
	if err := c.Judge(producer.Op, verdict); err != nil {
		return nil, err
	}
	var destinations, values []*payload.Value
	var tiles []*payload.Op
	err := rw.Try(func() (err error) {
		destinations, err = producer.Destinations(rw.At(payload.Before(c.Op)))
		for i := 0; i < len(reads) && err == nil; i++ {
			piece, v, failure := computeSlice(rw, producer.WithInit(result.Index(), arg), result.Index(), reads[i])
			tiles = append(tiles, piece.Op)
			values = append(values, v)
			err = failure
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s initializes a result of the loop, and cannot be tiled: %w", producer.Name(), err)
	}
	for i, read := range reads {
		rw.Replace(read, values[i])
	}
	rw.SetOperand(c.Op, use.Index(), destinations[result.Index()])
	return tiles, nil
}
