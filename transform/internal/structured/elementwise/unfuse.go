package elementwise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
)

// ConversionOf is the op that converts an input before any other use of it, or nil.
func ConversionOf(s linalg.Structured, input int) *payload.Op {
	use := s.Arg(input).OnlyUse()
	if use == nil || !s.Operand(input).Type().IsTensor() || use.Owner().Block() != s.Body() ||
		!use.Owner().Is("arith.extf", "arith.extsi", "arith.extui", "arith.sitofp", "arith.uitofp") {
		return nil
	}
	return use.Owner()
}

// WidenInput moves the conversion of an input, which ConversionOf must find, to an op of its own. That op converts to
// a type which may lie part of the way, for integers. Each element is then converted once, however often it is read.
//
//	c[i, j] += extf(a[i, k]) * b[k, j]  =>  wide = extf(a); c[i, j] += wide[i, k] * b[k, j]
func WidenInput(rw *payload.Rewriter, s linalg.Structured, input int, to *payload.Type) linalg.Structured {
	s = named.Generalize(rw, s)
	conversion := ConversionOf(s, input)
	narrow := s.Operand(input)
	rank := narrow.Type().Rank()
	rw.InsertBefore(s.Op)
	nest := linalg.Nest{
		Inputs: []*payload.Value{narrow}, Inits: []*payload.Value{tensor.Empty(rw.Builder, shaped.Sizes(rw.Builder, narrow), to)},
		Maps: linalg.IdentityMaps(2, rank), Loops: linalg.ParallelLoops(rank),
	}
	wide := nest.Build(rw.Builder, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return []*payload.Value{arith.Convert(b, conversion.Name(), args[0], to)}
	})
	rw.SetOperand(s.Op, input, wide.Result(0))
	rw.SetType(s.Arg(input), to)
	// The wider type has a bit to spare, so even a number that was unsigned is the same when read as signed.
	rw.Replace(conversion, arith.Cast(rw.At(payload.Before(conversion)), s.Arg(input), conversion.Result(0).Type(), false))
	return s
}

// HoistInvariants computes in ops of their own the divisions and math functions of a body that depend on only some of
// its loops, if the other loops have at least so many iterations. The arithmetic stays the same, so the values do.
//
//	y[i, c] = x[i, c] * rsqrt(v[c] + eps)  =>  t[c] = rsqrt(v[c] + eps); y[i, c] = x[i, c] * t[c]
func HoistInvariants(rw *payload.Rewriter, s linalg.Structured, leastRepeats int64) linalg.Structured {
	if !s.Is(linalg.GenericName) || !s.OnTensors() || s.HasDynamicShape() || !s.HasArithmeticBody() {
		return s
	}
	for {
		found, loops := findInvariant(s, leastRepeats)
		if found == nil {
			return s
		}
		s = hoist(rw, s, found, loops)
	}
}

// findInvariant returns the last costly op that is repeated, and the loops that it depends on.
func findInvariant(s linalg.Structured, leastRepeats int64) (found *payload.Op, loops []int) {
	// A value that has no entry depends on an init, an index or a window.
	depends := map[*payload.Value][]int{}
	for i, m := range s.Maps()[:s.NumInputs()] {
		if own, ok := m.Projection(); ok {
			depends[s.Arg(i)] = own
		}
	}
	extents := s.StaticRanges()
	all := shaped.Product(extents)
	for _, op := range s.Body().BodyOps() {
		var own []int
		movable := op.NumResults() == 1 && op.IsSpeculatable() && !op.Is(linalg.IndexName) && len(op.Regions()) == 0
		for _, operand := range op.Operands() {
			theirs, known := depends[operand]
			movable = movable && (known || !operand.IsInside(s.Op))
			own = append(own, theirs...)
		}
		if !movable {
			continue
		}
		slices.Sort(own)
		own = slices.Compact(own)
		depends[op.Result(0)] = own
		isCostly := op.Dialect() == "math" || op.Is("arith.divf")
		if isCostly && op.IsUsed() && len(own) > 0 && all/max(shaped.Product(lists.Pick(extents, own)), 1) >= max(leastRepeats, 2) {
			found = op
			loops = own
		}
	}
	return found, loops
}

func hoist(rw *payload.Rewriter, s linalg.Structured, invariant *payload.Op, loops []int) linalg.Structured {
	needed := map[*payload.Value]bool{invariant.Result(0): true}
	var ops []*payload.Op
	for _, op := range slices.Backward(s.Body().BodyOps()) {
		if op.NumResults() == 1 && needed[op.Result(0)] {
			ops = append(ops, op)
			for _, operand := range op.Operands() {
				needed[operand] = true
			}
		}
	}
	renumbered := make([]*payload.AffineExpr, s.NumLoops())
	for position, loop := range loops {
		renumbered[loop] = payload.DimExpr(position)
	}
	rw.InsertBefore(s.Op)
	elem := invariant.Result(0).Type()
	init := tensor.EmptyOf(rw.Builder, payload.TensorOf(lists.Pick(s.StaticRanges(), loops), elem))
	own := linalg.Nest{Inits: []*payload.Value{init}, Loops: linalg.ParallelLoops(len(loops))}
	var read []*payload.Value
	for i, m := range s.Maps()[:s.NumInputs()] {
		if needed[s.Arg(i)] {
			own.Inputs = append(own.Inputs, s.Operand(i))
			own.Maps = append(own.Maps, m.Replace(renumbered, nil, len(loops), 0))
			read = append(read, s.Arg(i))
		}
	}
	own.Maps = append(own.Maps, payload.IdentityMap(len(loops)))
	table := own.Build(rw.Builder, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		copies := payload.Mapping{}
		copies.SetAll(read, args[:len(read)])
		for _, op := range slices.Backward(ops) {
			b.Clone(op, copies)
		}
		return []*payload.Value{copies.Get(invariant.Result(0))}
	})
	nest := s.Nest()
	inputs := s.NumInputs()
	nest.Inputs = append(nest.Inputs, table.Result(0))
	nest.Maps = slices.Insert(nest.Maps, inputs, payload.ProjectionMap(s.NumLoops(), loops))
	rw.Replace(invariant, rw.InsertArg(s.Body(), inputs, elem))
	eraseDeadOps(rw, s.Body())
	pruned, _ := prune(rw, named.Rebuild(rw, s, nest), false)
	return pruned
}
