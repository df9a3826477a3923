package trait

import "github.com/tinytile/tinytile/payload"

// ResultShapes is the trait of an op whose results' sizes follow from its operands.
// The bounds analysis reasons with what it says, and shaped.ResultDim builds that as IR.
type ResultShapes struct {
	// Size describes a dimension that the result's type leaves open. It does not mention the result.
	Size func(result *payload.Value, dim int) Size
	// AnalysisOnly keeps rewrites from building the size, for the ops whose sizes MLIR does not build either.
	AnalysisOnly bool
}

// Size is a formula for the size of a dimension.
type Size struct {
	// Expr has one symbol for each term. If it is nil, the size is the only term.
	Expr  *payload.AffineExpr
	Terms []Term
}

// Term is one size of a shaped value or, where Of is nil, an index.
type Term struct {
	Of    *payload.Value
	Dim   int
	Index payload.Mixed
}

// SizeIs is the size that equals an index.
func SizeIs(index payload.Mixed) Size { return Size{Terms: []Term{{Index: index}}} }

// SizeOf is the size of a dimension of another value.
func SizeOf(v *payload.Value, dim int) Size { return Size{Terms: []Term{{Of: v, Dim: dim}}} }

// Sum is the size that adds terms up.
func Sum(terms ...Term) Size {
	sum := payload.ConstExpr(0)
	for i := range terms {
		sum = sum.Add(payload.SymbolExpr(i))
	}
	return Size{sum, terms}
}

// Product is the size that multiplies terms.
func Product(terms ...Term) Size {
	product := payload.ConstExpr(1)
	for i := range terms {
		product = product.Mul(payload.SymbolExpr(i))
	}
	return Size{product, terms}
}

// The shapes that several ops have.
var (
	// ShapesOfInits gives each result the sizes of its init.
	ShapesOfInits = ResultShapes{Size: func(result *payload.Value, dim int) Size { return SizeOf(TiedInit(result).Value(), dim) }}
	// ShapeOfFirstOperand gives the result the sizes of the first operand.
	ShapeOfFirstOperand = ResultShapes{Size: func(result *payload.Value, dim int) Size { return SizeOf(result.Op().Operand(0), dim) }}
)

// KeepsShape is the trait of an op that changes only the type of its operand, and so has its sizes at run time.
type KeepsShape struct{}
