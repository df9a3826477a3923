// Package trait holds what an op can declare about itself, so that an analysis asks for a trait and never for a name.
//
// A definition lists a pointer to each of its traits in payload.OpDef.Impls. An op that declares none is still handled
// rightly: every analysis then assumes the worst of it.
package trait

import "github.com/tinytile/tinytile/payload"

// Of returns the trait of type T that an op has, or nil. The op may be nil.
func Of[T any](op *payload.Op) *T {
	if op == nil {
		return nil
	}
	return payload.Impl[T](op.Def())
}

// Has reports whether an op, which may be nil, has the trait of type T.
func Has[T any](op *payload.Op) bool { return Of[T](op) != nil }
