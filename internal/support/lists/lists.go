// Package lists has the operations on slices that the standard library lacks.
package lists

// Map returns the result of convert for each entry.
func Map[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, entry := range list {
		converted[i] = convert(entry)
	}
	return converted
}

// Pick returns the entries at the given positions, in that order.
func Pick[T any, I int | int64](list []T, positions []I) []T {
	return Map(positions, func(position I) T { return list[position] })
}

// Iota returns from, from+1, ... to-1.
func Iota[I int | int64](from, to I) []int64 {
	list := make([]int64, 0, max(to-from, 0))
	for i := from; i < to; i++ {
		list = append(list, int64(i))
	}
	return list
}
