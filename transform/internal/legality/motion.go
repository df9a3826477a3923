package legality

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/dependence"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Recomputing judges running an op again inside a later op, perhaps many times.
func Recomputing(op, container *payload.Op) Verdict {
	access := op.Access()
	if access == 0 {
		return Verdict{}
	}
	var read []*payload.Value
	switch known := op.Accesses(func(_ payload.Access, v *payload.Value) { read = append(read, v) }); {
	case !known:
		return Doubt("its effects are not known, and it would run once per use")
	case access&^payload.Reads != 0:
		return Unsafe("it writes, allocates or frees memory, and would do so once per use")
	}
	last := op.Block().AncestorOf(container)
	for between := op.Next(); between != nil && last != nil && between.Prev() != last; between = between.Next() {
		if MayWrite(between, read...) {
			return Doubt("%s may change the memory that it reads", between.Name())
		}
	}
	return Verdict{}
}

// MayWrite reports whether an op, or one in it, may write to or free any of the memrefs.
func MayWrite(op *payload.Op, memrefs ...*payload.Value) bool {
	writes := false
	known := op.Accesses(func(access payload.Access, v *payload.Value) {
		for _, memref := range memrefs {
			writes = writes || access&(payload.Writes|payload.Frees) != 0 && alias.MayOverlap(v, memref)
		}
	})
	return writes || !known
}

// ReadingAhead judges copying what an op reads of a memref, in all iterations of a loop nest, before the nest starts.
func ReadingAhead(nest, reader *payload.Op, memref *payload.Value) Verdict {
	accesses, unknown := dependence.AccessesIn(nest)
	if unknown != nil {
		return Unsafe("%s may write to it after it is copied", unknown.Name())
	}
	isRead := func(a dependence.Access) bool { return a.Op == reader && a.Memref == memref }
	read := slices.IndexFunc(accesses, isRead)
	for _, write := range accesses {
		if read >= 0 && write.Writes && !(dependence.Pair{Earlier: write, Later: accesses[read]}).IsIndependent() {
			return Unsafe("the %s on line %d may write to it after it is copied", write.Op.Name(), write.Op.Loc().Line())
		}
	}
	return Verdict{}
}

// Sharing judges giving every run of an allocation the same buffer.
func Sharing(allocation *payload.Op) Verdict {
	for loop := allocation.Parent(); loop != nil; loop = loop.Parent() {
		if trait.RunsAs(loop, trait.InParallel) {
			return Unsafe("the iterations of the %s on line %d would race for one buffer", loop.Name(), loop.Loc().Line())
		}
	}
	return Verdict{}
}
