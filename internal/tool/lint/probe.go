package lint

import "github.com/tinytile/tinytile/payload"

// Knowledge is what the linter can tell of a handle at one step.
type Knowledge struct {
	// Kind describes its ops, or is "".
	Kind string
	// ConsumedBy is the step that made it stale, or nil.
	ConsumedBy *payload.Op
}

func (w *walker) isProbed(step *payload.Op) bool {
	probe := w.unit.linter.Probe
	if probe.Source() == nil || probe.Source() != step.Loc().Source() {
		return false
	}
	extent := w.unit.Extent(step)
	return extent.Offset() <= probe.Offset() && probe.Offset() <= extent.End()
}

func (w *walker) probe(values []*payload.Value) {
	for _, value := range values {
		h := w.handle(value)
		var known Knowledge
		if len(h.sorts) == 1 && h.sorts[0].kind != nil {
			known.Kind = describeKind(h.sorts[0].kind)
		}
		if h.set.stale != nil {
			known.ConsumedBy = h.set.stale.by
		}
		w.unit.Probed[value] = known
	}
}
