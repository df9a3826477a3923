// Package pack moves the operands of structured ops into tiled layouts, and lowers the ops that do so.
//
// A function here that returns an error has changed nothing.
package pack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
)

// Pack splits each loop that has a size other than 0 into an outer loop and an innermost one of that
// size, and lays the operands out to match. It returns the linalg.generic on the packed operands.
//
// A packed loop i becomes the pair (i floordiv size, i mod size), and so does each dimension that it indexes. The body
// stays as it is, since each iteration still meets the same elements.
//
//	op(x, init) => unpack(generic(pack(x), pack(init)))
func Pack(rw *payload.Rewriter, s linalg.Structured, sizes []payload.Mixed, judge legality.Judge) (linalg.Structured, error) {
	packings, err := planPack(s, sizes, judge)
	if err != nil {
		return s, err
	}
	return buildPack(rw, s, sizes, packings), nil
}

func planPack(s linalg.Structured, sizes []payload.Mixed, judge legality.Judge) ([]linalg.Packing, error) {
	if err := emit.NeedTensors(s); err != nil {
		return nil, err
	}
	maps := s.Maps()
	ranges := s.KnownRanges()
	packings := make([]linalg.Packing, len(maps))
	grown := make([]bool, len(sizes))
	var dominance payload.Dominance
	var reductions int
	for loop, size := range sizes {
		switch n, known := size.Known(); {
		case known && n == 0:
			continue
		case known && n < 0:
			return nil, fmt.Errorf("the packed size of loop %d is %d, and must not be negative", loop, n)
		case size.Value != nil && !dominance.Dominates(size.Value, s.Op):
			return nil, fmt.Errorf("the packed size of loop %d is computed after the op to pack", loop)
		default:
			grown[loop] = !known || n > 1 && (ranges[loop] == payload.Dynamic || ranges[loop]%n != 0)
		}
		reductions += int(s.Loops()[loop])
		for i, m := range maps {
			dim := m.ResultOfDim(loop)
			if others := slices.Delete(slices.Clone(m.Results()), max(dim, 0), dim+1); m.WithResults(others...).UsesDim(loop) {
				return nil, fmt.Errorf("loop %d cannot be packed: operand %d is indexed by %v, where it is not one index of its own",
					loop, i, m)
			}
			if dim >= 0 {
				packings[i].Dims = append(packings[i].Dims, int64(dim))
				packings[i].Tiles = append(packings[i].Tiles, size)
			}
		}
	}
	zeros := make([]payload.Attr, len(maps))
	for i, operand := range s.Operands() {
		if elem := operand.Type().Elem(); emit.HasZero(elem) {
			zeros[i] = arith.ScalarZero(elem)
		} else if len(packings[i].Dims) > 0 {
			return nil, fmt.Errorf("operand %d has elements of %v, which has no zero to pad with", i, elem)
		}
	}
	verdict := legality.Padding(s, grown, zeros)
	if reductions > 0 && len(s.LoopsOfKind(payload.Reduction)) > 1 {
		verdict = verdict.And(legality.AccumulatesInAnyOrder(s.Op))
	}
	return packings, judge(s.Op, verdict)
}

func packedEmpty(b *payload.Builder, p linalg.Packing, source *payload.Value) *payload.Value {
	return tensor.Empty(b, p.Sizes(b, shaped.Measured(b, source)), source.Type().Elem())
}

func buildPack(rw *payload.Rewriter, s linalg.Structured, sizes []payload.Mixed, packings []linalg.Packing) linalg.Structured {
	rw.InsertBefore(s.Op)
	b := rw.Builder
	nest := s.Nest()
	operands := s.Operands()
	inner := make([]int, len(sizes))
	for loop, size := range sizes {
		if !size.Is(0) {
			inner[loop] = len(nest.Loops)
			nest.Loops = append(nest.Loops, nest.Loops[loop])
		}
	}
	for i, p := range packings {
		indices := nest.Maps[i].Results()
		t := operands[i].Type()
		for _, dim := range p.Dims {
			loop, _ := indices[dim].Dim()
			indices = append(indices, payload.DimExpr(inner[loop]))
		}
		nest.Maps[i] = payload.MapOf(len(nest.Loops), 0, indices...)
		if len(p.Dims) == 0 {
			continue
		}
		dest := packedEmpty(b, p, operands[i])
		var padding *payload.Value
		if !t.IsStatic() || !p.Divides(t.Shape()) {
			padding = emit.Zero(b, t.Elem())
		}
		operands[i] = p.Pack(b, operands[i], dest, padding).Result(0)
	}
	inputs := s.NumInputs()
	nest.Inputs = operands[:inputs]
	nest.Inits = operands[inputs:]
	packed := nest.BuildWith(b, rw.TakeRegion(s.Region(0)))
	linalg.RemapIndices(rw, packed.Body(), func(b *payload.Builder, loop int) *payload.Value {
		if sizes[loop].Is(0) {
			return nil
		}
		position := affine.D(0).Mul(affine.S(0)).Add(affine.D(1))
		return b.IndexValue(affine.Apply(b, position, linalg.Index(b, loop).Mixed(), linalg.Index(b, inner[loop]).Mixed(), sizes[loop]))
	})
	results := packed.Results()
	for i, p := range packings[inputs:] {
		if len(p.Dims) > 0 {
			results[i] = p.Unpack(b, results[i], s.Init(i)).Result(0)
		}
	}
	rw.Replace(s.Op, results...)
	return packed
}

