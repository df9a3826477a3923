package gpu

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var launchOps = []*payload.OpDef{&launchDef, &terminatorDef, &launchFuncDef}

// launchParameters names, for each three arguments of a launch's body, the op that gives the same numbers.
var launchParameters = [...]string{BlockIDName, ThreadIDName, GridDimName, BlockDimName, "gpu.cluster_id", "gpu.cluster_dim"}

// The last of launchParameters exist only in a launch with clusters.
const clusterParameters = 2

// ParameterOf returns the op and the axis that give the same number as an id or a size among a launch's arguments.
func ParameterOf(arg *payload.Value) (name string, axis int) {
	return launchParameters[arg.Index()/Axes], arg.Index() % Axes
}

// Level is one tier of a launch's hierarchy.
type Level struct {
	keyword string
	slots   [Axes]string
	// ids and sizes are positions in launchParameters.
	ids, sizes int
}

// The levels: the blocks of the grid, the threads of a block, and the blocks of a cluster.
var (
	Blocks   = Level{"blocks", [Axes]string{"gridSizeX", "gridSizeY", "gridSizeZ"}, 0, 2}
	Threads  = Level{"threads", [Axes]string{"blockSizeX", "blockSizeY", "blockSizeZ"}, 1, 3}
	clusters = Level{"clusters", [Axes]string{"clusterSizeX", "clusterSizeY", "clusterSizeZ"}, 4, 5}
)

// Sizes returns the extents that a gpu.launch or a gpu.launch_func gives the level.
func (l Level) Sizes(launch *payload.Op) []*payload.Value { return lists.Map(l.slots[:], launch.Named) }

// KnownSizes is Sizes where all are constants, and else nil.
func (l Level) KnownSizes(launch *payload.Op) (sizes []int64) {
	for _, size := range l.Sizes(launch) {
		n, known := size.ConstantInt()
		if !known {
			return nil
		}
		sizes = append(sizes, n)
	}
	return sizes
}

// SetSizes changes the extents of the level.
func (l Level) SetSizes(rw *payload.Rewriter, launch *payload.Op, sizes []*payload.Value) {
	for axis, slot := range l.slots {
		rw.SetGroup(launch, slot, sizes[axis])
	}
}

// IDs returns the arguments of a gpu.launch's body that say where in the level it runs.
func (l Level) IDs(launch *payload.Op) []*payload.Value {
	return launch.Body().Args()[l.ids*Axes:][:Axes]
}

// IDName is the op that gives the same as IDs.
func (l Level) IDName() string { return launchParameters[l.ids] }

// HasClusters reports whether a gpu.launch or a gpu.launch_func groups its blocks.
func HasClusters(launch *payload.Op) bool { return launch.Named(clusters.slots[0]) != nil }

func levelsOf(launch *payload.Op) []Level {
	if HasClusters(launch) {
		return []Level{clusters, Blocks, Threads}
	}
	return []Level{Blocks, Threads}
}

// NewLaunch makes a launch of one block of one thread, whose body is only its terminator.
func NewLaunch(b *payload.Builder) *payload.Op {
	body := payload.NewBlock(shaped.IndexTypes((len(launchParameters) - clusterParameters) * Axes)...)
	b.At(payload.AtEnd(body)).Create(TerminatorName, payload.Spec{})
	sizes := slices.Repeat([][]*payload.Value{{b.Index(1)}}, 2*Axes)
	return b.Create(LaunchName, payload.Spec{
		Operands: append([][]*payload.Value{nil}, sizes...),
		Attrs:    []payload.NamedAttr{{Name: workgroupCount, Value: payload.Int(payload.I64, 0)}},
		Regions:  []*payload.Region{payload.NewRegion(body)},
	})
}

// SharedBytes is the operand of a launch that sizes gpu.dynamic_shared_memory.
const SharedBytes = "dynamicSharedMemorySize"

var onlyI32 = &payload.Constraint{Name: "i32", Only: payload.I32}

var launchDef = payload.OpDef{
	Name: LaunchName,
	Doc: "Runs its body in each thread of each block of a grid. The body takes the ids and the sizes, " +
		"and then buffers that exist once for each block or each thread.",
	Operands: []payload.Slot{
		dependencies,
		{Name: "gridSizeX", Type: payload.IndexOnly}, {Name: "gridSizeY", Type: payload.IndexOnly},
		{Name: "gridSizeZ", Type: payload.IndexOnly}, {Name: "blockSizeX", Type: payload.IndexOnly},
		{Name: "blockSizeY", Type: payload.IndexOnly}, {Name: "blockSizeZ", Type: payload.IndexOnly},
		{Name: "clusterSizeX", Type: payload.IndexOnly, Arity: payload.Optional},
		{Name: "clusterSizeY", Type: payload.IndexOnly, Arity: payload.Optional},
		{Name: "clusterSizeZ", Type: payload.IndexOnly, Arity: payload.Optional},
		{Name: SharedBytes, Type: onlyI32, Arity: payload.Optional},
	},
	Results: []payload.Slot{tokenResult},
	Attrs: []payload.AttrSlot{
		{Name: "module", Kind: payload.SymbolRef, Optional: true}, {Name: "function", Kind: payload.SymbolRef, Optional: true},
	},
	Regions:      []payload.RegionSlot{{Name: "body", Blocks: payload.Variadic}},
	Traits:       payload.AllocationScope,
	Effects:      payload.NestedEffects,
	Impls:        []any{&grammar.Syntax{Parse: parseLaunch, Print: printLaunch}},
	Verify:       verifyLaunch,
	Speculatable: func(*payload.Op) bool { return false },
}

