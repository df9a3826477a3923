package linalg

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tinytile/tinytile/payload"
)

// form is the shape of a named op's scalar body.
type form uint8

const (
	fill      form = iota // out = x
	convert               // out = cast(x)
	random                // out = a pseudo-random number
	pointwise             // out = fn(x...)
	product               // out += x * y
	quantized             // out += (x - xZero) * (y - yZero)
	pooling               // out = fn(out, x); the second input gives only the window's shape
)

// row describes a named op. Its maps are worked out when an op first asks for them.
type row struct {
	name string
	form form
	fn   string
	// loops has a letter per loop, outermost first. It is empty for an op of any rank.
	// Loops that do not index the init are reductions.
	loops string
	// indices has the loops that index each operand, with commas between operands. A capital letter
	// is a window, which slides over the first operand: there h means h*stride + H*dilation.
	indices   string
	unitSteps bool // Its windows have no strides and dilations.
	casts     bool // It has the attribute "cast".
	userMaps  bool // It has the attribute "indexing_maps".
}

func (r *row) slides() bool { return strings.IndexByte(r.loops, 'W') >= 0 }

// windows lists the loops over which a window slides.
func (r *row) windows() string {
	return strings.Map(func(loop rune) rune {
		if unicode.IsUpper(loop) {
			return unicode.ToLower(loop)
		}
		return -1
	}, r.loops)
}

type mapsKey struct {
	row                *row
	strides, dilations payload.Attr
}

var rowMaps sync.Map // From mapsKey to []*payload.AffineMap.

// maps returns the maps of a row with loops. The steps may be nil.
func (r *row) maps(strides, dilations payload.Attr) []*payload.AffineMap {
	key := mapsKey{r, strides, dilations}
	maps, ok := rowMaps.Load(key)
	if !ok {
		maps, _ = rowMaps.LoadOrStore(key, r.readMaps(payload.IntsOf(strides), payload.IntsOf(dilations)))
	}
	return slices.Clone(maps.([]*payload.AffineMap))
}

func (r *row) readMaps(strides, dilations []int64) []*payload.AffineMap {
	scaled := func(loop rune, factors []int64, window int) *payload.AffineExpr {
		e := payload.DimExpr(strings.IndexRune(r.loops, loop))
		if window >= 0 && window < len(factors) {
			return e.Times(factors[window])
		}
		return e
	}
	var maps []*payload.AffineMap
	for indices := range strings.SplitSeq(r.indices, ",") {
		results := make([]*payload.AffineExpr, len(indices))
		for i, loop := range indices {
			if window := strings.IndexRune(r.windows(), loop); window >= 0 && len(maps) == 0 {
				results[i] = scaled(loop, strides, window).Add(scaled(unicode.ToUpper(loop), dilations, window))
			} else {
				results[i] = scaled(loop, nil, -1)
			}
		}
		maps = append(maps, payload.MapOf(len(r.loops), 0, results...))
	}
	return maps
}

// defaultMaps is the maps of an op that states none, given its number of operands and the rank of its init.
func (r *row) defaultMaps(operands, rank int) []*payload.AffineMap {
	if r.loops == "" {
		return IdentityMaps(operands, rank)
	}
	return r.maps(nil, nil)
}

func (r *row) withDefaultMaps(attrs []payload.NamedAttr, operands, rank int) []payload.NamedAttr {
	if !r.userMaps || findAttr(attrs, "indexing_maps") != nil {
		return attrs
	}
	return append(slices.Clip(attrs), attr("indexing_maps", payload.ArrayOf(r.defaultMaps(operands, rank))))
}

func findAttr(attrs []payload.NamedAttr, name string) payload.Attr {
	for _, entry := range attrs {
		if entry.Name == name {
			return entry.Value
		}
	}
	return nil
}

func lastRank(s Structured) int { return len(ShapeOf(s.Operand(s.NumOperands() - 1))) }

func namedMaps(s Structured) []*payload.AffineMap {
	r := s.structure().row
	switch {
	case r.userMaps && s.HasAttr("indexing_maps"):
		return statedMaps(s)
	case r.loops != "" && r.unitSteps:
		return r.maps(nil, nil)
	case r.loops != "":
		return r.maps(s.Attr("strides"), s.Attr("dilations"))
	}
	return pointwiseMaps(s.Operands())
}

// pointwiseMaps indexes each operand as the last one, or not at all if it has rank 0.
func pointwiseMaps(operands []*payload.Value) []*payload.AffineMap {
	maps := IdentityMaps(len(operands), len(ShapeOf(operands[len(operands)-1])))
	for i, m := range maps {
		if len(ShapeOf(operands[i])) == 0 {
			maps[i] = m.WithResults()
		}
	}
	return maps
}

func namedLoops(s Structured) []payload.LoopKind {
	r := s.structure().row
	if r.name == ContractName {
		written := s.InitMap(0)
		return reductionsWhere(written.NumDims(), func(loop int) bool { return !written.UsesDim(loop) })
	}
	if r.loops == "" {
		return ParallelLoops(lastRank(s))
	}
	written := r.indices[strings.LastIndexByte(r.indices, ',')+1:]
	return reductionsWhere(len(r.loops), func(loop int) bool { return strings.IndexByte(written, r.loops[loop]) < 0 })
}

func reductionsWhere(count int, reduces func(loop int) bool) []payload.LoopKind {
	loops := ParallelLoops(count)
	for loop := range loops {
		if reduces(loop) {
			loops[loop] = payload.Reduction
		}
	}
	return loops
}

// HasDefaultMaps reports whether a named op is indexed as its name says.
func (s Structured) HasDefaultMaps() bool {
	r := s.structure().row
	return r != nil && r.name != ContractName && (!r.userMaps || slices.Equal(s.Maps(), r.defaultMaps(s.NumOperands(), lastRank(s))))
}

// IsNamedContraction reports whether the op is a contraction by its name, such as linalg.matmul.
func (s Structured) IsNamedContraction() bool {
	r := s.structure().row
	return r != nil && r.form == product && !r.slides()
}

// IsNamedConvolution reports whether the op is a convolution or pooling by its name.
func (s Structured) IsNamedConvolution() bool {
	r := s.structure().row
	return r != nil && r.slides()
}

// Function is the scalar function of a named elementwise or pooling op, such as "max_signed"; or "".
func (s Structured) Function() string {
	if s.Is(ElementwiseName) {
		return s.Text("kind")
	}
	if r := s.structure().row; r != nil {
		return r.fn
	}
	return ""
}

// PointwiseOp is the name of the op that applies a scalar function to each element, or "".
func PointwiseOp(fn string) string {
	for i := range table {
		if r := &table[i]; r.form == pointwise && r.fn == fn && fn != "" {
			return r.name
		}
	}
	return ""
}
