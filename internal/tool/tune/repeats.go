package tune

import (
	"slices"

	"github.com/tinytile/tinytile/internal/tool/tune/space"
)

// repeats guesses which points give code that was already measured. In a schedule that serves any payload,
// most knobs mean nothing to a given one, and the leader's twins would otherwise look as promising as it is.
type repeats struct {
	// twins has, for each code, the values that each choice had in the trials that gave it.
	twins [][]map[int64]bool
	// inert marks the choices with all of whose values one code came about.
	inert []bool
}

func repeatsIn(s *space.Space, trials []Trial) repeats {
	r := repeats{inert: make([]bool, len(s.Choices))}
	byCode := map[string][]map[int64]bool{}
	for _, t := range trials {
		if t.Code == "" {
			continue
		}
		if byCode[t.Code] == nil {
			for range t.Point {
				byCode[t.Code] = append(byCode[t.Code], map[int64]bool{})
			}
			r.twins = append(r.twins, byCode[t.Code])
		}
		for i, values := range byCode[t.Code] {
			values[t.Point[i]] = true
			r.inert[i] = r.inert[i] || int64(len(values)) == s.Choices[i].Var.Len()
		}
	}
	return r
}

func (r repeats) isLikely(p space.Point) bool {
	return slices.ContainsFunc(r.twins, func(values []map[int64]bool) bool {
		for i, value := range p {
			if !r.inert[i] && !values[i][value] {
				return false
			}
		}
		return true
	})
}
