package interp

import (
	"strings"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// warnOfMisspeltAttrs finds the options of a step, and of its patterns, that a typo has turned
// into attributes of no meaning. Any op may carry those, so nothing else would notice.
func (m *machine) warnOfMisspeltAttrs(op *payload.Op) {
	for _, attr := range op.ExtraAttrs() {
		if strings.Contains(attr.Name, ".") {
			continue
		}
		var known []string
		for _, slot := range op.Def().Attrs {
			known = append(known, slot.Name)
		}
		if nearest := spell.Nearest(attr.Name, known); nearest != "" {
			m.warn(nil, "did you mean "+nearest+"?", op.Name()+" has no option "+attr.Name+", and ignores it", attr.Name)
		}
	}
	for _, region := range op.Regions() {
		if region.Entry() == nil {
			continue
		}
		for inner := range region.Entry().Ops() {
			if payload.Impl[transform.PatternSet](inner.Def()) == nil {
				break
			}
			m.warnOfMisspeltAttrs(inner)
		}
	}
}
