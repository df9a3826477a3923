package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

func listedPositions(op *payload.Op) []int64 {
	if op.Def().AttrSlot("raw_dim_list") != nil {
		return op.Ints("raw_dim_list")
	}
	return op.Ints("raw_position_list")
}

func verifyPositions(op *payload.Op) error {
	list := listedPositions(op)
	switch all := op.Flag("is_all"); {
	case all && (op.Flag("is_inverted") || len(list) > 0):
		return op.Errorf("`all` cannot go with a list of positions")
	case !all && len(list) == 0:
		return op.Errorf("it needs a list of positions, or `all`")
	case len(slices.Compact(slices.Sorted(slices.Values(list)))) < len(list):
		return op.Errorf("a position is repeated in %v", list)
	}
	return nil
}

// pickPositions returns the items that op's list of positions selects.
func pickPositions[T any](op, target *payload.Op, what string, items []T) ([]T, error) {
	if op.Flag("is_all") {
		return items, nil
	}
	var picked []T
	listed := make([]bool, len(items))
	for _, written := range listedPositions(op) {
		position := written
		if position < 0 {
			position += int64(len(items))
		}
		if position < 0 || position >= int64(len(items)) {
			return nil, transform.Silenceable(target, "there is no %s %d; the op has %d", what, written, len(items))
		}
		if listed[position] {
			return nil, transform.Silenceable(target, "%s %d is listed twice", what, position)
		}
		listed[position] = true
		picked = append(picked, items[position])
	}
	if op.Flag("is_inverted") {
		picked = nil
		for i, item := range items {
			if !listed[i] {
				picked = append(picked, item)
			}
		}
	}
	return picked, nil
}
