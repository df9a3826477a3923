package legality

import (
	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/payload"
)

// MayAlias is alias.MayAlias.
func MayAlias(a, b *payload.Value) bool { return alias.MayAlias(a, b) }

// MayOverlap is alias.MayOverlap.
func MayOverlap(a, b *payload.Value) bool { return alias.MayOverlap(a, b) }
