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

// Set is the names that are taken. The zero value is empty.
type Set struct {
	taken map[string]bool
	tried map[string]int // How many serial numbers each wanted name has used up.
}

// Add takes a name.
func (s *Set) Add(name string) {
	if s.taken == nil {
		s.taken = map[string]bool{}
		s.tried = map[string]int{}
	}
	s.taken[name] = true
}

// AddUnused takes and returns the name that Unused would, without trying any a second time.
func (s *Set) AddUnused(wanted string) string {
	name := wanted
	for s.taken[name] {
		name = wanted + "_" + strconv.Itoa(s.tried[wanted])
		s.tried[wanted]++
	}
	s.Add(name)
	return name
}
