package tune

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
)

// Shard is one of Count parts of a space, from 0. The zero value is all of it.
type Shard struct{ Index, Count int }

// A space of up to this many points is held as a list.
const mostListed = 4096

// pool hands out the points of a shard that have not been tried.
type pool struct {
	space     *space.Space
	solutions *solver.Solutions
	shard     Shard
	tried     map[string]bool
	// listed has the shard's points in a random order, and owned their keys, if the space is small.
	listed []space.Point
	owned  map[string]bool
	// passed counts the solutions that inOrder is done with.
	passed *big.Int
}

func hashOf(p space.Point) uint64 {
	sum := sha256.Sum256([]byte(p.Key()))
	return binary.BigEndian.Uint64(sum[:])
}

// newPool deals points to shards by their hashes, which depend on neither the seed, the strategy nor the solver.
// In a small space chance would make the shards unequal, so there they take turns in the order of the hashes.
func newPool(s *space.Space, solutions *solver.Solutions, shard Shard, seed uint64) *pool {
	shard.Count = max(shard.Count, 1)
	p := &pool{space: s, solutions: solutions, shard: shard, tried: map[string]bool{}, passed: new(big.Int)}
	if solutions.Count().Cmp(big.NewInt(mostListed)) > 0 {
		return p
	}
	type hashed struct {
		point space.Point
		hash  uint64
	}
	all := make([]hashed, solutions.Count().Int64())
	for i := range all {
		point := s.PointOf(solutions.At(big.NewInt(int64(i))))
		all[i] = hashed{point, hashOf(point)}
	}
	slices.SortFunc(all, func(a, b hashed) int { return cmp.Compare(a.hash, b.hash) })
	p.owned = map[string]bool{}
	for i := shard.Index; i < len(all); i += shard.Count {
		p.listed = append(p.listed, all[i].point)
		p.owned[all[i].point.Key()] = true
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(p.listed), func(i, j int) { p.listed[i], p.listed[j] = p.listed[j], p.listed[i] })
	return p
}

func (p *pool) isListed() bool { return p.owned != nil }

// size is the number of points in the shard, or 0 if that is not known or too large to matter.
func (p *pool) size() int {
	if !p.isListed() && p.shard.Count == 1 && p.solutions.Count().BitLen() < 31 {
		return int(p.solutions.Count().Int64())
	}
	return len(p.listed)
}

func (p *pool) owns(point space.Point) bool {
	if p.isListed() {
		return p.owned[point.Key()]
	}
	return hashOf(point)%uint64(p.shard.Count) == uint64(p.shard.Index)
}

func (p *pool) offers(point space.Point) bool { return !p.tried[point.Key()] && p.owns(point) }

// inOrder returns the first point on offer, or nil.
func (p *pool) inOrder() space.Point {
	for ; p.passed.Cmp(p.solutions.Count()) < 0; p.passed.Add(p.passed, big.NewInt(1)) {
		if point := p.space.PointOf(p.solutions.At(p.passed)); p.offers(point) {
			return point
		}
	}
	return nil
}

// atRandom returns any point on offer, each as likely as the next, or nil.
func (p *pool) atRandom(random *rand.Rand) space.Point {
	if p.isListed() {
		for len(p.listed) > 0 && p.tried[p.listed[0].Key()] {
			p.listed = p.listed[1:]
		}
		if len(p.listed) == 0 {
			return nil
		}
		return p.listed[0]
	}
	for range 100 * p.shard.Count {
		if point := p.space.PointOf(p.solutions.Sample(random)); p.offers(point) {
			return point
		}
	}
	return p.inOrder() // Hardly any are left.
}

// Strategies lists the ways to search. The first is the default.
var Strategies = []string{"model", "random", "exhaustive"}

// strategy returns what proposes the next point, or nil when none is left. A proposal depends only on
// the seed and the trials so far, so a search that is resumed goes on as it would have.
func strategy(name string, p *pool, seed uint64) func([]Trial) space.Point {
	m := newModel(p)
	return func(trials []Trial) space.Point {
		random := rand.New(rand.NewPCG(seed, uint64(len(trials))+1))
		switch name {
		case "exhaustive":
			return p.inOrder()
		case "random":
			return p.atRandom(random)
		}
		return m.propose(trials, random)
	}
}
