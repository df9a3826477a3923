package loops

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// UnrollAndJam unrolls a loop, but keeps one copy of each loop inside it, which does the work of all.
//
//	for i { A(i); for j { B(i, j) } } => for i step 2 { A(i); A(i+1); for j { B(i, j); B(i+1, j) } }
func UnrollAndJam(rw *payload.Rewriter, op *payload.Op, factor int64, judge legality.Judge) error {
	loop, err := sequential(op)
	if err != nil || factor == 1 {
		return err
	}
	factor, err = checkJam(loop, factor)
	if err != nil || isEmpty(loop) {
		return err
	}
	if err := judge(op, legality.Jamming(loop, factor)); err != nil {
		return err
	}
	shift, err := widenStep(rw, loop, factor, judge)
	if err != nil {
		return err
	}
	j := jam{rw: rw, kind: op.Name(), iv: loop.IVs()[0], usesIV: loop.IVs()[0].IsUsed(), shift: shift}
	if op.Is(scf.ForName) {
		step, _ := scf.For(loop).Stride().ConstantInt()
		j.shift = func(b *payload.Builder, i int64) *payload.Value {
			return b.Value("arith.addi", j.iv, constantLike(b, j.iv, step/factor*i))
		}
	}
	for range factor - 1 {
		j.copies = append(j.copies, payload.Mapping{})
	}
	Promote(rw, j.outermost(loop).Op)
	return nil
}

// checkJam returns the factor to use, which for an scf.for is at most the trip count.
func checkJam(loop scf.Loop, factor int64) (int64, error) {
	for i := range loop.NumResults() {
		if !loop.Is(affine.ForName) || reducerOf(loop, i) == nil {
			return 0, errors.New("the loop carries values from one iteration to the next, so its iterations cannot run side by side")
		}
	}
	for _, inner := range loop.Find(loop.Name()) {
		limits := inner.Operands()[:inner.NumOperands()-inner.NumResults()]
		if slices.ContainsFunc(limits, func(v *payload.Value) bool { return v.IsInside(loop.Op) && v.Constant() == nil }) {
			return 0, payload.Errorf(payload.Loc{}, "the bounds of an inner loop are computed inside the loop, so its copies might differ").
				Note(inner.Loc(), "this is the inner loop")
		}
	}
	count, counted := tripCount(loop)
	switch {
	case loop.Is(affine.ForName) && counted && count < factor:
		return 0, fmt.Errorf("the factor is %d, but the loop has only %d iterations", factor, count)
	case loop.Is(affine.ForName):
	case counted && count == 0:
		return 0, errors.New("the scf.for has no iteration")
	case !counted || loop.Operand(0).Constant() == nil:
		return 0, errors.New("the bounds of the scf.for are not constants")
	case factor < count && count%factor != 0:
		return 0, fmt.Errorf("the factor, %d, does not divide the loop's %d iterations", factor, count)
	default:
		factor = min(factor, count)
	}
	return factor, checkGrowth(loop, factor)
}

// jam copies each run of ops between two inner loops once per iteration, in place, and then goes into those loops.
type jam struct {
	rw     *payload.Rewriter
	kind   string
	iv     *payload.Value
	usesIV bool
	shift  shifter
	// copies has the values of each iteration after the first.
	copies []payload.Mapping
}

func (j jam) block(block *payload.Block) {
	var run []*payload.Op
	for _, op := range append(block.BodyOps(), block.Last()) {
		if !op.Is(j.kind) && op != block.Last() {
			run = append(run, op)
			continue
		}
		b := j.rw.At(payload.Before(op))
		for i, mapping := range j.copies {
			if j.usesIV && (len(run) > 0 || slices.Contains(op.Operands(), j.iv)) {
				mapping[j.iv] = j.shift(b, int64(i+1))
			}
			for _, inner := range run {
				b.Clone(inner, mapping)
			}
		}
		run = nil
		if op.Is(j.kind) {
			var inits []*payload.Value
			for _, mapping := range j.copies {
				inits = append(inits, mapping.GetAll(scf.Loop{Op: op}.Inits())...)
			}
			j.loop(scf.Loop{Op: op}, inits)
		}
	}
}

// reducerOf is the op that accumulates into carried value i, if nothing else sees that value on the way; or nil.
func reducerOf(loop scf.Loop, i int) *payload.Op {
	use := loop.IterArg(i).OnlyUse()
	next := loop.Yielded()[i]
	if use == nil || use.Owner() != next.Op() || next.OnlyUse() == nil || !arith.IsCombiner(next.Op().Name()) {
		return nil
	}
	return next.Op()
}

// outermost jams the loop that is unrolled. Each further copy reduces from the neutral element, and the results are combined after it.
func (j jam) outermost(loop scf.Loop) scf.Loop {
	count := loop.NumResults()
	var reducers []*payload.Op
	var neutrals []*payload.Value
	for i, init := range loop.Inits() {
		reducer := reducerOf(loop, i)
		if reducer.Def().AttrSlot("overflowFlags") != nil { // They were promised of another order.
			j.rw.SetAttr(reducer, "overflowFlags", nil)
		}
		if neutral := arith.NeutralFor(reducer); init.Constant() != neutral {
			init = j.rw.At(payload.Before(loop.Op)).Constant(neutral)
		}
		reducers = append(reducers, reducer)
		neutrals = append(neutrals, init)
	}
	loop = j.loop(loop, slices.Repeat(neutrals, len(j.copies)))
	if count > 0 { // It is another loop now, whose results are partial, and as upstream's it has none of the user's marks.
		for _, mark := range loop.ExtraAttrs() {
			j.rw.SetAttr(loop.Op, mark.Name, nil)
		}
	}
	b := j.rw.At(payload.After(loop.Op))
	for i, reducer := range reducers {
		uses := slices.Collect(loop.Result(i).Uses())
		total := loop.Result(i)
		for part := len(j.copies); part > 0; part-- {
			terms := []*payload.Value{total, loop.Result(part*count + i)}
			total = b.CreateFrom(reducer.Def(), payload.Spec{Args: terms, Attrs: reducer.Attrs()}).Result(0)
		}
		j.rw.ReplaceUsesIf(loop.Result(i), total, func(use *payload.Use) bool { return slices.Contains(uses, use) })
	}
	return loop
}

// loop makes a loop carry its values once for each copy, from these inits.
func (j jam) loop(loop scf.Loop, inits []*payload.Value) scf.Loop {
	count := loop.NumResults()
	if count > 0 {
		loop = loop.Carry(j.rw, inits...)
	}
	for i, mapping := range j.copies {
		mapping.SetAll(loop.IterArgs()[:count], loop.IterArgs()[count*(i+1):])
		mapping.SetAll(loop.Results()[:count], loop.Results()[count*(i+1):])
	}
	j.block(loop.Body())
	for i, mapping := range j.copies {
		for k, v := range loop.Yielded()[:count] {
			loop.SetYielded(j.rw, count*(i+1)+k, mapping.Get(v))
		}
	}
	return loop
}
