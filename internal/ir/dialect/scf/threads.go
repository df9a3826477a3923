package scf

import "github.com/tinytile/tinytile/payload"

// ThreadsAttr marks an scf.forall whose iterations a back end must share among threads. It runs any other loop in order.
const ThreadsAttr = "tinytile.threads"

// IsThreaded reports whether op, which may be nil, is an scf.forall from 0 by 1, without results, that has ThreadsAttr.
func IsThreaded(op *payload.Op) bool {
	if op == nil || !op.Is(ForallName) || !op.HasAttr(ThreadsAttr) || op.NumResults() > 0 {
		return false
	}
	ranges := Loop{Op: op}.Ranges()
	return len(ranges) == 1 && ranges[0].IsNormal()
}

// Captured lists the values from outside an op that the ops in its regions use, each once.
func Captured(op *payload.Op) []*payload.Value {
	var values []*payload.Value
	seen := map[*payload.Value]bool{}
	op.Walk(func(inner *payload.Op) {
		for _, v := range inner.Operands() {
			if inner != op && !seen[v] && !v.IsInside(op) {
				seen[v] = true
				values = append(values, v)
			}
		}
	})
	return values
}
