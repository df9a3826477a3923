package vectorize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// Pattern vectorizes every op that can be vectorized without masks, and leaves the others alone.
func Pattern(o Options) []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "vectorize-copy", Root: "memref.copy", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			return vectorizeCopy(rw, op, o)
		}},
		{Name: "vectorize", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			if !isKnown(op) && payload.Impl[payload.Lowering](op.Def()) == nil {
				return payload.NoMatch("the op has no vector form")
			}
			if err := Vectorize(rw, op, o); err != nil {
				return payload.NoMatch(err.Error())
			}
			return nil
		}},
	}
}

func vectorizeCopy(rw *payload.Rewriter, op *payload.Op, o Options) error {
	source := op.Operand(0)
	target := op.Operand(1)
	t := source.Type()
	if !t.IsStatic() || !target.Type().IsStatic() || t.NumElements() == 0 || !isLaneType(t.Elem()) {
		return payload.NoMatch("the memrefs do not fit a vector")
	}
	plan{build: func(b *payload.Builder) []*payload.Value {
		v := origin(b, source).Read(b, payload.VectorOf(t.Shape(), t.Elem()))
		if t.Rank() == 0 {
			v = vector.Broadcast(b, vector.Extract(b, v), v.Type())
		}
		return origin(b, target).Write(b, v).Results()
	}}.run(rw, op, o)
	return nil
}