var terminatorDef = payload.OpDef{
	Name: TerminatorName, Doc: "Ends the body of a gpu.launch.", Format: "attr-dict",
	Traits: payload.Terminator, Effects: payload.Pure, Parents: []string{LaunchName},
}

func parseLaunch(p *grammar.Parser, d *grammar.Draft) {
	parseAsync(p, d)
	levels := []Level{Blocks, Threads}
	if p.At(clusters.keyword) {
		levels = []Level{clusters, Blocks, Threads}
	}
	args := make([]grammar.Argument, 2*len(levels)*Axes)
	for _, level := range levels {
		loc := p.Loc()
		p.Expect(level.keyword)
		var ids []grammar.Argument
		p.List("(", func() { ids = append(ids, p.Argument()) })
		p.Expect("in")
		sizes, given := p.Assignments()
		if len(ids) != Axes || len(sizes) != Axes {
			p.Failf(loc, "'%s' needs %d ids and %[2]d sizes", level.keyword, Axes)
		}
		copy(args[level.ids*Axes:], ids)
		copy(args[level.sizes*Axes:], sizes)
		for axis, slot := range level.slots {
			d.AddOperands(slot, given[axis])
		}
	}
	for i := range args {
		args[i].Type = payload.Index
	}
	parseSharedBytes(p, d)
	for _, name := range [...]string{"module", "function"} {
		if p.Accept(name) {
			p.Expect("(")
			d.SetAttr(name, p.AttrOf(payload.SymbolRef))
			p.Expect(")")
		}
	}
	args = append(args, parseAttributions(p, d)...)
	d.Regions = append(d.Regions, p.Region(args...))
	p.AttrDict(d)
}

func parseSharedBytes(p *grammar.Parser, d *grammar.Draft) {
	if p.Accept("dynamic_shared_memory_size") {
		d.AddOperands(SharedBytes, p.Ref())
	}
}

func printSharedBytes(p *grammar.Printer, op *payload.Op) {
	if op.Named(SharedBytes) != nil {
		p.Print(" dynamic_shared_memory_size ", op.Named(SharedBytes))
	}
}

func printLaunch(p *grammar.Printer, op *payload.Op) {
	if Token(op) != nil || len(op.Group(dependencies.Name)) > 0 {
		p.Print(" ")
		printAsync(p, op)
	}
	for _, level := range levelsOf(op) {
		p.Print(" ", level.keyword, "(", level.IDs(op), ") in ")
		separator := "("
		for axis, size := range level.Sizes(op) {
			p.Print(separator, op.Body().Arg(level.sizes*Axes+axis), " = ", size)
			separator = ", "
		}
		p.Print(")")
	}
	printSharedBytes(p, op)
	for _, name := range [...]string{"module", "function"} {
		if op.HasAttr(name) {
			p.Print(" ", name, "(", op.Attr(name), ")")
		}
	}
	printAttributions(p, Kernel{op})
	p.Print(" ")
	p.Region(op.Region(0), grammar.HideArgs)
	p.AttrDict(op, "module", "function", workgroupCount, attributionAttrs(Workgroup), attributionAttrs(Private))
}

func verifyClusters(op *payload.Op) error {
	sizes := clusters.Sizes(op)
	if slices.Contains(sizes, nil) && slices.ContainsFunc(sizes, func(size *payload.Value) bool { return size != nil }) {
		return op.Errorf("a cluster needs all %d sizes", Axes)
	}
	return nil
}

func verifyLaunch(op *payload.Op) error {
	if err := verifyClusters(op); err != nil {
		return err
	}
	if err := (Kernel{op}).verify(); err != nil {
		return err
	}
	for _, arg := range (Kernel{op}).Parameters() {
		if !arg.Type().IsIndex() {
			return op.Errorf("argument %d of its body is %v, and must be index", arg.Index(), arg.Type())
		}
	}
	for _, block := range op.Region(0).Blocks() {
		last := block.Last()
		if last != nil && len(last.Successors()) == 0 && !last.Is(TerminatorName, "ub.unreachable") {
			return last.Errorf("the body of a launch must end in %s", TerminatorName)
		}
	}
	return nil
}
