package loops

import (
	"errors"
	"fmt"
	"slices"

	"cmp"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// pipeline is a loop whose ops run in stages. At time t, an op of stage s works on iteration t - s.
type pipeline struct {
	scf.For
	order           []*payload.Op
	stage, position map[*payload.Op]int
	depth           int
	// carried lists the values that an op needs at a later time than they are made.
	carried []*payload.Value
	// oldest has, for each of them, how many times later its last use comes.
	oldest map[*payload.Value]int
}

// version is a value of the body in one iteration.
type version struct {
	value     *payload.Value
	iteration int
}

// Pipeline overlaps the iterations of an scf.for with constant bounds. An op starts as soon as its
// operands are ready; a vector.transfer_read takes readLatency cycles and any other op one, and an
// iteration starts every interval cycles.
//
// This is modulo scheduling. An op's start, divided by the interval, is its stage. A prologue fills the pipeline, a kernel
// loop runs every stage on a different iteration, and an epilogue drains it. Values that cross stages become iter_args:
//
//	for i < n { x = A(i); B(x) }  =>  x = A(0); for i < n - 1 { y = A(i + 1); B(x); x = y }; B(x)
func Pipeline(rw *payload.Rewriter, op *payload.Op, interval, readLatency int64, judge legality.Judge) (*payload.Op, error) {
	loop, ok := payload.As[scf.For](op)
	if !ok {
		return nil, fmt.Errorf("only an scf.for can be pipelined, and not %s", op.Name())
	}
	count, counted := loop.TripCount()
	if !counted || loop.Lower().Constant() == nil {
		return nil, errors.New("the bounds of the scf.for are not constants")
	}
	if isEmpty(scf.Loop(loop)) {
		return nil, errors.New("the body of the scf.for is empty")
	}
	p := schedule(loop, interval, min(readLatency, maxUnrolledOps))
	if count <= int64(p.depth) { // A read cannot be started further ahead than the loop is long.
		p = schedule(loop, interval, min(readLatency, max(count-1, 1)))
	}
	if count < int64(p.depth) || count == 0 {
		return nil, fmt.Errorf("the pipeline has %d stages, but the loop has only %d iterations", p.depth+1, count)
	}
	if err := cmp.Or(checkGrowth(scf.Loop(loop), int64(p.depth)+1), p.findCarried()); err != nil {
		return nil, err
	}
	if err := judge(op, legality.Pipelining(loop, p.stage, p.position)); err != nil {
		return nil, err
	}
	if err := judge(op, legality.Carrying(loop, p.carried)); err != nil {
		return nil, err
	}
	return p.build(rw, int(count)), nil
}

// eachInput visits the values that an op, or one inside it, takes from outside it.
func eachInput(op *payload.Op, visit func(*payload.Value)) {
	op.Walk(func(inner *payload.Op) {
		for _, v := range inner.Operands() {
			if !v.IsInside(op) {
				visit(v)
			}
		}
	})
}

func schedule(loop scf.For, interval, readLatency int64) *pipeline {
	p := &pipeline{For: loop, order: loop.Body().BodyOps(), stage: map[*payload.Op]int{}, position: map[*payload.Op]int{}}
	start := map[*payload.Op]int64{}
	ready := map[*payload.Op]int64{}
	for _, op := range p.order {
		eachInput(op, func(v *payload.Value) { start[op] = max(start[op], ready[v.Op()]) })
		ready[op] = start[op] + 1
		if op.Is("vector.transfer_read") {
			ready[op] = start[op] + readLatency
		}
		p.stage[op] = int(start[op] / interval)
		p.depth = max(p.depth, p.stage[op])
	}
	slices.SortStableFunc(p.order, func(a, b *payload.Op) int { return int(start[a]%interval - start[b]%interval) })
	for i, op := range p.order {
		p.position[op] = i
	}
	return p
}

// producer says which op's result v stands for, and from how many iterations back. It is nil for others.
func (p *pipeline) producer(v *payload.Value) (result *payload.Value, distance int) {
	if loop := scf.Loop(p.For); v.IsArg() && loop.CarriedBy(v) >= 0 {
		v = loop.Yielded()[loop.CarriedBy(v)]
		distance = 1
	}
	if v.IsArg() || v.Block() != p.Body() {
		return nil, distance
	}
	return v, distance
}

func (p *pipeline) findCarried() (err error) {
	p.oldest = map[*payload.Value]int{}
	need := func(v *payload.Value, stage, position int) {
		result, distance := p.producer(v)
		if result == nil {
			return
		}
		age := stage + distance - p.stage[result.Op()]
		if age < 0 || age == 0 && p.position[result.Op()] >= position {
			err = errors.New("an op needs a value of the iteration before, which the pipeline would make too late")
		}
		if age > 0 && p.oldest[result] == 0 {
			p.carried = append(p.carried, result)
		}
		p.oldest[result] = max(p.oldest[result], age)
	}
	for i, yielded := range scf.Loop(p.For).Yielded() {
		if result, distance := p.producer(yielded); result == nil || distance > 0 || slices.Index(scf.Loop(p.For).Yielded(), yielded) != i {
			return errors.New("each value that the loop yields must be a distinct result of an op in its body")
		}
		need(yielded, p.stage[yielded.Op()]+1, 0)
	}
	for _, op := range p.order {
		eachInput(op, func(v *payload.Value) { need(v, p.stage[op], p.position[op]) })
	}
	return err
}

// run copies the ops of one time, for the iterations that exist then.
func (p *pipeline) run(b *payload.Builder, time, count int, known map[version]*payload.Value, iv func(iteration int) *payload.Value) {
	for _, op := range p.order {
		iteration := time - p.stage[op]
		mapping := payload.Mapping{}
		if iteration < 0 || iteration >= count {
			continue
		}
		eachInput(op, func(v *payload.Value) {
			if result, distance := p.producer(v); result != nil {
				mapping[v] = known[version{result, iteration - distance}]
			} else if v == p.IV() && mapping[v] == nil {
				mapping[v] = iv(iteration)
			}
		})
		for i, result := range b.Clone(op, mapping).Results() {
			known[version{op.Result(i), iteration}] = result
		}
	}
}

// inFlight lists the versions that were made before a time and are needed at it or later.
func (p *pipeline) inFlight(time int) (versions []version) {
	for _, v := range p.carried {
		for age := p.oldest[v]; age > 0; age-- {
			versions = append(versions, version{v, time - age - p.stage[v.Op()]})
		}
	}
	return versions
}

func (p *pipeline) build(rw *payload.Rewriter, count int) *payload.Op {
	rw.InsertBefore(p.Op)
	loop := scf.Loop(p.For)
	known := map[version]*payload.Value{}
	lower, _ := p.Lower().ConstantInt()
	step, _ := p.Stride().ConstantInt()
	fixed := func(iteration int) *payload.Value {
		return constantLike(rw.Builder, p.IV(), lower+int64(iteration)*step)
	}
	gather := func(time int) (values []*payload.Value) {
		for _, at := range p.inFlight(time) {
			values = append(values, known[at])
		}
		return values
	}
	scatter := func(time int, values []*payload.Value) {
		for i, at := range p.inFlight(time) {
			known[at] = values[i]
		}
	}
	for i, yielded := range loop.Yielded() {
		known[version{yielded, -1}] = loop.Inits()[i]
	}
	for time := range p.depth {
		p.run(rw.Builder, time, count, known, fixed)
	}
	kernel := scf.Loop(scf.NewFor(rw.Builder, p.Lower(), fixed(count-p.depth), p.Stride(), gather(p.depth)...))
	inside := rw.At(kernel.InBody())
	scatter(p.depth, kernel.IterArgs())
	p.run(inside, p.depth, p.depth+1, known, func(ahead int) *payload.Value {
		return inside.Value("arith.addi", kernel.IVs()[0], constantLike(inside, p.IV(), int64(ahead)*step))
	})
	rw.SetOperands(kernel.Body().Last(), gather(p.depth+1))
	scatter(count, kernel.Results())
	for time := count; time < count+p.depth; time++ {
		p.run(rw.Builder, time, count, known, fixed)
	}
	results := loop.Yielded()
	for i, yielded := range results {
		results[i] = known[version{yielded, count - 1}]
	}
	rw.Replace(p.Op, results...)
	return kernel.Op
}
