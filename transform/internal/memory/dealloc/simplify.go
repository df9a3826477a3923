package dealloc

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/memory/buffers"
)

// Simplify removes from the bufferization.dealloc ops in root the alias checks whose outcome is known.
func Simplify(rw *payload.Rewriter, root *payload.Op) error {
	return greedy.Run(rw, root, []*payload.Pattern{
		{Name: "dealloc-by-allocation", Root: bufferization.DeallocName, Rewrite: simplify},
	}, canon.For(bufferization.DeallocName))
}

// origins lists the values at which the allocation behind a buffer may enter its function.
func origins(buffer *payload.Value) []*payload.Value {
	var found []*payload.Value
	seen := map[*payload.Value]bool{}
	for pending := []*payload.Value{buffer}; len(pending) > 0; pending = pending[1:] {
		v := memref.Base(pending[0])
		if seen[v] {
			continue
		}
		seen[v] = true
		sources := senders(v)
		pending = append(pending, sources...)
		if len(sources) == 0 {
			found = append(found, v)
		}
	}
	return found
}

// senders lists the buffers that control flow or a select may pass to v.
func senders(v *payload.Value) []*payload.Value {
	owner := v.Owner()
	var ops []*payload.Op
	if owner.Is("arith.select") || forwardsValues(owner) {
		ops = append(ops, owner)
	}
	if forwardsValues(owner) || owner.Is("func.func") {
		for _, region := range owner.Regions() {
			for _, block := range region.Blocks() {
				ops = append(ops, block.Last())
			}
		}
	}
	var found []*payload.Value
	for _, op := range ops {
		for i, operand := range op.Operands() {
			if isBuffer(operand) && slices.Contains(buffers.Receivers(op.Use(i)), v) {
				found = append(found, operand)
			}
		}
	}
	return found
}

// allocation is what is known of the memory behind a buffer.
type allocation struct {
	base    *payload.Value
	origins []*payload.Value
	// fresh holds if every origin allocates, and accounted if each does so or is an argument or a global.
	fresh, accounted bool
}

func allocationOf(buffer *payload.Value) allocation {
	a := allocation{base: memref.Base(buffer), origins: origins(buffer), fresh: true, accounted: true}
	for _, origin := range a.origins {
		allocates := memref.IsAllocation(origin)
		a.fresh = a.fresh && allocates
		a.accounted = a.accounted && (allocates || origin.Owner().Is("func.func", "memref.get_global"))
	}
	return a
}

// mayBe reports whether two buffers may have one allocation.
func (a allocation) mayBe(other allocation) bool {
	// What a block allocates is newer than all that it was given.
	isNewer := func(x, y *payload.Value) bool { return memref.IsAllocation(x) && y.IsArg() && x.Block() == y.Block() }
	if a.base != other.base && (isNewer(a.base, other.base) || isNewer(other.base, a.base)) {
		return false
	}
	return (!a.fresh || !other.accounted) && (!other.fresh || !a.accounted) ||
		slices.ContainsFunc(a.origins, func(origin *payload.Value) bool { return slices.Contains(other.origins, origin) })
}

// simplify splits a dealloc into groups that cannot share an allocation with each other. It
// leaves out the buffers that are surely retained, and does not retain those that are never freed.
func simplify(rw *payload.Rewriter, op *payload.Op) error {
	freed := op.Group("memrefs")
	conditions := op.Group("conditions")
	retained := op.Group("retained")
	var all []allocation
	for _, buffer := range slices.Concat(freed, retained) {
		all = append(all, allocationOf(buffer))
	}
	kept := all[len(freed):]
	groups := independentGroups(all[:len(freed)])
	results := make([]*payload.Value, len(retained))
	changed := len(groups) > 1
	contribute := func(i int, condition *payload.Value) {
		if results[i] != nil {
			condition = rw.Value("arith.ori", results[i], condition)
		}
		results[i] = condition
	}
	err := rw.Try(func() error {
		for _, group := range groups {
			var related []int
			for i := range kept {
				if slices.ContainsFunc(group, func(j int) bool { return all[j].mayBe(kept[i]) }) {
					related = append(related, i)
				}
			}
			// A buffer that is surely retained, and cannot be any other that is, just hands its condition on.
			remaining := slices.DeleteFunc(slices.Clone(group), func(j int) bool {
				sure := slices.DeleteFunc(slices.Clone(related), func(i int) bool { return kept[i].base != all[j].base })
				if len(sure) == 0 || slices.ContainsFunc(related, func(i int) bool { return kept[i].base != all[j].base && kept[i].mayBe(all[j]) }) {
					return false
				}
				for _, i := range sure {
					contribute(i, conditions[j])
				}
				return true
			})
			changed = changed || len(remaining) < len(group) || len(related) < len(retained)
			dealloc := bufferization.Dealloc(rw.Builder, pick(freed, remaining), pick(conditions, remaining), pick(retained, related))
			for position, i := range related {
				contribute(i, dealloc.Result(position))
			}
		}
		if !changed {
			return payload.NoMatch("its buffers may all share allocations")
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i := range results {
		if results[i] == nil {
			results[i] = rw.Constant(payload.Bool(false))
		}
	}
	rw.Replace(op, results...)
	return nil
}

func pick(values []*payload.Value, positions []int) []*payload.Value {
	picked := make([]*payload.Value, len(positions))
	for i, position := range positions {
		picked[i] = values[position]
	}
	return picked
}

// independentGroups gives a group of its own to each allocation that can be no other, and one to all the rest.
func independentGroups(all []allocation) [][]int {
	// Two direct allocations differ unless they are one value, so only the others need comparing.
	var indirect []int
	count := map[*payload.Value]int{}
	for i, a := range all {
		count[a.base]++
		if !memref.IsAllocation(a.base) {
			indirect = append(indirect, i)
		}
	}
	entangled := make([]bool, len(all))
	for _, i := range indirect {
		for j := range all {
			if i != j && all[i].mayBe(all[j]) {
				entangled[i] = true
				entangled[j] = true
			}
		}
	}
	var groups [][]int
	var rest []int
	for i, a := range all {
		if entangled[i] || count[a.base] > 1 {
			rest = append(rest, i)
		} else {
			groups = append(groups, []int{i})
		}
	}
	if rest != nil {
		groups = append(groups, rest)
	}
	return groups
}
