package payload

// Pattern is a local rewrite. It decides first and builds after: one that returns NoMatch has
// changed nothing. Any other error stops the whole rewrite.
type Pattern struct {
	Name string
	// Root is the op that the pattern applies to. Roots adds more; with neither, it is tried on every op.
	Root  string
	Roots []string
	// Benefit orders the patterns of one op, highest first.
	Benefit int
	// Rewrite is called with the insertion point before op.
	Rewrite func(rw *Rewriter, op *Op) error
}

// NoMatch is the error of a pattern that does not apply, and says why.
type NoMatch string

func (m NoMatch) Error() string { return string(m) }

// Lowering is the capability of an op that can be rewritten to others. It is all that an op
// needs in order to be evaluated, vectorized, bufferized and compiled.
type Lowering struct {
	Pattern *Pattern
}
