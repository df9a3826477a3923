// Package longlived tells the tables that last as long as the process that it is a server,
// so that they must not keep what nothing else uses.
package longlived

import "sync/atomic"

var on atomic.Bool

// TurnOn marks the process as long-lived, for good.
func TurnOn() { on.Store(true) }

// IsOn reports whether TurnOn was called.
func IsOn() bool { return on.Load() }
