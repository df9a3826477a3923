package registers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/vector/vectorize"
)

// changesIf has, for each extremum, the comparison of a new element with the best so far that holds
// wherever the best may change. Equal floats count, since the sign of a zero may.
var changesIf = [][2]string{
	{"arith.maximumf", "uge"}, {"arith.maxnumf", "uge"}, {"arith.minimumf", "ule"}, {"arith.minnumf", "ule"},
	{"arith.maxsi", "sgt"}, {"arith.maxui", "ugt"}, {"arith.minsi", "slt"}, {"arith.minui", "ult"},
}

// update is how an iteration treats one accumulator: it keeps it, or an op of the body chooses between it and another value.
type update struct {
	*payload.Op
	kept      int    // The operand that is the accumulator.
	predicate string // For an extremum; "" for a select.
}

func updateOf(s linalg.Structured, init int) (update, bool) {
	op := s.Yielded(init).Op()
	if op == nil || op.Block() != s.Body() {
		return update{}, false
	}
	found := update{Op: op, kept: slices.Index(op.Operands(), s.Arg(s.NumInputs()+init))}
	if row := slices.IndexFunc(changesIf, func(row [2]string) bool { return op.Is(row[0]) }); row >= 0 {
		found.predicate = changesIf[row][1]
		return found, found.kept >= 0
	}
	return found, op.Is("arith.select") && found.kept > 0
}

// IsSearch reports whether an op has one reduction, contiguous in its inputs, that only chooses among values, as an argmax
// does, and that cannot simply be shared among lanes.
func IsSearch(s linalg.Structured) bool {
	reductions := s.LoopsOfKind(payload.Reduction)
	if len(reductions) != 1 {
		return false
	}
	selects := false
	for init := range s.NumInits() {
		found, ok := updateOf(s, init)
		if !ok {
			return false
		}
		selects = selects || found.predicate == ""
	}
	r := RolesOf(s)
	r.Lanes = reductions[0]
	return selects && r.IsContiguous() && needsNoMask(s)
}

// VectorizeSearch replaces an op that IsSearch by loops that test a block of its reduction in vectors, and go through the
// block element by element only if it may change the result. If it fails, nothing has changed.
//
// If no element of a block would change the accumulators as they are before it, then they stay so all through the block.
// So ties and NaNs come out exactly as in order. On random data, about log(n) of the n blocks hold a new record.
//
//	for k: best = choose(best, x[k])  =>  for block: if any(x[block] beats best) { for k in block: best = choose(best, x[k]) }
func VectorizeSearch(rw *payload.Rewriter, s linalg.Structured, block int64) error {
	if !s.OnTensors() {
		return errors.New("it must be on tensors")
	}
	if !IsSearch(s) {
		return errors.New("it must have one contiguous reduction whose results are selects and extrema")
	}
	loop := s.LoopsOfKind(payload.Reduction)[0]
	k := kernel{Structured: s, Roles: RolesOf(s), sizes: slices.Repeat([]int64{1}, s.NumLoops())}
	if block < 2 || block > mostElements {
		return fmt.Errorf("a block must have from 2 to %d elements, not %d", mostElements, block)
	}
	if k.Extents[loop] < 2 {
		return errors.New("the reduction must have more than one element")
	}
	// Each accumulator is a scalar, so its operand is checked as if nothing ran along a vector.
	for operand := range k.maps {
		if err := k.checkOperand(operand); err != nil {
			return err
		}
	}
	k.Lanes = loop
	k.Rows = -1
	k.sizes[loop] = block
	k.vectorLoops = []int{loop}
	k.destinations = s.Inits()
	k.destinationMaps = k.maps[s.NumInputs():]
	rw.InsertBefore(s.Op)
	k.ranges = s.Ranges(rw.Builder)
	rw.Replace(s.Op, k.nest(rw.Builder, s.LoopsOfKind(payload.Parallel), make([]span, s.NumLoops()), s.Inits(), k.search)...)
	return nil
}

