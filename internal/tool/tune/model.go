package tune

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/payload"
)

const (
	// randomStart is the number of trials that are taken blind.
	randomStart = 8
	// Every randomEvery-th trial after them is too, in case the model is sure of something false.
	randomEvery = 10
	// mostLearned bounds the time to fit the model.
	mostLearned = 400
	// In a large space, the model chooses among so many random points and so many near the leaders.
	samples, neighbours = 200, 400
)

// model proposes the point from which a forest, fitted to the trials so far, expects the greatest improvement.
type model struct {
	pool *pool
	// listed has the features of a small space's points.
	listed []example
}

// example is a point, with what the forest sees of it.
type example struct {
	point    space.Point
	key      string
	features []float64
}

func newModel(p *pool) *model { return &model{pool: p} }

func (m *model) exampleOf(p space.Point) example {
	return example{p, p.Key(), features(m.pool.space, p)}
}

func (m *model) propose(trials []Trial, random *rand.Rand) space.Point {
	ranked := slices.Clone(trials)
	slices.SortStableFunc(ranked, func(a, b Trial) int { return cmp.Compare(cost(a), cost(b)) })
	if len(trials) < randomStart || len(trials)%randomEvery == 0 || cost(ranked[0]) == cost(ranked[len(ranked)-1]) {
		return m.pool.atRandom(random)
	}
	if len(ranked) > mostLearned { // The better half stays, and the rest is drawn.
		rest := ranked[mostLearned/2:]
		random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		ranked = ranked[:mostLearned]
	}
	inputs := make([][]float64, len(ranked))
	for i, t := range ranked {
		inputs[i] = features(m.pool.space, t.Point)
	}
	targets := merits(ranked)
	f := growForest(inputs, targets, random)
	repeated := repeatsIn(m.pool.space, trials)
	var best space.Point
	bestGain := math.Inf(-1)
	for _, e := range m.contenders(ranked, random) {
		mean, deviation := f.predict(e.features)
		if gain := expectedImprovement(mean, deviation, targets[0]); gain > bestGain && !repeated.isLikely(e.point) {
			best = e.point
			bestGain = gain
		}
	}
	if best == nil {
		return m.pool.atRandom(random)
	}
	return best
}

func cost(t Trial) float64 {
	if t.Status != triallog.OK {
		return math.Inf(1)
	}
	return t.Score
}

// merits maps the scores, of which the first is the best, to between 1 for that and 0 for a failure.
// For times it is the relative speed, so the forest spends its splits on the fast candidates and not on the hopeless.
func merits(ranked []Trial) []float64 {
	best := cost(ranked[0])
	unit := cost(ranked[0])
	if unit <= 0 { // A command's scores have no natural zero.
		unit = 1
		if i := slices.IndexFunc(ranked[len(ranked)/2:], func(t Trial) bool { return cost(t) > best && t.Status == triallog.OK }); i >= 0 {
			unit = cost(ranked[len(ranked)/2+i]) - best
		}
	}
	merits := make([]float64, len(ranked))
	for i, t := range ranked {
		merits[i] = 1 / (1 + (cost(t)-best)/unit)
	}
	return merits
}

func expectedImprovement(mean, deviation, best float64) float64 {
	deviation = max(deviation, 1e-9)
	z := (mean - best) / deviation
	return deviation * (z*math.Erfc(-z/math.Sqrt2)/2 + math.Exp(-z*z/2)/math.Sqrt(2*math.Pi))
}

// contenders returns the points on offer, or some of them.
func (m *model) contenders(ranked []Trial, random *rand.Rand) (examples []example) {
	if m.pool.isListed() {
		if m.listed == nil {
			for _, p := range m.pool.listed {
				m.listed = append(m.listed, m.exampleOf(p))
			}
		}
		m.listed = slices.DeleteFunc(m.listed, func(e example) bool { return m.pool.tried[e.key] })
		return m.listed
	}
	for range samples {
		p := m.pool.atRandom(random)
		if p == nil {
			return nil
		}
		examples = append(examples, m.exampleOf(p))
	}
	for range neighbours {
		p := slices.Clone(ranked[random.IntN(min(len(ranked), finalists))].Point)
		donor := examples[random.IntN(samples)].point
		for changes := 1 + random.IntN(3); changes > 0; changes-- {
			i := random.IntN(len(p))
			v := m.pool.space.Choices[i].Var
			position, _ := v.Position(p[i])
			// Steps are of any scale, and a value from a valid point often suits the constraints.
			step := (1 + random.Int64N(1<<random.IntN(bits.Len64(uint64(v.Len()))))) * (2*random.Int64N(2) - 1)
			p[i] = donor[i]
			if random.IntN(2) == 0 && position+step >= 0 && position+step < v.Len() {
				p[i] = v.At(position + step)
			}
		}
		if m.pool.space.Admit(p) && m.pool.offers(p) {
			examples = append(examples, m.exampleOf(p))
		}
	}
	return examples
}

// features describes a point by numbers, as many for one point as for another.
func features(s *space.Space, p space.Point) (x []float64) {
	const (
		mostCategories = 16 // More options than this are taken as ordered.
		mostAlignment  = 10 // A multiple of 2^10 is as round as any.
		unreached      = -1
	)
	for i, c := range s.Choices {
		start := len(x)
		position, _ := c.Var.Position(p[i])
		if sizes := sizesOf(c, p[i]); sizes != nil {
			volume := 0.0
			for _, n := range sizes {
				// Sizes matter by their scale, and by how well they fit lanes, lines and extents.
				scale := math.Copysign(math.Log2(1+math.Abs(float64(n))), float64(n))
				x = append(x, scale, float64(min(bits.TrailingZeros64(uint64(n)), mostAlignment)))
				volume += scale
			}
			if len(sizes) > 1 {
				x = append(x, volume)
			}
		} else if c.Var.Len() > mostCategories || c.Var.Len() == 2 {
			x = append(x, float64(position), float64(position))
		} else {
			x = append(x, make([]float64, c.Var.Len())...)
			x[start+int(position)] = 1
		}
		if !s.IsReached(p, i) {
			for j := start; j < len(x); j++ {
				x[j] = unreached
			}
		}
	}
	return x
}

// sizesOf returns the integers in an option, if every option of the knob has as many.
func sizesOf(c *space.Choice, value int64) []int64 {
	integers := func(option payload.Attr) []int64 {
		if n, ok := option.(payload.IntAttr); ok {
			return []int64{n.Value}
		}
		return payload.IntsOf(option)
	}
	sizes := integers(c.Option(value))
	if c.Op.Is(choice.AlternativesName) ||
		slices.ContainsFunc(c.Options.List, func(option payload.Attr) bool { return len(integers(option)) != len(sizes) }) ||
		len(sizes) == 0 {
		return nil
	}
	return sizes
}
