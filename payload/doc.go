// Package payload is the IR that schedules transform, and that schedules are written in:
// ops, values, blocks and regions; types, attributes and affine maps; op definitions;
// and the builder and rewriter through which every change is made.
//
// Types, attributes and affine maps are immutable and unique in the process, so == compares
// them and goroutines may share them. Slices that they return must not be written to.
// A tree of ops belongs to one goroutine at a time.
package payload
