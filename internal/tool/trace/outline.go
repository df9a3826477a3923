package trace

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// The ops without a region that say where a kernel's time goes.
var landmarks = [...]string{
	"func.call", "memref.alloc", "memref.alloca", "memref.copy", "memref.load", "memref.store", "affine.load", "affine.store",
	"vector.contract", "vector.outerproduct", "vector.fma", "vector.multi_reduction", "vector.reduction",
	"vector.transfer_read", "vector.transfer_write", "vector.load", "vector.store", "vector.gather", "vector.scatter",
}

// outline is an op's line in the outline of the loop nest, or "" if it has none.
func (c *snapshotter) outline(op *payload.Op) (line string) {
	defer ifInvalid(op, func() { line = op.Name() })
	if loop, ok := scf.AsLoop(op); ok {
		var ranges []string
		for i, r := range loop.Ranges() {
			ranges = append(ranges, c.describeRange(loop.IVs()[i], r))
		}
		return strings.TrimPrefix(op.Name(), "scf.") + " " + strings.Join(ranges, ", ")
	}
	switch {
	case op.Is("affine.for", "affine.parallel"):
		var ranges []string
		for i, bounds := range affine.LoopBounds(op) {
			ranges = append(ranges, "%"+c.names[op.Body().Arg(i)]+trips(bounds.TripCount()))
		}
		return op.Name() + " " + strings.Join(ranges, ", ")
	case op == c.root || op.Has(payload.Terminator) || op.Is("linalg.index"):
		return ""
	case op.SymbolName() != "":
		return title(op)
	case len(op.Regions()) > 0 || op.Dialect() == "linalg" || payload.Impl[payload.Tiling](op.Def()) != nil || slices.Contains(landmarks[:], op.Name()):
		return printable(op.Name()) + shapeOf(op)
	}
	return ""
}

func (c *snapshotter) describeRange(iv *payload.Value, r scf.Range) string {
	bound := func(m payload.Mixed) string {
		if n, ok := m.Known(); ok {
			return strconv.FormatInt(n, 10)
		}
		return "%" + c.names[m.Value]
	}
	text := fmt.Sprintf("%%%s in %s..%s", c.names[iv], bound(r.Lower), bound(r.Upper))
	if step := bound(r.Step); step != "1" {
		text += " by " + step + trips(r.TripCount())
	}
	return text
}

func trips(count int64, known bool) string {
	if !known {
		return ""
	}
	return fmt.Sprintf(" (%d×)", count)
}

// shapeOf is the size of what an op computes or moves, as in " 8x32xf32".
func shapeOf(op *payload.Op) string {
	values := op.Operands()
	slices.Reverse(values)
	values = append(op.Results(), values...)
	if op.Dialect() == "vector" {
		values = slices.DeleteFunc(values, func(v *payload.Value) bool { return !v.Type().IsVector() })
	}
	for _, v := range values {
		if _, inner, ok := strings.Cut(v.Type().String(), "<"); ok && v.Type().IsShaped() {
			inner, _, _ = strings.Cut(strings.TrimSuffix(inner, ">"), ",")
			return " " + inner
		}
	}
	return ""
}
