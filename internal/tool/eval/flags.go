package eval

import (
	"math/big"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// HasPoisonFlags reports whether an op makes a promise, with nsw, nuw or exact, whose breach gives poison.
func HasPoisonFlags(op *payload.Op) bool {
	return promises(op, "nsw") || promises(op, "nuw") || op.HasAttr("isExact")
}

func promises(op *payload.Op, flag string) bool {
	return op.Dialect() == "arith" && op.HasAttr("overflowFlags") && arith.HasFlag(op, "overflowFlags", flag)
}

// unwrapped computes, without a limit on the width, each op that takes overflow flags.
var unwrapped = map[string]func(a, b *big.Int) *big.Int{
	"arith.addi":   func(a, b *big.Int) *big.Int { return a.Add(a, b) },
	"arith.subi":   func(a, b *big.Int) *big.Int { return a.Sub(a, b) },
	"arith.muli":   func(a, b *big.Int) *big.Int { return a.Mul(a, b) },
	"arith.shli":   func(a, b *big.Int) *big.Int { return a.Lsh(a, uint(b.Uint64())) },
	"arith.trunci": func(a, _ *big.Int) *big.Int { return a },
}

// keepingFlags is a kernel that has no result where op's flags do not hold.
func keepingFlags(op *payload.Op, kernel arith.Kernel) arith.Kernel {
	if !HasPoisonFlags(op) {
		return kernel
	}
	holds := isExact(op)
	if !op.HasAttr("isExact") {
		holds = doesNotWrap(op)
	}
	return func(a, b, c arith.Word) (arith.Word, bool) {
		result, ok := kernel(a, b, c)
		return result, ok && holds(a, b, result)
	}
}

// isExact tests a division or a shift to the right by undoing it.
func isExact(op *payload.Op) func(a, b, result arith.Word) bool {
	width := op.Result(0).Type().Elem().Width()
	if op.Is("arith.shrsi", "arith.shrui") {
		return func(a, b, result arith.Word) bool { return (result << b.Unsigned(width)).Wrap(width) == a }
	}
	return func(a, b, result arith.Word) bool { return (result * b).Wrap(width) == a }
}

func doesNotWrap(op *payload.Op) func(a, b, result arith.Word) bool {
	from := op.Operand(0).Type().Elem().Width()
	to := op.Result(0).Type().Elem().Width()
	signed := promises(op, "nsw")
	unsigned := promises(op, "nuw")
	compute := unwrapped[op.Name()]
	var x, y, wrapped big.Int
	return func(a, b, result arith.Word) bool {
		if signed && compute(x.SetInt64(int64(a)), y.SetInt64(int64(b))).Cmp(wrapped.SetInt64(int64(result))) != 0 {
			return false
		}
		if !unsigned {
			return true
		}
		exact := compute(x.SetUint64(a.Unsigned(from)), y.SetUint64(b.Unsigned(from)))
		return exact.Cmp(wrapped.SetUint64(result.Unsigned(to))) == 0
	}
}
