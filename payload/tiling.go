package payload

// LoopKind says whether the iterations of a loop are independent.
type LoopKind uint8

// The kinds of loop.
const (
	Parallel LoopKind = iota
	Reduction
)

func (k LoopKind) String() string { return [...]string{"parallel", "reduction"}[k] }

// Box is a rectangular part of an iteration space or of a shaped value.
type Box struct {
	Offsets, Sizes []Mixed
}

// Tiling is the capability of an op that describes its loops. Tiling, producer fusion and
// consumer fusion are derived from it.
type Tiling struct {
	// Loops lists the loops, outermost first.
	Loops func(*Op) []LoopKind
	// Maps takes the loops to the indices of each operand, then of each result.
	Maps func(*Op) []*AffineMap
	// Build makes the op that computes one tile. The default slices the operands by Maps and clones.
	Build func(*Builder, *Op, Box) (*Op, error)
}

// DestinationPassing is the capability of an op that writes into some of its operands, the inits.
// On tensors, result i is the new value of init i; on memrefs there are no results.
// A tile of a reduction loop then takes as its init what the tile before it gave.
type DestinationPassing struct {
	// Inits names the operand slot that holds the inits.
	Inits string
}

// AllParallel gives one parallel loop per dimension of the first result.
func AllParallel(op *Op) []LoopKind { return make([]LoopKind, op.Result(0).typ.Rank()) }

// IdentityMaps indexes every shaped operand and result directly by the loops of AllParallel.
func IdentityMaps(op *Op) []*AffineMap {
	rank := op.Result(0).typ.Rank()
	var maps []*AffineMap
	for _, v := range append(op.Operands(), op.Results()...) {
		maps = append(maps, MinorIdentityMap(rank, min(v.typ.Rank(), rank)))
	}
	return maps
}

// EmptyLike builds a tensor.empty with the type and sizes of a ranked tensor.
func EmptyLike(b *Builder, like *Value) *Value {
	var sizes []*Value
	for i, size := range like.typ.shape {
		if size == Dynamic {
			sizes = append(sizes, b.Value("tensor.dim", like, b.Index(int64(i))))
		}
	}
	return b.Create("tensor.empty", Spec{Args: sizes, Results: []*Type{like.typ}}).Result(0)
}
