package bounds

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
)

// MayStartPastEnd reports whether the index of a transfer into one dimension may be greater than that size of its base.
// A transfer may start there, and then moves nothing; but no view may.
func MayStartPastEnd(t vector.Transfer, dim int) bool {
	var s Solver
	axis := slices.Index(t.Axes(), dim)
	return axis >= 0 && !t.InBounds()[axis] && !s.AtMost(s.Value(t.Indices()[dim]), s.Dim(t.Base(), dim))
}
