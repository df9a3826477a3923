package bufferize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// plannedCopy gives an operand, or else the view that its op makes of it, a buffer of its own.
type plannedCopy struct {
	use      *payload.Use
	view     *payload.Value
	contents bool // Whether the new buffer needs the old contents.
}

func (a *analysis) isInPlace(use *payload.Use) bool {
	if a.skipped {
		return !a.writes(use) || use.Owner().Is(bufferization.ToBufferName)
	}
	return a.inPlace[use]
}

func (a *analysis) planCopies() ([]plannedCopy, error) {
	var plan []plannedCopy
	for _, op := range a.ops {
		m := a.model(op)
		if m == nil || op.Is(tensor.ParallelInsertSliceName) {
			continue
		}
		for use := range tensorUses(op) {
			if a.isInPlace(use) {
				continue
			}
			if !use.Value().Type().IsRanked() {
				return nil, op.Errorf("operand %d needs a copy, and an unranked tensor cannot be copied", use.Index()).
					Helpf("cast it to a ranked type first")
			}
			planned := plannedCopy{use: use, contents: a.readsContents(use) && (a.skipped || !a.isUndefined(use.Value()))}
			if links := a.aliases(use); len(links) == 1 && !a.writes(use) && links[0].value.Op() == op &&
				links[0].value.Type().IsRanked() && len(a.sources(links[0].value)) == 1 {
				planned.view = links[0].value // The view may be smaller than its source.
			}
			plan = append(plan, planned)
		}
		if m.moreCopies != nil && !a.skipped {
			for _, use := range m.moreCopies(a, op) {
				if !use.Value().Type().IsRanked() {
					return nil, use.Owner().Errorf("operand %d needs a copy, and an unranked tensor cannot be copied", use.Index())
				}
				plan = append(plan, plannedCopy{use: use, contents: true})
			}
		}
	}
	return plan, nil
}

func (z *bufferizer) insertCopies(plan []plannedCopy) {
	for _, planned := range plan {
		op := planned.use.Owner()
		if planned.view == nil {
			root, _ := vector.Masking(op)
			z.rw.InsertBefore(root)
			z.rw.SetOperand(op, planned.use.Index(), z.allocateLike(planned.use.Value(), planned.contents))
			continue
		}
		z.rw.InsertAfter(op)
		fresh := z.allocateLike(planned.view, planned.contents)
		z.rw.ReplaceUsesIf(planned.view, fresh, func(use *payload.Use) bool {
			return use.Owner() != fresh.Op() && !use.Owner().Is("tensor.dim")
		})
	}
}

// allocateLike builds an alloc_tensor with the shape and memory space of v, and perhaps its contents.
func (z *bufferizer) allocateLike(v *payload.Value, contents bool) *payload.Value {
	b := z.rw.Builder
	if contents {
		return bufferization.CopyTensor(b, v)
	}
	sizes, ok := shaped.ResultSizes(b, v)
	if !ok {
		sizes = shaped.Statics(v.Type().Shape())
		for dim, size := range sizes {
			if size.Const == payload.Dynamic {
				sizes[dim] = b.Value("tensor.dim", v, b.Index(int64(dim))).Mixed()
			}
		}
	}
	fresh := bufferization.AllocTensor(b, v.Type(), shaped.SizesFor(b, v.Type(), sizes)...)
	if space := z.typeOf(v).MemorySpace(); space != nil {
		z.rw.SetAttr(fresh.Op(), "memory_space", space)
	} else if z.MustInferMemorySpace || z.EncodingIsMemorySpace {
		z.rw.SetAttr(fresh.Op(), "memory_space", payload.Int(payload.I64, 0))
	}
	return fresh
}
