package lowervector

import (
	"math/bits"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// printToLoops prints a vector element by element, in nested parentheses.
func printToLoops(rw *payload.Rewriter, op *payload.Op) error {
	v := op.Named("source")
	if v == nil || !v.Type().IsVector() || v.Type().IsScalable() && v.Type().Rank() > 1 {
		return payload.NoMatch("it prints no vector that can be flattened")
	}
	dims := vector.DimsOf(v.Type())
	if len(dims) == 0 {
		dims = append(dims, vector.Unit)
	}
	printRows(rw.Builder, reshaped(rw.Builder, widenedForPrinting(rw.Builder, v), []vector.Dim{vector.Merged(dims...)}), dims, nil)
	vector.Print(rw.Builder, op.Text("punctuation"))
	rw.Erase(op)
	return nil
}

// widenedForPrinting extends integers of odd widths, which few back ends can index.
func widenedForPrinting(b *payload.Builder, v *payload.Value) *payload.Value {
	t := v.Type()
	elem := v.Type().Elem()
	width := 1 << bits.Len(uint(max(elem.Width(), 8)-1))
	if !elem.IsInt() || width == elem.Width() {
		return v
	}
	v = arith.Convert(b, vector.BitCastName, v, t.WithElem(payload.IntType(elem.Width())))
	v = arith.Cast(b, v, payload.IntType(width), elem.Width() == 1 || elem.Signedness() == payload.Unsigned)
	return arith.Convert(b, vector.BitCastName, v, t.WithElem(payload.IntTypeOf(width, elem.Signedness())))
}

func printRows(b *payload.Builder, flat *payload.Value, dims []vector.Dim, position []*payload.Value) {
	if len(position) == len(dims) {
		index := position[len(dims)-1]
		for i := len(dims) - 2; i >= 0; i-- {
			index = b.Value("arith.addi", index, b.Value("arith.muli", position[i], b.Index(vector.Merged(dims[i+1:]...).Size)))
		}
		vector.Print(b, "no_punctuation", vector.ExtractAt(b, flat, index.Mixed()))
		return
	}
	count := vector.Lanes(b, dims[len(position)])
	last := b.Value("arith.subi", count, b.Index(1))
	vector.Print(b, "open")
	scf.BuildNest(b, []scf.Range{scf.Upto(count.Mixed())}, nil, func(b *payload.Builder, ivs, _ []*payload.Value) []*payload.Value {
		printRows(b, flat, dims, append(position, ivs[0]))
		scf.BuildIf(b, arith.CmpI(b, "ult", ivs[0], last), func(b *payload.Builder) []*payload.Value {
			return vector.Print(b, "comma").Results()
		}, nil)
		return nil
	})
	vector.Print(b, "close")
}
