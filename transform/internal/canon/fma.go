package canon

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// UpliftToFMA is a * b + c => fma(a, b, c), where both ops allow contraction.
var UpliftToFMA = payload.Pattern{Name: "uplift-to-fma", Root: "arith.addf", Rewrite: func(rw *payload.Rewriter, sum *payload.Op) error {
	const attr = "fastmath"
	for i := range 2 {
		product := sum.Operand(i).DefinedBy("arith.mulf")
		if product == nil || !arith.HasFlag(sum, attr, "contract") || !arith.HasFlag(product, attr, "contract") {
			continue
		}
		shared := sum.Attr(attr)
		if shared != product.Attr(attr) {
			flags := slices.DeleteFunc(strings.Fields("reassoc nnan ninf nsz arcp contract afn"), func(flag string) bool {
				return !arith.HasFlag(sum, attr, flag) || !arith.HasFlag(product, attr, flag)
			})
			shared = payload.DialectAttr{Name: "arith.fastmath", Body: strings.Join(flags, ",")}
		}
		return replaceWithOp(rw, sum, "math.fma", []payload.NamedAttr{{Name: attr, Value: shared}},
			product.Operand(0), product.Operand(1), sum.Operand(1-i))
	}
	return payload.NoMatch("no term is a product that may be contracted")
}}
