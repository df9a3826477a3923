// Package affine defines the affine dialect, and the index arithmetic that other dialects build with.
package affine

// The names of the ops that other packages look for.
const (
	ApplyName       = "affine.apply"
	MinName         = "affine.min"
	MaxName         = "affine.max"
	ForName         = "affine.for"
	IfName          = "affine.if"
	ParallelName    = "affine.parallel"
	YieldName       = "affine.yield"
	LoadName        = "affine.load"
	StoreName       = "affine.store"
	LinearizeName   = "affine.linearize_index"
	DelinearizeName = "affine.delinearize_index"
)
