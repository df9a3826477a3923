// Package audit switches on the checks of the project's own code that are too strict or too slow for users:
// that an op declares each attribute that is read from it, and that a pattern which reports no match has
// changed nothing. Only the project's tests turn them on, since an extension is not held to them.
package audit

import "fmt"

// OnFault receives each fault. While it is nil nothing is checked. Set it before any other goroutine starts.
var OnFault func(fault string)

// Enable makes each fault panic. It is for a TestMain.
func Enable() { OnFault = func(fault string) { panic(fault) } }

// Enabled reports whether the checks are to be made.
func Enabled() bool { return OnFault != nil }

// Failf reports a fault that a check has found.
func Failf(format string, args ...any) { OnFault(fmt.Sprintf(format, args...)) }
