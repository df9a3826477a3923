package fusion

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// source is a result of a loop nest that is put together from tiles, each written once.
type source struct {
	nest  []scf.Loop
	write tensor.InsertSliceOp
}

func sourceOf(result *payload.Value) (source, error) {
	s := source{}
	v := result
	for {
		loop := scf.Loop{Op: v.Op()}
		s.nest = append(s.nest, loop)
		var ok bool
		s.write, ok = writeTo(loop, v.Index())
		if ok {
			break
		}
		if !loop.IsParallel() {
			arg := loop.IterArg(v.Index())
			v = loop.Yielded()[v.Index()]
			ok = v.Op().Is(scf.ForName, scf.ForallName) && arg.OnlyUse() == scf.Loop{Op: v.Op()}.InitUse(v.Index())
		}
		if !ok {
			return s, fmt.Errorf("the loop does not put result %d together by inserting one slice per iteration", result.Index())
		}
	}
	partition := legality.PartitionOf(s.nest, s.write.Slice(), result)
	if verdict := partition.Once.And(partition.Whole); !verdict.IsSafe() {
		return s, fmt.Errorf("the tiles of the loop's result %d are not known to be final and complete: %s", result.Index(), verdict.Reason)
	}
	return s, nil
}

// Consumer moves an op that uses a result of an scf.for nest or an scf.forall into the loop, where it
// runs on each tile as that is made. It returns the tile of the consumer and the new loops.
// If it fails, nothing has changed.
//
//	consumer(loop { insert(tile) }) => loop { insert(tile); insert(consumer(tile)) }
func Consumer(rw *payload.Rewriter, loop, op *payload.Op) (tiling.Nest, error) {
	consumer, err := tiling.Of(op)
	if err != nil {
		return tiling.Nest{}, err
	}
	operand := slices.IndexFunc(op.Operands(), func(v *payload.Value) bool { return v.Op() == loop })
	switch {
	case !loop.Is(scf.ForName, scf.ForallName):
		return tiling.Nest{}, fmt.Errorf("a consumer can be fused into an scf.for or an scf.forall, and not into %s", loop.Name())
	case operand < 0:
		return tiling.Nest{}, fmt.Errorf("%s takes no result of the loop as an operand", op.Name())
	case op.Block() != loop.Block():
		return tiling.Nest{}, fmt.Errorf("%s is not in the same block as the loop", op.Name())
	case !recomputable(op):
		return tiling.Nest{}, fmt.Errorf("%s has effects, so it cannot move into the loop", op.Name())
	}
	f := consumerFusion{rw: rw, loop: scf.Loop{Op: loop}, consumer: consumer}
	f.source, err = sourceOf(op.Operand(operand))
	if err != nil {
		return tiling.Nest{}, err
	}
	if err := f.collectPrerequisites(op); err != nil {
		return tiling.Nest{}, err
	}
	if err := rw.Try(func() error { return f.build(operand) }); err != nil {
		return tiling.Nest{}, fmt.Errorf("%s cannot run on one tile at a time: %w", op.Name(), err)
	}
	return f.commit(), nil
}

type consumerFusion struct {
	source
	rw       *payload.Rewriter
	loop     scf.Loop
	consumer tiling.Op
	// prerequisites stand after the loop, and compute what the consumer needs besides its results.
	prerequisites []*payload.Op

	piece        tiling.Piece
	destinations []*payload.Value
	// tiles has, for each slice that the piece takes of a result of the loop, the write that makes it.
	tiles map[*payload.Op]tensor.InsertSliceOp
}

func (f *consumerFusion) collectPrerequisites(user *payload.Op) (err error) {
	user.Walk(func(inner *payload.Op) {
		for _, v := range inner.Operands() {
			switch op := v.Op(); {
			case err != nil || op == nil || op.Block() != f.loop.Block() || op.Before(f.loop.Op) || slices.Contains(f.prerequisites, op):
			case op == f.loop.Op && (inner == f.consumer.Op || inner.Is("tensor.dim") && sameShapeInit(v) != nil):
			case op == f.loop.Op:
				err = fmt.Errorf("%s also needs the loop's whole result, through %s", f.consumer.Name(), inner.Name())
			case !recomputable(op):
				err = fmt.Errorf("%s needs a %s that comes after the loop and has effects", f.consumer.Name(), op.Name())
			default:
				err = f.collectPrerequisites(op)
				f.prerequisites = append(f.prerequisites, op)
			}
		}
	})
	return err
}

// sameShapeInit is the first value of a loop's result, if the loop only inserts slices into it.
func sameShapeInit(result *payload.Value) *payload.Value {
	if _, err := sourceOf(result); err != nil {
		return nil
	}
	return scf.Loop{Op: result.Op()}.InitUse(result.Index()).Value()
}

func (f *consumerFusion) innermost() scf.Loop { return f.nest[len(f.nest)-1] }

