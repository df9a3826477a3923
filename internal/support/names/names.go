// Package names makes up names as MLIR does.
package names

import "strconv"

// Unused returns the first of wanted, wanted_0, wanted_1, ... that is not taken.
func Unused(wanted string, taken func(name string) bool) string {
	name := wanted
	for serial := 0; taken(name); serial++ {
		name = wanted + "_" + strconv.Itoa(serial)
	}
	return name
}
