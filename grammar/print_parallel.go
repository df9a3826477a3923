package grammar

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tinytile/tinytile/payload"
)

// A long block is cut into stretches, which helpers print at once. Aliases, distinct attributes and resources are numbered
// in the order in which they are printed, so a helper gives up a stretch that would add one, and that is printed in its turn.
// The stretches go in rounds of growing size, since most aliases come early.

const (
	leastSharedOps = 512
	opsPerStretch  = 64
)

type stretch struct {
	first, end *payload.Op
	text       [][]byte // Nil unless a helper has printed it.
}

// blockOps writes the ops from first up to end.
func (p *Printer) blockOps(first, end *payload.Op) {
	if p.isHelper || p.aliases.surveying || p.options.Lines != nil || p.options.ValueName != nil || !hasOps(first, end, leastSharedOps) {
		p.ops(first, end)
		return
	}
	helpers := runtime.GOMAXPROCS(0)
	rest := cutStretches(first, end)
	for size := 1; len(rest) > 0; size *= 8 {
		round := rest[:min(size, len(rest))]
		rest = rest[len(round):]
		if count := min(helpers, len(round)); count > 1 {
			p.printAhead(round, count)
		}
		for _, s := range round {
			if s.text == nil {
				p.ops(s.first, s.end)
				continue
			}
			p.endPiece()
			p.full = append(p.full, s.text...)
		}
	}
}

func hasOps(first, end *payload.Op, count int) bool {
	for op := first; op != end && count > 0; op = op.Next() {
		count--
	}
	return count == 0
}

func cutStretches(first, end *payload.Op) (stretches []stretch) {
	for first != end {
		next := first
		for i := 0; i < opsPerStretch && next != end; i++ {
			next = next.Next()
		}
		stretches = append(stretches, stretch{first: first, end: next})
		first = next
	}
	return stretches
}

// printAhead fills in the text of as many stretches as it can. It changes nothing in p.
func (p *Printer) printAhead(stretches []stretch, helpers int) {
	var taken atomic.Int64
	work := func() {
		// A hook that panics does so again in its turn, where the caller can see it.
		defer func() { _ = recover() }()
		helper := p.helper()
		for i := int(taken.Add(1) - 1); i < len(stretches); i = int(taken.Add(1) - 1) {
			stretches[i].text = helper.tryOps(stretches[i].first, stretches[i].end)
		}
	}
	var others sync.WaitGroup
	for range helpers - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

func (p *Printer) helper() *Printer {
	helper := &Printer{
		options: p.options, indent: p.indent, dialect: p.dialect, names: p.names.fork(),
		formats: map[*payload.OpDef]*format{}, isHelper: true,
	}
	helper.aliases = aliasTable{enabled: p.aliases.enabled, byAttr: p.aliases.byAttr, settled: true}
	helper.speller.Alias = helper.spelling
	return helper
}

// tryOps returns the text of the ops from first up to end, or nil if that depends on the text before them.
func (p *Printer) tryOps(first, end *payload.Op) [][]byte {
	t := &p.aliases
	t.needsSurvey = false
	t.distinct = map[payload.DistinctAttr]int64{}
	t.isListed = map[*payload.Resource]bool{}
	t.resources = nil
	p.endPiece()
	p.full = nil
	for op := first; op != end; op = op.Next() {
		p.ops(op, op.Next())
		if t.needsSurvey || len(t.distinct) > 0 || len(t.resources) > 0 {
			return nil
		}
	}
	p.endPiece()
	return p.full
}
