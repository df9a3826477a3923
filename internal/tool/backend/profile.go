package backend

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
	"github.com/tinytile/tinytile/payload"
)

// A profile comes from sampling a second build of the kernel, which notes each site that it enters or leaves. A site is a
// loop, a copy or a call of a C function. It counts for the line whose ops do most of the work that is directly in it, so
// what is fused into a loop counts for that loop's main op. So does the code that starts and stores a reduction's accumulators.

// Line is the part of a kernel's time that one source line takes.
type Line struct {
	// Loc is that of the payload's op on the line, and Op its name. They are zero for what no site holds.
	Loc payload.Loc
	Op  string
	// Share is of the kernel's time, and Scalar is the part of that which is spent in innermost loops without vectors.
	Share, Scalar float64
	// Flops are those of the line before the schedule; 0 if they depend on run-time values.
	Flops float64
	// LaneByLane names the ops on vectors that are computed for one lane at a time.
	LaneByLane []string
}

type lineKey struct {
	source *payload.Source
	number int
}

func keyOf(op *payload.Op) lineKey { return lineKey{op.Loc().Source(), op.Loc().Line()} }

// Profiler knows the lines of a function as its author wrote them.
type Profiler struct{ lines map[lineKey]*Line }

// NewProfiler reads a function before any schedule. The body of a structured op counts for the op's own line.
func NewProfiler(function *payload.Op) *Profiler {
	p := &Profiler{lines: map[lineKey]*Line{}}
	p.read(function, 1)
	return p
}

func (p *Profiler) read(op *payload.Op, runs float64) {
	if len(op.Regions()) == 0 || linalg.IsStructured(op) {
		line := p.lineOf(op)
		if flops := cost.Flops(op); flops.Exact {
			line.Flops += runs * flops.Amount
		}
		op.Walk(func(inner *payload.Op) { p.lines[keyOf(inner)] = line })
		return
	}
	repetitions := cost.Repetitions(op)
	if !repetitions.Exact || trait.RunsAs(op, trait.OneOf) {
		repetitions.Amount = 0
	}
	op.WalkDown(func(inner *payload.Op) bool {
		if inner != op {
			p.read(inner, runs*repetitions.Amount)
		}
		return inner == op
	})
}

func (p *Profiler) lineOf(op *payload.Op) *Line {
	if p.lines[keyOf(op)] == nil {
		p.lines[keyOf(op)] = &Line{Loc: op.Loc(), Op: op.Name()}
	}
	return p.lines[keyOf(op)]
}

// site is a stretch of code whose time is counted.
type site struct {
	line     *Line
	isScalar bool
}

// Profile runs the scheduled function, and returns the lines that it was found in, those with most time first.
func (p *Profiler) Profile(ctx context.Context, ir *payload.Context, function *payload.Op, options Options, args []*array.Array,
	timing Timing) ([]*Line, error) {
	if Launches(function.SymbolTable()) {
		return nil, payload.Errorf(function.Loc(), "a profile is only for kernels on the CPU")
	}
	options.apart = true
	kernels, err := finish(ir, []*payload.Op{function}, options)
	if err != nil {
		return nil, err
	}
	forC := options.forC()
	var sites []site
	sites, forC.Sites = p.sitesIn(kernels[0].Function.Parent())
	source, err := cgen.Program(kernels[0], forC)
	if err != nil {
		return nil, err
	}
	program, err := compileCached(ctx, source, options.target(), options.Link)
	if err != nil {
		return nil, err
	}
	timing.samples = make([]int64, len(sites))
	kernel := Kernel{program, function.SymbolName(), function.Loc(), fn.Func{Op: function}.Type()}
	if _, _, err := kernel.Time(ctx, args, io.Discard, timing); err != nil {
		return nil, err
	}
	return shares(sites, timing.samples), nil
}

func shares(sites []site, samples []int64) (lines []*Line) {
	total := int64(0)
	for _, count := range samples {
		total += count
	}
	for i, s := range sites {
		if samples[i] == 0 {
			continue
		}
		if s.line.Share == 0 {
			lines = append(lines, s.line)
		}
		share := float64(samples[i]) / float64(total)
		s.line.Share += share
		if s.isScalar {
			s.line.Scalar += share
		}
	}
	slices.SortStableFunc(lines, func(a, b *Line) int { return cmp.Compare(b.Share, a.Share) })
	return lines
}

// sitesIn lists the sites of a finished module, and gives each op that is one its position in that list.
func (p *Profiler) sitesIn(module *payload.Op) ([]site, map[*payload.Op]int) {
	var symbols payload.Symbols
	sites := []site{{line: &Line{}}}
	positions := map[*payload.Op]int{}
	module.Walk(func(op *payload.Op) {
		isExternal := op.Is("func.call") && symbols.Resolve(op, op.Attr("callee")).Body() == nil
		if trait.IsLoop(op) || op.Is("memref.copy") || isExternal {
			positions[op] = len(sites)
			sites = append(sites, p.describe(op))
		}
	})
	return sites, positions
}

func (p *Profiler) describe(root *payload.Op) site {
	s := site{line: p.lineOf(root), isScalar: trait.IsLoop(root)}
	work := map[*Line]float64{}
	var laneByLane []string
	var reduction *payload.Op
	root.WalkDown(func(op *payload.Op) bool {
		isInnerLoop := op != root && trait.IsLoop(op)
		hasVector := slices.ContainsFunc(append(op.Operands(), op.Results()...), func(v *payload.Value) bool { return v.Type().IsVector() })
		s.isScalar = s.isScalar && !isInnerLoop && !hasVector && !op.Is("func.call", "memref.copy", "memref.prefetch")
		if isInnerLoop && op.NumResults() > 0 && op.Result(0).Type().IsVector() {
			reduction = op
		}
		if isInnerLoop {
			return false
		}
		if len(op.Regions()) == 0 && (hasVector || op.Access() != 0 || cost.Flops(op).Amount > 0) {
			line := p.lineOf(op)
			work[line] += cost.Elements(op).Amount + cost.Flops(op).Amount
			if work[line] > work[s.line] {
				s.line = line
			}
		}
		if cgen.IsLaneByLane(op) && len(op.ExtraAttrs()) == 0 { // Expanded math marks the ops that it keeps for rare lanes.
			laneByLane = append(laneByLane, op.Name())
		}
		return true
	})
	if reduction != nil {
		s.line = p.describe(reduction).line
	}
	s.line.LaneByLane = slices.Compact(slices.Sorted(slices.Values(append(s.line.LaneByLane, laneByLane...))))
	return s
}