// build makes the consumer's tile in the loop. At this stage it slices the loop's own results.
func (f *consumerFusion) build(operand int) (err error) {
	f.rw.InsertBefore(f.consumer.Op)
	b := f.rw.At(f.innermost().InBody())
	slice := f.write.Slice()
	if !slice.HasUnitStrides() {
		return errors.New("the loop's tiles skip elements")
	}
	f.destinations, err = f.consumer.Destinations(f.rw.Builder)
	if err != nil {
		return err
	}
	f.piece, err = f.consumer.OperandTile(b, operand, payload.Box{Offsets: slice.Offsets, Sizes: slice.Sizes})
	if err != nil {
		return err
	}
	f.tiles = map[*payload.Op]tensor.InsertSliceOp{}
	for _, result := range f.loop.Results() {
		for _, user := range result.Users() {
			if !f.loop.Contains(user) || user.Is("tensor.dim") {
				continue
			}
			other, err := sourceOf(result)
			if err != nil {
				return err
			}
			if !user.Is(tensor.ExtractSliceName) || other.nest[len(other.nest)-1] != f.innermost() ||
				!alias.SameSlice(shaped.SliceOf(user), other.write.Slice()) {
				return fmt.Errorf("it needs more of the loop's result %d than the tile that an iteration makes", result.Index())
			}
			f.tiles[user] = other.write
		}
	}
	for _, destination := range f.destinations {
		if op := destination.Op(); op != nil && op != f.loop.Op && op.Block() == f.loop.Block() &&
			f.loop.Before(op) && !slices.Contains(f.prerequisites, op) {
			if err := f.collectPrerequisites(op); err != nil {
				return err
			}
			f.prerequisites = append(f.prerequisites, op)
		}
	}
	return nil
}

func (f *consumerFusion) commit() tiling.Nest {
	rw := f.rw
	for _, op := range f.prerequisites {
		rw.Move(op, payload.Before(f.loop.Op))
	}
	for i, result := range f.loop.Results() {
		rw.ReplaceUsesIf(result, f.loop.InitUse(i).Value(), func(use *payload.Use) bool {
			early := f.loop.Contains(use.Owner()) || slices.Contains(f.prerequisites, f.loop.Block().AncestorOf(use.Owner()))
			return early && use.Owner().Is("tensor.dim")
		})
	}
	inits := slices.Clone(f.destinations)
	for i, init := range inits {
		if init.Op() == f.loop.Op {
			inits[i] = f.loop.InitUse(init.Index()).Value()
		}
	}
	for _, slice := range f.piece.Slices() {
		if write, ok := f.tiles[slice]; ok {
			rw.Replace(slice, asSlice(rw.At(payload.Before(slice)), write.Source(), slice))
		}
	}
	for i, loop := range f.nest {
		f.nest[i] = loop.Carry(rw, inits...)
		inits = f.nest[i].IterArgs()[loop.NumResults():]
	}
	results := f.writeBack(inits)
	rw.Replace(f.consumer.Op, results...)
	return tiling.Nest{Piece: f.piece, Loops: f.nest}
}

// asSlice gives a tile the type of the slice that it stands for, restoring dropped unit dimensions.
func asSlice(b *payload.Builder, tile *payload.Value, slice *payload.Op) *payload.Value {
	t := slice.Result(0).Type()
	sizes := shaped.SliceOf(slice).Sizes
	if tile.Type().Rank() < t.Rank() {
		return tensor.InsertSlice(b, tile, tensor.Empty(b, sizes, t.Elem()), shaped.Whole(sizes))
	}
	return tensor.Cast(b, tile, t)
}

// writeBack makes the consumer's tile update the newly carried tensors, and returns the nest's new results.
func (f *consumerFusion) writeBack(carried []*payload.Value) []*payload.Value {
	rw := f.rw
	loop := f.innermost()
	values := slices.Clone(carried)
	for i, v := range f.piece.Values {
		init := trait.TiedInit(v)
		if init != nil && init.Value().Op().Is(tensor.ExtractSliceName) && init.Value().Op().Operand(0) == f.destinations[i] {
			rw.SetOperand(init.Value().Op(), 0, carried[i])
		}
		place := shaped.UnitSlice(f.piece.Places[i].Offsets, f.piece.Places[i].Sizes)
		if loop.IsParallel() {
			tensor.ParallelInsertSlice(rw.At(payload.AtEnd(scf.Forall(loop).Writes())), v, carried[i], place)
		} else {
			values[i] = tensor.InsertSlice(rw.At(loop.InBody()), v, carried[i], place)
		}
	}
	for _, loop := range slices.Backward(f.nest) {
		first := loop.NumResults() - len(values)
		for i, v := range values {
			if !loop.IsParallel() {
				loop.SetYielded(rw, first+i, v)
			}
		}
		values = loop.Results()[first:]
	}
	return values
}
