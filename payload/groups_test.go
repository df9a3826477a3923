package payload_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/payload"
)

func TestOperandGroupsOfAnyNumberAndSize(t *testing.T) {
	rw := payload.NewRewriter(payload.NewContext())
	value := payload.NewBlock(payload.Index).Arg(0)
	for _, slots := range []int{2, 8, 9} {
		def := &payload.OpDef{Name: "test.groups", Operands: slices.Repeat([]payload.Slot{{Arity: payload.Variadic}}, slots)}
		op := rw.CreateFrom(def, payload.Spec{})
		for _, size := range []int{3, 254, 255, 1000, 0} {
			groups := slices.Repeat([][]*payload.Value{{}}, slots)
			groups[0] = []*payload.Value{value}
			groups[1] = slices.Repeat(groups[0], size)
			rw.SetOperands(op, groups[:2]...)
			assert.Equal(t, groups, op.Groups(), "%d slots, %d values", slots, size)
			assert.Equal(t, groups, rw.Clone(op, nil).Groups(), "%d slots, %d values", slots, size)
		}
	}
}