// search computes and stores one element of each result.
func (k *kernel) search(b *payload.Builder, at []span, tensors []*payload.Value) []*payload.Value {
	tensors = slices.Clone(tensors)
	bests := make([]*payload.Value, len(tensors))
	for i, tensor := range tensors {
		bests[i] = k.read(b, tensor, k.InitMap(i), nil, at)
	}
	bests = k.nest(b, k.vectorLoops, at, bests, func(b *payload.Builder, at []span, bests []*payload.Value) []*payload.Value {
		scan := func(b *payload.Builder) []*payload.Value { return k.scan(b, at, bests) }
		if at[k.Lanes].partial {
			return scan(b)
		}
		return scf.BuildIf(b, k.mayChange(b, at, bests), scan, func(*payload.Builder) []*payload.Value { return bests }).Results()
	})
	for i, best := range bests {
		tensors[i] = k.write(b, best, tensors[i], k.InitMap(i), at)
	}
	return tensors
}

// runBody builds the body on vectors over some loops, from given accumulators.
func (k *kernel) runBody(b *payload.Builder, loops []int, at []span, bests []*payload.Value) *vectorize.Body {
	body := &vectorize.Body{Op: k.Structured, Loops: loops, Offsets: offsetsOf(at), Values: payload.Mapping{}}
	body.Values.SetAll(k.Body().Args()[k.NumInputs():], bests)
	for i, input := range k.Inputs() {
		body.Values[k.Arg(i)] = k.read(b, input, k.maps[i], loops, at)
	}
	for _, loop := range loops {
		body.Sizes = append(body.Sizes, vector.Dim{Size: at[loop].width})
	}
	body.Build(b)
	return body
}

// scan goes through a block in order.
func (k *kernel) scan(b *payload.Builder, at []span, bests []*payload.Value) []*payload.Value {
	block := at[k.Lanes]
	end := k.ranges[k.Lanes]
	if !block.partial {
		end = affine.Add(b, block.offset, payload.Static(block.width))
	}
	_, bests = scf.BuildNest(b, []scf.Range{{Lower: block.offset, Upper: end, Step: payload.Static(1)}}, bests,
		func(b *payload.Builder, ivs, bests []*payload.Value) (updated []*payload.Value) {
			at := slices.Clone(at)
			at[k.Lanes] = span{offset: ivs[0].Mixed(), width: 1}
			body := k.runBody(b, nil, at, bests)
			for init := range bests {
				updated = append(updated, body.Yielded(init))
			}
			return updated
		})
	return bests
}

// mayChange tests whether some element of a block would change an accumulator.
func (k *kernel) mayChange(b *payload.Builder, at []span, bests []*payload.Value) *payload.Value {
	body := k.runBody(b, k.vectorLoops, at, bests)
	operand := func(op *payload.Op, i int) *payload.Value {
		v := op.Operand(i)
		return vector.ConvertOrFold(b, vector.BroadcastName, body.Values.Get(v), typeOver(k.vectorLoops, at, v.Type()))
	}
	// The lanes are as wide as those of a usual comparison, so that they need no packing.
	flags := typeOver(k.vectorLoops, at, payload.I32)
	changed := vector.Zero(b, flags)
	for init, best := range bests {
		how, _ := updateOf(k.Structured, init)
		var changes *payload.Value
		switch {
		case how.predicate != "" && best.Type().IsFloat():
			changes = arith.CmpF(b, how.predicate, operand(how.Op, 1-how.kept), operand(how.Op, how.kept))
		case how.predicate != "":
			changes = arith.CmpI(b, how.predicate, operand(how.Op, 1-how.kept), operand(how.Op, how.kept))
		case how.kept == 1: // The select keeps it where its condition holds.
			changes = arith.CmpI(b, "eq", operand(how.Op, 0), vector.Zero(b, flags.WithElem(payload.I1)))
		default:
			changes = operand(how.Op, 0)
		}
		changed = b.Value("arith.ori", changed, arith.Convert(b, "arith.extsi", changes, flags))
	}
	anyLane, _ := vector.KindOfCombiner("arith.ori")
	return arith.CmpI(b, "ne", vector.Reduce(b, anyLane, changed, nil), b.Constant(arith.Zero(payload.I32)))
}
