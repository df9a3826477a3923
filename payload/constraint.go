package payload

import (
	"slices"
	"strings"
)

// Constraint is a set of types.
type Constraint struct {
	// Name completes "must be ...".
	Name  string
	Match func(*Type) bool
	// Only is the single type in the set, which a format then need not spell. It replaces Match.
	Only *Type
}

// Allows reports whether t is in the set. A nil constraint allows every type.
func (c *Constraint) Allows(t *Type) bool {
	return c == nil || c.Only == t || c.Only == nil && c.Match(t)
}

// Common constraints.
var (
	IndexOnly    = &Constraint{Name: "index", Only: Index}
	BoolOnly     = &Constraint{Name: "i1", Only: I1}
	AnyShaped    = &Constraint{Name: "a vector, tensor or memref", Match: (*Type).IsShaped}
	AnyVector    = &Constraint{Name: "a vector", Match: (*Type).IsVector}
	AnyTensor    = &Constraint{Name: "a tensor", Match: (*Type).IsTensor}
	AnyMemRef    = &Constraint{Name: "a memref", Match: (*Type).IsMemRef}
	RankedTensor = &Constraint{Name: "a ranked tensor", Match: func(t *Type) bool { return t.IsTensor() && t.IsRanked() }}
	RankedMemRef = &Constraint{Name: "a ranked memref", Match: func(t *Type) bool { return t.IsMemRef() && t.IsRanked() }}
)

// AttrKind is a set of attributes, with what a format may leave out when it spells one.
type AttrKind struct {
	// Name completes "must be ...".
	Name string
	// Match is any condition beyond those that the other fields state.
	Match func(Attr) bool
	// Type makes it a number of that type, spelled without the type.
	Type *Type
	// Elem makes it a dense array of that type, spelled [1, 2].
	Elem *Type
	// Dialect makes it a DialectAttr of that name, spelled <body>.
	Dialect string
	// Cases makes it an enum, spelled by keyword. With Dialect, the keyword is the body;
	// with Type, the number is the keyword's position, and "" fills the gaps.
	Cases []string
	// Flags allows several cases, joined by commas.
	Flags bool
}

// Allows reports whether attr is in the set. A nil kind allows every attribute.
func (k *AttrKind) Allows(attr Attr) bool {
	if k == nil {
		return true
	}
	array, _ := attr.(DenseArrayAttr)
	dialect, _ := attr.(DialectAttr)
	switch {
	case k.Type != nil && !is[IntAttr](attr) && !is[FloatAttr](attr), k.Type != nil && TypeOfAttr(attr) != k.Type,
		k.Elem != nil && array.Elem != k.Elem, k.Dialect != "" && dialect.Name != k.Dialect:
		return false
	case k.Flags:
		for keyword := range strings.SplitSeq(k.Keyword(attr), ",") {
			if !slices.Contains(k.Cases, strings.TrimSpace(keyword)) {
				return false
			}
		}
	case k.Cases != nil && (k.Keyword(attr) == "" || !slices.Contains(k.Cases, k.Keyword(attr))):
		return false
	}
	return k.Match == nil || k.Match(attr)
}

// Keyword returns the case of an enum that attr is, or "".
func (k *AttrKind) Keyword(attr Attr) string {
	if n, ok := attr.(IntAttr); ok && n.Value >= 0 && n.Value < int64(len(k.Cases)) {
		return k.Cases[n.Value]
	}
	dialect, _ := attr.(DialectAttr)
	return dialect.Body
}

// Case returns the attribute for a keyword of an enum.
func (k *AttrKind) Case(keyword string) Attr {
	if k.Dialect != "" {
		return DialectAttr{Name: k.Dialect, Body: keyword}
	}
	return IntAttr{Type: k.Type, Value: int64(slices.Index(k.Cases, keyword))}
}

func is[T Attr](attr Attr) bool {
	_, ok := attr.(T)
	return ok
}

func isArrayOf(attr Attr, member func(Attr) bool) bool {
	array, ok := attr.(*ArrayAttr)
	return ok && !slices.ContainsFunc(array.elems, func(elem Attr) bool { return !member(elem) })
}

func isIntOf(attr Attr, t *Type) bool { return is[IntAttr](attr) && TypeOfAttr(attr) == t }

// Common kinds of attribute.
var (
	Unit        = &AttrKind{Name: "a unit attribute", Match: is[UnitAttr]}
	Boolean     = &AttrKind{Name: "true or false", Type: I1}
	Int32       = &AttrKind{Name: "an i32", Type: I32}
	Int64       = &AttrKind{Name: "an i64", Type: I64}
	IndexInt    = &AttrKind{Name: "an index", Type: Index}
	PositiveInt = &AttrKind{Name: "a positive i64", Type: I64, Match: func(a Attr) bool { return a.(IntAttr).Value > 0 }}
	NaturalInt  = &AttrKind{Name: "an i64 that is not negative", Type: I64, Match: func(a Attr) bool { return a.(IntAttr).Value >= 0 }}
	AnyString   = &AttrKind{Name: "a string", Match: is[StringAttr]}
	// SymbolName is a string that a format spells as @name.
	SymbolName = &AttrKind{Name: "a string", Match: is[StringAttr]}
	SymbolRef  = &AttrKind{Name: "a symbol reference", Match: is[SymbolRefAttr]}
	AnyType    = &AttrKind{Name: "a type", Match: is[*Type]}
	AnyMap     = &AttrKind{Name: "an affine map", Match: is[*AffineMap]}
	AnyArray   = &AttrKind{Name: "an array", Match: is[*ArrayAttr]}
	AnyDict    = &AttrKind{Name: "a dictionary", Match: is[*DictAttr]}
	DenseI64s  = &AttrKind{Name: "an array<i64>", Elem: I64}
	DenseI32s  = &AttrKind{Name: "an array<i32>", Elem: I32}
	DenseBools = &AttrKind{Name: "an array<i1>", Elem: I1}

	IntList = &AttrKind{Name: "an array of i64", Match: func(a Attr) bool {
		return isArrayOf(a, func(elem Attr) bool { return isIntOf(elem, I64) })
	}}
	BoolList = &AttrKind{Name: "an array of true or false", Match: func(a Attr) bool {
		return isArrayOf(a, func(elem Attr) bool { return isIntOf(elem, I1) })
	}}
	StringList = &AttrKind{Name: "an array of strings", Match: func(a Attr) bool { return isArrayOf(a, is[StringAttr]) }}
	MapList    = &AttrKind{Name: "an array of affine maps", Match: func(a Attr) bool { return isArrayOf(a, is[*AffineMap]) }}
	DictList   = &AttrKind{Name: "an array of dictionaries", Match: func(a Attr) bool { return isArrayOf(a, is[*DictAttr]) }}
)