// MatmulPacking says how PackMatmul packs the loops m, n and k. Each list has an entry for each.
type MatmulPacking struct {
	Sizes []payload.Mixed
	// Multiples, where not 0, packs all of a loop, rounded up to that multiple. It may be empty.
	Multiples []int64
	// Order is where each loop goes among the three innermost.
	Order []int64
}

// PackMatmul finds a matrix product in an op, makes its loops the innermost, and packs them.
// An op that has none stays as it is.
func PackMatmul(rw *payload.Rewriter, s linalg.Structured, o MatmulPacking, judge legality.Judge) (linalg.Structured, error) {
	dims, _ := s.ContractionDims()
	if len(dims.M) == 0 || len(dims.N) == 0 || len(dims.K) == 0 {
		return s, nil
	}
	mnk := []int64{int64(dims.M[len(dims.M)-1]), int64(dims.N[len(dims.N)-1]), int64(dims.K[len(dims.K)-1])}
	sizes := make([]payload.Mixed, s.NumLoops())
	err := rw.Try(func() error {
		rw.InsertBefore(s.Op)
		for i, loop := range mnk {
			sizes[loop] = o.Sizes[i]
			if len(o.Multiples) > 0 && o.Multiples[i] != 0 {
				operand, dim, _ := s.DimOfLoop(int(loop))
				sizes[loop] = emit.RoundedUp(rw.Builder, shaped.Dim(rw.Builder, s.Operand(operand), dim), payload.Static(o.Multiples[i]))
			}
		}
		_, err := planPack(s, sizes, judge)
		return err
	})
	if err != nil {
		return s, err
	}
	order := slices.DeleteFunc(lists.Iota(0, len(sizes)), func(loop int64) bool { return slices.Contains(mnk, loop) })
	order = append(order, lists.Pick(mnk, linalg.InversePermutation(o.Order))...)
	s = named.Generalize(rw, s)
	named.PermuteLoops(rw, s, order)
	return Pack(rw, s, lists.Pick(sizes, order), judged)
}

// judged is the judge of a rewrite that has been judged already.
func judged(*payload.Op, legality.Verdict) error { return nil }

// Repacked is what TransposePacking made. Unpack is nil for an input.
type Repacked struct{ Op, Pack, Unpack *payload.Op }

// TransposePacking permutes the outer dimensions and the tiles of a pack, and has its only user, a
// structured op, index it accordingly. An empty permutation changes nothing.
func TransposePacking(rw *payload.Rewriter, pack linalg.Relayout, outer, inner []int64) (Repacked, error) {
	p := pack.Packing()
	rank := pack.Source().Type().Rank()
	use := pack.Result(0).OnlyUse()
	if use == nil || !linalg.IsStructured(use.Owner()) {
		return Repacked{}, errors.New("the pack must have one use, in a structured op")
	}
	if len(outer) > 0 && !linalg.IsPermutation(outer, rank) {
		return Repacked{}, fmt.Errorf("outer_perm is %v, and must be a permutation of the %d outer dimensions", outer, rank)
	}
	if len(inner) > 0 && !linalg.IsPermutation(inner, len(p.Dims)) {
		return Repacked{}, fmt.Errorf("inner_perm is %v, and must be a permutation of the %d tiles", inner, len(p.Dims))
	}
	s := linalg.Structured{Op: use.Owner()}
	operand := use.Index()
	var unpacks []*payload.Op
	if result := trait.TiedResult(use); result != nil {
		unpacks = result.Users()
	}
	if slices.ContainsFunc(unpacks, func(user *payload.Op) bool {
		unpack, ok := linalg.AsUnpack(user)
		return !ok || unpack.Source().Op() != s.Op || !unpack.Packing().Equal(p)
	}) {
		return Repacked{}, errors.New("the result for this pack is used by something other than the matching unpack")
	}
	permutation := lists.Iota(0, rank+len(p.Dims))
	copy(permutation, outer)
	p.Outer = lists.Pick(p.OuterOrder(rank), permutation[:rank])
	if len(inner) > 0 {
		p.Dims = lists.Pick(p.Dims, inner)
		p.Tiles = lists.Pick(p.Tiles, inner)
		copy(permutation[rank:], lists.Pick(permutation[rank:], inner))
	}
	rw.InsertBefore(pack.Op)
	made := Repacked{Pack: p.Pack(rw.Builder, pack.Source(), packedEmpty(rw.Builder, p, pack.Source()), pack.Padding()).Op}
	nest := s.Nest()
	operands := s.Operands()
	operands[operand] = made.Pack.Result(0)
	nest.Inputs = operands[:s.NumInputs()]
	nest.Inits = operands[s.NumInputs():]
	nest.Maps[operand] = nest.Maps[operand].WithResults(lists.Pick(nest.Maps[operand].Results(), permutation)...)
	made.Op = named.Rebuild(rw, s, nest).Op
	rw.ReplaceOp(pack.Op, made.Pack)
	for _, unpack := range unpacks {
		rw.InsertBefore(unpack)
		made.Unpack = p.Unpack(rw.Builder, unpack.Operand(0), unpack.Operand(1)).Op
		rw.ReplaceOp(unpack, made.Unpack)
	}
	return made, nil
}
