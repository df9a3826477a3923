package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

const (
	byteBits   = 8
	nibbleBits = 4
	wordBits   = 64
)

// NarrowTypes rewrites conversions of integers that are no whole number of bytes as shuffles, shifts and masks on wider ones.
func NarrowTypes() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "widen-through-bytes", Rewrite: widenThroughBytes,
			Roots: []string{"arith.extsi", "arith.extui", "arith.sitofp", "arith.uitofp"}},
		{Name: "truncate-to-nibbles", Root: "arith.trunci", Rewrite: truncateToNibbles},
		{Name: "bitcast-of-truncation", Root: "vector.bitcast", Rewrite: bitCastOfTruncation},
		{Name: "extension-of-bitcast", Roots: []string{"arith.extsi", "arith.extui"}, Rewrite: extensionOfBitCast},
		{Name: "transpose-bytes", Root: "vector.transpose", Rewrite: transposeBytes},
	}
}

func widthOf(v *payload.Value) int { return v.Type().Elem().Width() }

func withWidth(t *payload.Type, bits int) *payload.Type { return t.WithElem(payload.IntType(bits)) }

// isFixedBytes reports whether t is a vector with a fixed number of elements, which are whole bytes.
func isFixedBytes(t *payload.Type) bool {
	return t.IsVector() && t.Rank() > 0 && !t.IsScalable() && !t.Elem().IsIndex() && t.Elem().Width()%byteBits == 0
}

// withSplat applies an op to a vector and a number.
func withSplat(b *payload.Builder, name string, v *payload.Value, n int) *payload.Value {
	if n == 0 {
		return v
	}
	return b.Value(name, v, b.Constant(arith.Number(v.Type(), int64(n))))
}

// widenThroughBytes takes the 2-bit or 4-bit fields out of each byte, and interleaves them.
func widenThroughBytes(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	t := source.Type()
	bits := widthOf(source)
	if !isFixedBytes(op.Result(0).Type()) || bits != 2 && bits != nibbleBits || t.Dim(t.Rank()-1)%int64(byteBits/bits) != 0 {
		return payload.NoMatch("its rows are not whole bytes of 2-bit or 4-bit integers")
	}
	b := rw.Builder
	signed := op.Is("arith.extsi", "arith.sitofp")
	fields := make([]*payload.Value, byteBits/bits)
	bytesType := withWidth(vector.WithDim(t, t.Rank()-1, t.Dim(t.Rank()-1)/int64(len(fields))), byteBits)
	bytes := arith.Convert(b, "vector.bitcast", source, bytesType)
	for i := range fields {
		above := byteBits - (i+1)*bits
		if signed {
			fields[i] = withSplat(b, "arith.shrsi", withSplat(b, "arith.shli", bytes, above), byteBits-bits)
			continue
		}
		fields[i] = withSplat(b, "arith.shrui", bytes, i*bits)
		if above > 0 {
			fields[i] = withSplat(b, "arith.andi", fields[i], 1<<bits-1)
		}
	}
	for ; len(fields) > 1; fields = fields[:len(fields)/2] {
		for i := range len(fields) / 2 {
			half := fields[i].Type()
			whole := vector.WithDim(half, t.Rank()-1, 2*half.Dim(t.Rank()-1))
			fields[i] = b.Create("vector.interleave", payload.Spec{
				Args: []*payload.Value{fields[i], fields[i+len(fields)/2]}, Results: []*payload.Type{whole},
			}).Result(0)
		}
	}
	rw.Replace(op, arith.Cast(b, fields[0], op.Result(0).Type(), !signed))
	return nil
}

// truncateToNibbles puts each two neighbours in one byte.
func truncateToNibbles(rw *payload.Rewriter, op *payload.Op) error {
	t := op.Operand(0).Type()
	if !isFixedBytes(t) || widthOf(op.Result(0)) != nibbleBits || t.Dim(t.Rank()-1)%2 != 0 {
		return payload.NoMatch("it does not make whole bytes of 4-bit integers")
	}
	b := rw.Builder
	bytes := arith.Cast(b, op.Operand(0), withWidth(t, byteBits), true)
	half := vector.WithDim(bytes.Type(), t.Rank()-1, t.Dim(t.Rank()-1)/2)
	parts := b.Create("vector.deinterleave", payload.Spec{Args: []*payload.Value{bytes}, Results: []*payload.Type{half, half}})
	low := withSplat(b, "arith.andi", parts.Result(0), 1<<nibbleBits-1)
	high := withSplat(b, "arith.shli", parts.Result(1), nibbleBits)
	rw.Replace(op, arith.Convert(b, "vector.bitcast", b.Value("arith.ori", low, high), op.Result(0).Type()))
	return nil
}

// A bitRun is the bits from low up to high of one source element, which land at an offset in a result element.
type bitRun struct {
	element           int64
	low, high, offset int
}

