// Package coverage counts which parts of schedules run, over many runs, and reports those that never do.
package coverage

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// Each run reads the files anew, and linking renames and copies sequences. So what is counted is
// identified by its place in its file, which every copy keeps.

type kind uint8

const (
	sequenceRan kind = iota
	stepRan
	regionRan
	matcherMatched
	stepHadTarget
)

// key identifies one thing to count. index tells the regions and the matchers of one step apart.
type key struct {
	file   string
	offset int
	kind   kind
	index  int
}

type counter struct {
	key
	line int
	// name is that of the sequence, the step or the matcher.
	name  string
	count int
}

// Counts gathers coverage. Many runs may add to it at once.
type Counts struct {
	mutex    sync.Mutex
	counters map[key]*counter
}

// New returns empty counts.
func New() *Counts { return &Counts{counters: map[key]*counter{}} }

// run is the counts of one run, which need no lock.
type run map[event]int

type event struct {
	op    *payload.Op
	kind  kind
	index int
}

// Observer counts one run, and adds the sequences that stand beside its entry.
func (c *Counts) Observer() interp.Observer {
	counts := run{}
	return interp.Observer{
		Before: func(step *interp.Step) error {
			counts[event{step.Op, stepRan, 0}]++
			if needsTarget(step.Op) && step.Handles.Get(step.Op.Operand(0)).Len() > 0 {
				counts[event{step.Op, stepHadTarget, 0}]++
			}
			return nil
		},
		Ran: func(block *payload.Block, by *interp.Step, failure error) {
			counts.ran(block, by, failure)
			if by == nil {
				c.add(block.Parent().Parent(), counts)
			}
		},
	}
}

func (r run) ran(block *payload.Block, by *interp.Step, failure error) {
	holder := block.Parent()
	if holder.SymbolName() == "" {
		r[event{holder, regionRan, block.Region().Index()}]++
		if by == nil {
			r[event{holder, stepRan, 0}]++ // A top-level transform.sequence.
			r[event{holder, stepHadTarget, 0}]++
		}
		return
	}
	r[event{holder, sequenceRan, 0}]++
	if by != nil && failure == nil {
		if i := slices.Index(matchersOf(by.Op), payload.Attr(payload.SymbolRefAttr{Name: holder.SymbolName()})); i >= 0 {
			r[event{by.Op, matcherMatched, i}]++
		}
	}
}

func matchersOf(op *payload.Op) []payload.Attr {
	if op.HasAttr("matcher") {
		return []payload.Attr{op.Attr("matcher")}
	}
	matchers, _ := op.Attr("matchers").(*payload.ArrayAttr)
	return matchers.Elems()
}

// needsTarget holds for a step that does nothing with an empty handle. Some are there to ask whether it is empty, or to join it to others.
func needsTarget(op *payload.Op) bool {
	return op.NumOperands() > 0 && transform.OpOrValueHandle.Allows(op.Operand(0).Type()) &&
		!op.Is("transform.tinytile.expect", "transform.match.operation_empty", "transform.num_associations", "transform.merge_handles")
}

// AddLibrary includes the sequences of a module, though no run may have loaded them.
func (c *Counts) AddLibrary(module *payload.Op) { c.add(module, nil) }

func (c *Counts) add(module *payload.Op, counts run) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	files := map[*payload.Source]string{}
	note := func(op *payload.Op, what kind, index int, name string) {
		source := op.Loc().Source()
		if files[source] == "" {
			files[source], _ = filepath.Abs(source.Name()) // Without a working folder, the file is left out of the report.
		}
		k := key{files[source], op.Loc().Offset(), what, index}
		if c.counters[k] == nil {
			c.counters[k] = &counter{key: k, line: op.Loc().Line(), name: name}
		}
		c.counters[k].count += counts[event{op, what, index}]
	}
	module.WalkDown(func(op *payload.Op) bool {
		if op.Loc().Source() == nil {
			return true
		}
		if op.Is(sequences.Name) && op.Body() != nil {
			note(op, sequenceRan, 0, writtenName(op))
		}
		if payload.Impl[transform.Semantics](op.Def()) != nil && !standsForArgument(op) {
			noteStep(op, note)
		}
		return true
	})
}

func noteStep(op *payload.Op, note func(*payload.Op, kind, int, string)) {
	note(op, stepRan, 0, op.Name())
	if needsTarget(op) {
		note(op, stepHadTarget, 0, op.Name())
	}
	for i, matcher := range matchersOf(op) {
		note(op, matcherMatched, i, matcher.String())
	}
	for i, region := range op.Regions() {
		// The regions of other steps hold patterns, constraints or payload, and are never run.
		if region.Entry() != nil && region.Entry().Last().Is("transform.yield") && !holdsPatterns(region.Entry()) {
			note(op, regionRan, i, op.Name())
		}
	}
}

func holdsPatterns(block *payload.Block) bool {
	return block.First() != block.Last() && payload.Impl[transform.Semantics](block.First().Def()) == nil
}

// standsForArgument holds for the constants that --set puts in place of an entry's parameter.
func standsForArgument(op *payload.Op) bool {
	return op.Loc().Source().Text()[op.Loc().Offset()] == '%'
}
