package array

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Fits returns an error unless the array can be passed for a value of type t: a scalar, vector, tensor or memref.
func (a *Array) Fits(t *payload.Type) error {
	if a.Elem != t.Elem() {
		return fmt.Errorf("its elements are %v, but %v is needed", a.Elem, t)
	}
	if t.IsShaped() && !t.IsRanked() {
		return nil
	}
	if !slices.EqualFunc(a.Shape, t.Shape(), func(have, want int64) bool { return have == want || want == payload.Dynamic }) {
		return fmt.Errorf("its shape is %v, but %v is needed", a.Shape, t)
	}
	return nil
}