// bitRuns lists, for each result element of a bitcast, the runs that it is made of.
func bitRuns(count int64, fromBits, toBits int) [][]bitRun {
	runs := make([][]bitRun, count)
	for i := range runs {
		for offset := 0; offset < toBits; {
			position := i*toBits + offset
			low := position % fromBits
			length := min(fromBits-low, toBits-offset)
			runs[i] = append(runs[i], bitRun{int64(position / fromBits), low, low + length, offset})
			offset += length
		}
	}
	return runs
}

// regroup does a bitcast in wide lanes: those of source hold the bitcast's operand in their low bits, and those returned its result.
// Round k moves the k-th run of every result element into place, with one shuffle, one mask and two shifts.
func regroup(b *payload.Builder, bitcast *payload.Op, source *payload.Value) (result *payload.Value) {
	to := bitcast.Result(0)
	if widthOf(source) < widthOf(to) {
		source = arith.Cast(b, source, withWidth(source.Type(), widthOf(to)), true)
	}
	runs := bitRuns(to.Type().Dim(0), widthOf(bitcast.Operand(0)), widthOf(to))
	t := withWidth(to.Type(), widthOf(source))
	for round := range len(slices.MaxFunc(runs, func(x, y []bitRun) int { return len(x) - len(y) })) {
		var elements []int64
		var masks, rights, lefts []payload.Attr
		for _, all := range runs {
			run := bitRun{offset: widthOf(to) % widthOf(source)} // An empty run, for an element that is complete.
			if round < len(all) {
				run = all[round]
			}
			elements = append(elements, run.element)
			masks = append(masks, payload.Int(t.Elem(), int64(uint64(1)<<run.high-uint64(1)<<run.low)))
			rights = append(rights, payload.Int(t.Elem(), int64(run.low)))
			lefts = append(lefts, payload.Int(t.Elem(), int64(run.offset)))
		}
		part := vector.Shuffle(b, source, source, elements)
		part = b.Value("arith.andi", part, b.Constant(payload.Dense(t, masks...)))
		part = b.Value("arith.shrui", part, b.Constant(payload.Dense(t, rights...)))
		part = b.Value("arith.shli", part, b.Constant(payload.Dense(t, lefts...)))
		if result != nil {
			part = b.Value("arith.ori", result, part)
		}
		result = part
	}
	return result
}

// canRegroup reports whether values are rows of integers that fit in a word.
func canRegroup(values ...*payload.Value) bool {
	return !slices.ContainsFunc(values, func(v *payload.Value) bool {
		t := v.Type()
		return !t.IsVector() || t.Rank() != 1 || t.IsScalable() || !t.Elem().IsInt() || t.Elem().IsIndex() || widthOf(v) > wordBits
	})
}

// bitcast(trunci(x)) => the bits of x, regrouped
func bitCastOfTruncation(rw *payload.Rewriter, op *payload.Op) error {
	truncation := op.Operand(0).DefinedBy("arith.trunci")
	to := op.Result(0)
	if truncation == nil || !canRegroup(truncation.Operand(0), to) || !isFixedBytes(to.Type()) {
		return payload.NoMatch("it does not make a row of whole bytes from a truncation")
	}
	rw.Replace(op, arith.Cast(rw.Builder, regroup(rw.Builder, op, truncation.Operand(0)), to.Type(), true))
	return nil
}

// ext(bitcast(x)) => ext(the bits of x, regrouped)
func extensionOfBitCast(rw *payload.Rewriter, op *payload.Op) error {
	bitcast := op.Operand(0).DefinedBy("vector.bitcast")
	to := op.Result(0)
	if bitcast == nil || !canRegroup(bitcast.Operand(0), to) || !isFixedBytes(to.Type()) {
		return payload.NoMatch("it does not make a row of whole bytes from a bitcast")
	}
	b := rw.Builder
	lanes := regroup(b, bitcast, bitcast.Operand(0))
	signed := op.Is("arith.extsi")
	if signed {
		spare := widthOf(lanes) - widthOf(op.Operand(0))
		lanes = withSplat(b, "arith.shrsi", withSplat(b, "arith.shli", lanes, spare), spare)
	}
	rw.Replace(op, arith.Cast(b, lanes, to.Type(), !signed))
	return nil
}

// transpose(x) => trunci(transpose(extsi(x))), for elements narrower than a byte
func transposeBytes(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	if source.Type().Elem() != payload.IntType(widthOf(source)) || widthOf(source) >= byteBits {
		return payload.NoMatch("its elements are not integers narrower than a byte")
	}
	bytes := arith.Convert(rw.Builder, "arith.extsi", source, withWidth(source.Type(), byteBits))
	bytes = vector.Transpose(rw.Builder, bytes, vector.Permutation(op))
	rw.Replace(op, arith.Convert(rw.Builder, "arith.trunci", bytes, op.Result(0).Type()))
	return nil
}
