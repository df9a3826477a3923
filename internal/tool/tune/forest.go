package tune

import (
	"math"
	"math/rand/v2"
)

const (
	trees = 32
	// triedShare is the share of the features among which each split chooses.
	triedShare = 0.7
)

// forest is regression trees whose thresholds are drawn at random. Far from the examples they disagree,
// which stands for how little is known there.
type forest []*treeNode

// treeNode is a leaf, with a value, if it has no children.
type treeNode struct {
	feature          int
	threshold, value float64
	below, above     *treeNode
}

func growForest(inputs [][]float64, targets []float64, random *rand.Rand) forest {
	var grow func(members []int) *treeNode
	grow = func(members []int) *treeNode {
		node := &treeNode{}
		total := 0.0
		bestFit := -1.0
		for _, i := range members {
			total += targets[i]
		}
		node.value = total / float64(len(members))
		if len(members) == 1 {
			return node
		}
		for n, feature := range random.Perm(len(inputs[0])) {
			if bestFit >= 0 && float64(n) >= triedShare*float64(len(inputs[0])) {
				break
			}
			least := math.Inf(1)
			most := math.Inf(-1)
			for _, i := range members {
				least = min(least, inputs[i][feature])
				most = max(most, inputs[i][feature])
			}
			threshold := least + random.Float64()*(most-least)
			count := 0.0
			sum := 0.0
			for _, i := range members {
				if inputs[i][feature] <= threshold {
					count++
					sum = sum + targets[i]
				}
			}
			// The greater this is, the less squared error is left.
			if rest := float64(len(members)) - count; rest > 0 && sum*sum/count+(total-sum)*(total-sum)/rest > bestFit {
				node.feature = feature
				node.threshold = threshold
				bestFit = sum*sum/count + (total-sum)*(total-sum)/rest
			}
		}
		if bestFit < 0 {
			return node
		}
		split := 0
		for j, i := range members {
			if inputs[i][node.feature] <= node.threshold {
				members[split], members[j] = i, members[split]
				split++
			}
		}
		node.below = grow(members[:split])
		node.above = grow(members[split:])
		return node
	}
	f := make(forest, trees)
	for i := range f {
		f[i] = grow(random.Perm(len(inputs)))
	}
	return f
}

func (f forest) predict(x []float64) (mean, deviation float64) {
	var sum, squares float64
	for _, node := range f {
		for node.below != nil {
			if x[node.feature] <= node.threshold {
				node = node.below
			} else {
				node = node.above
			}
		}
		sum += node.value
		squares = squares + node.value*node.value
	}
	mean = sum / float64(len(f))
	return mean, math.Sqrt(max(squares/float64(len(f))-mean*mean, 0))
}
