// Package retype holds the one trait that the handle table reads. It stands apart from internal/ir/trait, which is in a later layer.
package retype

// Trait marks an op that gives the elements of its first operand under another type.
// A handle follows a replaced op through such ops to its successor.
type Trait struct {
	// OnlyUnitDims is set for an op that does so only where it adds or drops dimensions of size 1.
	OnlyUnitDims bool
}
