package command

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// checkSizesAgree refuses arguments that give one loop of a structured op two extents.
// Compiled code does not check its accesses, so it would read past the smaller.
func checkSizesAgree(function *payload.Op, args []*array.Array) error {
	shapes := map[*payload.Value][]int64{}
	for i, arg := range function.Body().Args() {
		shapes[arg] = args[i].Shape
	}
	for op := range function.Body().Ops() {
		s, ok := linalg.AsStructured(op)
		if !ok {
			continue
		}
		extents := map[int]int64{}
		for operand, indexing := range s.Maps() {
			shape, known := shapes[op.Operand(operand)]
			if !known {
				shape = linalg.ShapeOf(op.Operand(operand))
			}
			for dim, index := range indexing.Results() {
				loop, direct := index.Dim()
				if !direct || shape[dim] == payload.Dynamic {
					continue
				}
				if extent, seen := extents[loop]; seen && extent != shape[dim] {
					return op.Errorf("with these inputs, loop %d has the extent %d, but dimension %d of operand %d is %d", loop, extent,
						dim, operand, shape[dim])
				}
				extents[loop] = shape[dim]
			}
		}
		for i, result := range op.Results() {
			if shape, known := shapes[s.Init(i)]; known {
				shapes[result] = shape
			}
		}
	}
	return nil
}
