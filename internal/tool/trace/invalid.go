package trace

import "github.com/tinytile/tinytile/payload"

// ifInvalid is deferred around code that assumes valid IR, which a step need not leave. If that code
// panics and the IR around op is indeed invalid, fallback runs. Any other panic is a bug, and goes on.
func ifInvalid(op *payload.Op, fallback func()) {
	cause := recover()
	if cause == nil {
		return
	}
	for op.Parent() != nil {
		op = op.Parent()
	}
	if payload.Verify(op) == nil {
		panic(cause)
	}
	fallback()
}
