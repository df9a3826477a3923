package bufferize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// This file answers questions about use-def chains. No answer depends on what is in place.

func (a *analysis) reads(use *payload.Use) bool {
	m := a.model(use.Owner())
	return m == nil || m.reads != nil && m.reads(a, use)
}

func (a *analysis) writes(use *payload.Use) bool {
	m := a.model(use.Owner())
	return m == nil || m.writes != nil && m.writes(a, use)
}

func (a *analysis) aliases(use *payload.Use) []alias {
	switch m := a.model(use.Owner()); {
	case m == nil:
		return mayAliasAll(use)
	case m.aliases == nil:
		return nil
	default:
		return m.aliases(a, use)
	}
}

func mayAliasAll(use *payload.Use) []alias {
	var all []alias
	for v := range tensorsOf(use.Owner()) {
		if !v.IsArg() || v.Block() == v.Block().Region().Entry() {
			all = append(all, alias{use, v, overlaps})
		}
	}
	return all
}

// sources lists the operands whose buffers v may use.
func (a *analysis) sources(v *payload.Value) []alias {
	if m := a.model(v.Owner()); m != nil && m.sources != nil {
		return m.sources(a, v)
	}
	var found []alias
	for use := range tensorUses(v.Owner()) {
		for _, link := range a.aliases(use) {
			if link.value == v {
				found = append(found, link)
			}
		}
	}
	return found
}

func (a *analysis) isReadOnly(v *payload.Value) bool {
	m := a.model(v.Owner())
	return m == nil || m.readOnly != nil && m.readOnly(a, v)
}

// isRead reports whether the contents of v matter: whether it, or a mere view of it, is read.
func (a *analysis) isRead(v *payload.Value) bool {
	if read, known := a.read[v]; known {
		return read
	}
	a.read[v] = true // A cycle of branches counts as a read.
	for use := range v.Uses() {
		if a.readsContents(use) {
			return true
		}
	}
	a.read[v] = false
	return false
}

func (a *analysis) readsContents(use *payload.Use) bool {
	return a.reads(use) || !a.writes(use) && a.anyAliasIsRead(use)
}

func (a *analysis) anyAliasIsRead(use *payload.Use) bool {
	return slices.ContainsFunc(a.aliases(use), func(link alias) bool { return a.isRead(link.value) })
}

// origin is where a chain of views starts: at a value whose contents are defined there, or are undefined.
type origin struct {
	value   *payload.Value
	defined bool
}

// origins follows v back through the ops that do not write.
func (a *analysis) origins(v *payload.Value) []origin {
	found, known := a.origin[v]
	if !known {
		found = a.findOrigins(v)
		a.origin[v] = found
	}
	return found
}

func (a *analysis) findOrigins(v *payload.Value) []origin {
	self := []origin{{v, true}}
	if v.IsArg() || a.model(v.Op()) == nil {
		return self
	}
	sources := a.sources(v)
	undefined := a.model(v.Op()).undefined
	if len(sources) == 0 {
		return []origin{{v, undefined == nil || !undefined(v.Op())}}
	}
	var found []origin
	for _, source := range sources {
		if a.writes(source.use) {
			return self
		}
		for _, o := range a.origins(source.use.Value()) {
			if o.defined && source.use.Owner() != v.Op() && o.value.IsInside(v.Op()) {
				return self
			}
			if !slices.Contains(found, o) {
				found = append(found, o)
			}
		}
	}
	return found
}

func (a *analysis) isUndefined(v *payload.Value) bool {
	return !slices.ContainsFunc(a.origins(v), func(o origin) bool { return o.defined })
}

// traceSameBuffer follows a use back through values of one buffer and shape, and calls found
// with each use of a value that passes a test, until found returns true.
func (a *analysis) traceSameBuffer(start *payload.Use, follow func(*payload.Value) bool, found func(*payload.Use) bool) bool {
	seen := map[*payload.Value]bool{}
	for pending := []*payload.Use{start}; len(pending) > 0; {
		use := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		v := use.Value()
		if seen[v] {
			continue
		}
		seen[v] = true
		if found(use) {
			return true
		}
		if a.model(v.Owner()) == nil || !follow(v) {
			continue
		}
		for _, source := range a.sources(v) {
			if source.relation != overlaps && (source.use.Value().Type() == v.Type() || v.Op().Is("tensor.cast", "arith.index_cast")) {
				pending = append(pending, source.use)
			}
		}
	}
	return false
}

// comesAfter reports whether v may be computed from earlier, going by where the two are defined.
func (a *analysis) comesAfter(v, earlier *payload.Value) bool {
	return a.spans[v.Owner()].end >= a.spans[earlier.Owner()].start
}

// comesFrom reports whether a use has the very buffer of another value.
func (a *analysis) comesFrom(use *payload.Use, other *payload.Value) bool {
	return use.Value() == other || a.traceSameBuffer(use,
		func(v *payload.Value) bool { return a.comesAfter(v, other) },
		func(step *payload.Use) bool { return step.Value() == other })
}

// staysInSlice reports whether v lies, on every path, in the very part of its destination that insert replaces.
func (a *analysis) staysInSlice(v *payload.Value, insert *payload.Op) bool {
	key := sliceQuery{v, insert}
	answer, known := a.inSlice[key]
	if known {
		return answer
	}
	a.inSlice[key] = false // A cycle of branches proves nothing.
	answer = isSliceOf(v, insert)
	if !answer && a.model(v.Owner()) != nil && a.comesAfter(v, insert.Operand(1)) {
		sources := a.sources(v)
		answer = len(sources) > 0 &&
			!slices.ContainsFunc(sources, func(source alias) bool { return !a.staysInSlice(source.use.Value(), insert) })
	}
	a.inSlice[key] = answer
	return answer
}

type sliceQuery struct {
	value  *payload.Value
	insert *payload.Op
}

// isInsertion reports whether op puts its first operand into all or part of its second.
func isInsertion(op *payload.Op) bool {
	return op.Is("tensor.insert_slice", tensor.ParallelInsertSliceName, bufferization.MaterializeName)
}

func isSliceOf(v *payload.Value, insert *payload.Op) bool {
	if insert.Is(bufferization.MaterializeName) {
		return v == insert.Operand(1)
	}
	extract := v.DefinedBy("tensor.extract_slice")
	if extract == nil || extract.Operand(0) != insert.Operand(1) {
		return false
	}
	var y shaped.Slice
	switch write, isWrite := vector.AsWrite(insert); {
	case isWrite && (write.HasAnyMask() || write.VectorType().IsScalable()):
		return false
	case isWrite:
		y = shaped.UnitSlice(payload.MixedValues(write.Indices()), shaped.Statics(write.Chunk()))
	case shaped.SameSlice(extract, insert):
		return true
	default:
		y = shaped.SliceOf(insert)
	}
	x := shaped.SliceOf(extract)
	return slices.EqualFunc(slices.Concat(x.Offsets, x.Sizes, x.Strides), slices.Concat(y.Offsets, y.Sizes, y.Strides), bounds.Equal)
}
