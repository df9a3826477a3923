package legality

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/analysis/dependence"
	"github.com/tinytile/tinytile/payload"
)

// judgeReversal judges running the later access of a pair before the earlier one.
func judgeReversal(pair dependence.Pair) Verdict {
	if pair.IsIndependent() {
		return Verdict{}
	}
	earlier := pair.Earlier.Op
	later := pair.Later.Op
	what := fmt.Sprintf("the %s on line %d would overtake the %s on line %d",
		later.Name(), later.Loc().Line(), earlier.Name(), earlier.Loc().Line())
	if element, found := pair.Witness(); found {
		return Unsafe("%s, and both access element %v", what, element)
	}
	return Doubt("%s, and they may access the same element", what)
}

// maxPairs keeps the cost of comparing all accesses with each other in bounds.
const maxPairs = 1 << 12

// judgeReversals judges each pair of an access in one scope and an access in another, or in the
// same. reversed lists the cases in which the second would overtake the first.
func judgeReversals(first, second *payload.Op, reversed func(earlier, later *payload.Op) []dependence.Vector) Verdict {
	earlier, unknownFirst := dependence.AccessesIn(first)
	later, unknownSecond := dependence.AccessesIn(second)
	var verdict Verdict
	if unknownFirst != nil && (unknownSecond != nil || len(later) > 0) {
		verdict = Doubt("%s has effects that are not known, and their order would change", unknownFirst.Name())
	} else if unknownSecond != nil && len(earlier) > 0 {
		verdict = Doubt("%s has effects that are not known, and their order would change", unknownSecond.Name())
	}
	pairs := 0
	for _, a := range earlier {
		for _, b := range later {
			if !a.Writes && !b.Writes {
				continue
			}
			pairs++
			if pairs > maxPairs {
				return verdict.And(Doubt("there are too many memory accesses to compare"))
			}
			for _, when := range reversed(a.Op, b.Op) {
				verdict = verdict.And(judgeReversal(dependence.Pair{Earlier: a, Later: b, When: when}))
				if verdict.Answer == Changes {
					return verdict
				}
			}
		}
	}
	return verdict
}
