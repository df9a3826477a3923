package interp

import (
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// warnOfMisspeltAttrs looks at a step and at its patterns.
func (m *machine) warnOfMisspeltAttrs(op *payload.Op) {
	for _, typo := range sequences.MisspeltOptions(op) {
		m.warn(nil, "did you mean "+typo.Meant+"?", op.Name()+" has no option "+typo.Written+", and ignores it", typo.Written)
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
