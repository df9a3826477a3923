package togpu

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// when makes an scf.if without results.
func when(b *payload.Builder, condition *payload.Value, body func(b *payload.Builder)) scf.If {
	return scf.BuildIf(b, condition, func(b *payload.Builder) []*payload.Value {
		body(b)
		return nil
	}, nil)
}

// below compares two indices that are not negative.
func below(b *payload.Builder, x, limit payload.Mixed) *payload.Value {
	return arith.CmpI(b, "ult", b.IndexValue(x), b.IndexValue(limit))
}

func product(b *payload.Builder, factors []payload.Mixed) payload.Mixed {
	all := payload.Static(1)
	for _, factor := range factors {
		all = affine.Mul(b, all, factor)
	}
	return all
}

// linearize numbers the positions along some axes, of which the first varies fastest.
func linearize(b *payload.Builder, ids, sizes []payload.Mixed) payload.Mixed {
	sum := payload.ConstExpr(0)
	for axis := range slices.Backward(ids) {
		sum = affine.S(axis).Add(sum.Mul(affine.S(len(ids) + axis)))
	}
	return affine.ApplyMap(b, payload.MapOf(0, 2*len(ids), sum), slices.Concat(ids, sizes)...)[0]
}

// delinearize gives the digits of a number, of which the last varies fastest.
func delinearize(b *payload.Builder, number payload.Mixed, sizes []payload.Mixed) []payload.Mixed {
	digits := make([]payload.Mixed, len(sizes))
	for i := range sizes {
		if i == len(sizes)-1 {
			digits[i] = number
			break
		}
		stride := product(b, sizes[i+1:])
		digits[i] = affine.FloorDiv(b, number, stride)
		number = affine.Mod(b, number, stride)
	}
	return digits
}
