package trait

import "github.com/tinytile/tinytile/payload"

// RegionFlow is the trait of an op whose regions are control flow: it runs them, and does nothing else.
type RegionFlow struct {
	Runs Runs
	// Edges lists every way in which values pass unchanged into, between and out of the regions.
	// It is nil for an op that computes its results, as a parallel loop does by combining its iterations.
	Edges func(op *payload.Op) []Edge
}

// Runs says how often an op runs its regions.
type Runs uint8

// The ways of running regions.
const (
	// Once runs the only region exactly once.
	Once Runs = iota
	// OneOf runs at most one of the regions, once.
	OneOf
	// InSequence runs the regions any number of times, one run after another.
	InSequence
	// InParallel runs the region any number of times, in any order or at once.
	InParallel
)

// Edge says that the last operands of an op may become some results or block arguments, one for one.
type Edge struct {
	// From is the op with the regions, or a terminator in one.
	From *payload.Op
	To   []*payload.Value
}

// Sender returns the operand that becomes To[i].
func (e Edge) Sender(i int) *payload.Use { return e.From.Use(e.From.NumOperands() - len(e.To) + i) }

// Receiver returns what an operand becomes along the edge, or nil.
func (e Edge) Receiver(use *payload.Use) *payload.Value {
	i := use.Index() - (e.From.NumOperands() - len(e.To))
	if use.Owner() != e.From || i < 0 {
		return nil
	}
	return e.To[i]
}

// The flows that most ops have.
var (
	// Scope runs its region once, and gives what that yields.
	Scope = RegionFlow{Runs: Once, Edges: yieldsToResults}
	// Conditional runs one of its regions, and gives what that yields.
	Conditional = RegionFlow{Runs: OneOf, Edges: yieldsToResults}
	// SequentialLoop carries its last operands through the last arguments of its body to its results.
	SequentialLoop = RegionFlow{Runs: InSequence, Edges: carriedValues}
	// ParallelLoop combines what its iterations give.
	ParallelLoop = RegionFlow{Runs: InParallel}
)

func yieldsToResults(op *payload.Op) []Edge {
	var edges []Edge
	results := op.Results()
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			exit := block.Last()
			if exit != nil && len(exit.Successors()) == 0 && exit.NumOperands() == len(results) {
				edges = append(edges, Edge{exit, results})
			}
		}
	}
	return edges
}

func carriedValues(loop *payload.Op) []Edge {
	body := loop.Body()
	results := loop.Results()
	carried := body.Args()[body.NumArgs()-len(results):]
	return []Edge{{loop, carried}, {loop, results}, {body.Last(), carried}, {body.Last(), results}}
}

// RunsAs reports whether an op, which may be nil, is control flow that runs its regions in the given way.
func RunsAs(op *payload.Op, runs Runs) bool {
	flow := Of[RegionFlow](op)
	return flow != nil && flow.Runs == runs
}

// IsLoop reports whether an op, which may be nil, is control flow that may run a region more than once.
func IsLoop(op *payload.Op) bool { return RunsAs(op, InSequence) || RunsAs(op, InParallel) }

// Forwards reports whether the results and region arguments of an op, which may be nil, are passed to them along Edges.
func Forwards(op *payload.Op) bool {
	flow := Of[RegionFlow](op)
	return flow != nil && flow.Edges != nil
}

// Edges lists the edges of an op for which Forwards holds.
func Edges(op *payload.Op) []Edge { return Of[RegionFlow](op).Edges(op) }

// BranchEdge is the edge from a terminator to the arguments of all its successors.
// It reports false if the op has too few operands, and so makes some of the arguments itself.
func BranchEdge(branch *payload.Op) (Edge, bool) {
	edge := Edge{From: branch}
	for _, successor := range branch.Successors() {
		edge.To = append(edge.To, successor.Args()...)
	}
	return edge, len(edge.To) <= branch.NumOperands()
}

// Select is the trait of an op whose only result is one of its operands, or lane by lane a mix of them.
type Select struct {
	// First is the position of the first operand to choose from. All later ones are choices too.
	First int
}

// Senders lists the values of which control flow or a Select makes v one. It is empty if v has another source.
func Senders(v *payload.Value) []*payload.Value {
	owner := v.Owner()
	if selects := Of[Select](v.Op()); selects != nil {
		return owner.Operands()[selects.First:]
	}
	switch {
	case owner == nil:
	case v.IsArg() && v.Block() != v.Block().Region().Entry():
		return AppendSenders(nil, branchesIn(v.Block().Region()), v)
	case Forwards(owner):
		return AppendSenders(nil, Edges(owner), v)
	}
	return nil
}

// AppendSenders adds the values that the edges pass to v.
func AppendSenders(senders []*payload.Value, edges []Edge, v *payload.Value) []*payload.Value {
	for _, edge := range edges {
		for i, receiver := range edge.To {
			if receiver == v {
				senders = append(senders, edge.Sender(i).Value())
			}
		}
	}
	return senders
}

// branchesIn lists the edges between the blocks of a region; none, unless all are known.
func branchesIn(region *payload.Region) []Edge {
	var edges []Edge
	for _, block := range region.Blocks() {
		if block.Last() == nil {
			continue
		}
		edge, known := BranchEdge(block.Last())
		if !known || len(edge.To) > 0 && edge.From.Has(payload.Unregistered) {
			return nil
		}
		edges = append(edges, edge)
	}
	return edges
}

// Counted is the trait of a loop whose body takes induction variables, and then any values that the loop carries.
type Counted struct {
	// Ranges gives the first value, the limit and the step of each induction variable.
	// It gives nil if one of those is neither a constant nor a plain value.
	Ranges func(loop *payload.Op) (lower, upper, step []payload.Mixed)
}

// ReadsParent is the trait of a pure op whose result depends on the op around it, as an index of that op's loops does.
type ReadsParent struct{}
