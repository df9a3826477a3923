package payload

import "slices"

// StridedLayout is the memref layout strided<[strides], offset: offset>.
type StridedLayout struct {
	strides []int64
	offset  int64
}

var stridedLayouts internTable[StridedLayout]

// Strided returns a strided layout; any entry may be Dynamic.
func Strided(strides []int64, offset int64) *StridedLayout {
	return stridedLayouts.get(mixAll(uint64(offset), strides),
		func(l *StridedLayout) bool { return l.offset == offset && slices.Equal(l.strides, strides) },
		func() *StridedLayout { return &StridedLayout{frozen(strides), offset} })
}

// Strides is the distance, in elements, between neighbours in each dimension.
func (l *StridedLayout) Strides() []int64 { return l.strides }

// Offset is the position of the first element.
func (l *StridedLayout) Offset() int64 { return l.offset }

// Strides returns a ranked memref's strides, in a new slice, and its offset.
// It reports false for a layout that is not strided.
func (t *Type) Strides() (strides []int64, offset int64, ok bool) {
	if !t.IsMemRef() || t.unranked {
		return nil, 0, false
	}
	strides = make([]int64, len(t.shape))
	switch layout := t.layout.(type) {
	case nil:
		stride := int64(1)
		for i := len(strides) - 1; i >= 0; i-- {
			strides[i] = stride
			if t.shape[i] == 0 { // Upstream's convention: an empty dimension leaves outer strides unknown.
				stride = Dynamic
			}
			stride = mulSizes(stride, t.shape[i])
		}
		return strides, 0, true
	case *StridedLayout:
		copy(strides, layout.strides)
		return strides, layout.offset, true
	case *AffineMap:
		ok = len(layout.results) == 1 && layout.dims == len(strides) && addStrides(layout.results[0], 1, strides, &offset)
		return strides, offset, ok
	}
	return nil, 0, false
}

func mulSizes(a, b int64) int64 {
	if a == Dynamic || b == Dynamic {
		return Dynamic
	}
	return a * b
}

// addStrides adds factor*e to strides and offset, if e is linear in the dimensions.
func addStrides(e *AffineExpr, factor int64, strides []int64, offset *int64) bool {
	add := func(total *int64, term int64) bool {
		if *total == Dynamic || term == Dynamic {
			*total = Dynamic
		} else {
			*total += term
		}
		return true
	}
	switch e.kind {
	case AffineConst:
		return add(offset, mulSizes(factor, e.value))
	case AffineSymbol:
		return add(offset, Dynamic)
	case AffineDim:
		return add(&strides[e.value], factor)
	case AffineAdd:
		return addStrides(e.lhs, factor, strides, offset) && addStrides(e.rhs, factor, strides, offset)
	case AffineMul:
		term := e.lhs
		scale := e.rhs
		if !scale.IsSymbolic() {
			term, scale = scale, term
		}
		by, known := scale.Const()
		if !known {
			by = Dynamic
		}
		return scale.IsSymbolic() && addStrides(term, mulSizes(factor, by), strides, offset)
	}
	return false
}
