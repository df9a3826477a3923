package grammar

import (
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/payload"
)

// valueName is how a value prints: %text, or %number if text is ""; then #position if it is in a group.
type valueName struct {
	text             string
	number, position int32
	size             int32 // Of its group of results.
}

// counters is what a region inherits from the one around it.
type counters struct{ value, argument, conflict int32 }

// namer gives values the names that MLIR does.
type namer struct {
	values  map[*payload.Value]valueName
	blocks  map[*payload.Block]int // Only those after the entry block.
	generic bool
	chosen  func(*payload.Value) string
	taken   map[string]bool
	order   []string // The names in taken, so that a region can release its own.
	counters
	// path holds the ancestors of the op that is printed; other ops' regions need no names.
	path map[*payload.Op]bool
	// postponed holds the functions that inherit nothing. Each is named while it is printed,
	// in spare, which keeps the table small enough for the processor's cache.
	postponed map[*payload.Op]bool
	spare     map[*payload.Value]valueName
}

// within runs print with the names of a postponed op in effect.
func (n *namer) within(op *payload.Op, print func(*payload.Op)) {
	outer, inner := n.values, n.spare
	if inner == nil {
		inner = map[*payload.Value]valueName{}
	}
	n.values, n.spare, n.counters = inner, nil, counters{}
	n.nameRegions(op, nil)
	print(op)
	// Clearing takes time for the table's capacity, so a large one is dropped.
	if n.values = outer; len(inner) <= 256 {
		clear(inner)
		n.spare = inner
	}
}

func nameValues(op *payload.Op, options PrintOptions) *namer {
	n := &namer{
		values: map[*payload.Value]valueName{}, blocks: map[*payload.Block]int{}, taken: map[string]bool{},
		generic: options.Generic, chosen: options.ValueName, path: map[*payload.Op]bool{}, postponed: map[*payload.Op]bool{},
	}
	root := op
	for root.Parent() != nil && (!options.LocalScope || !root.Has(payload.Isolated)) {
		root = root.Parent()
		n.path[root] = true
	}
	n.nameResults(root)
	n.nameRegions(root, op)
	return n
}

// nameRegions names a region's own values before those nested in it. The last region comes first,
// which shows in generic form, where numbers are never reused.
func (n *namer) nameRegions(op, printed *payload.Op) {
	for _, region := range slices.Backward(op.Regions()) {
		outer, taken := n.counters, len(n.order)
		nested := n.nameRegion(region)
		for _, inner := range slices.Backward(nested) {
			switch {
			case n.generic, n.path[inner], inner == printed:
				n.nameRegions(inner, printed)
			case n.path[op]:
			case inner.Has(payload.Isolated) && inner.NumOperands() == 0 && n.counters == counters{} && len(n.order) == 0 && n.chosen == nil:
				n.postponed[inner] = true
			default:
				n.nameRegions(inner, printed)
			}
		}
		for _, name := range n.order[taken:] {
			delete(n.taken, name)
		}
		if n.order = n.order[:taken]; !n.generic {
			n.counters = outer
		}
	}
}

// nameRegion returns the ops in it that have regions.
func (n *namer) nameRegion(region *payload.Region) (nested []*payload.Op) {
	hint := syntaxOf(region.Parent().Def()).ArgName
	for i, block := range region.Blocks() {
		if i > 0 {
			n.blocks[block] = i
		}
		for j := range block.NumArgs() {
			arg, name := block.Arg(j), ""
			if hint != nil && !n.generic {
				name = hint(arg)
			}
			if name == "" && i == 0 {
				name = "arg" + strconv.Itoa(int(n.argument))
				n.argument++
			}
			n.values[arg] = n.newName(arg, name)
		}
		for op := block.First(); op != nil; op = op.Next() {
			if n.nameResults(op); len(op.Regions()) > 0 {
				nested = append(nested, op)
			}
		}
	}
	return nested
}

func (n *namer) hint(result *payload.Value) string {
	op := result.Op()
	if n.generic {
		return ""
	}
	slots, hook := op.Def().Results, syntaxOf(op.Def()).ResultName
	if hook != nil {
		if name := hook(result); name != "" {
			return name
		}
	}
	// Several results are named after their slots, unless the definition names any itself.
	bySlot := len(slots) > 1 && hook == nil && !slices.ContainsFunc(slots, func(slot payload.Slot) bool { return slot.Hint != "" })
	for i := range slots {
		hint := slots[i].Hint
		if bySlot {
			hint = slots[i].Name
		}
		if hint != "" {
			if start, end := op.ResultRange(i); start == result.Index() && start < end {
				return hint
			}
		}
	}
	return ""
}

// nameResults starts a group at the first result and at each one that has a name.
func (n *namer) nameResults(op *payload.Op) {
	for start := 0; start < op.NumResults(); {
		end := start + 1
		for end < op.NumResults() && n.hint(op.Result(end)) == "" && (n.chosen == nil || n.chosen(op.Result(end)) == "") {
			end++
		}
		name := n.newName(op.Result(start), n.hint(op.Result(start)))
		for name.size = int32(end - start); start < end; start++ {
			n.values[op.Result(start)] = name
			name.position++
		}
	}
}

func (n *namer) newName(v *payload.Value, hint string) valueName {
	if n.chosen != nil {
		if name := n.chosen(v); name != "" {
			return valueName{text: name}
		}
	}
	if hint == "" {
		n.value++
		return valueName{number: n.value - 1}
	}
	name := hint
	for ; n.taken[name]; n.conflict++ {
		name = hint + "_" + strconv.Itoa(int(n.conflict))
	}
	n.taken[name], n.order = true, append(n.order, name)
	return valueName{text: name}
}

func (name valueName) append(out []byte) []byte {
	if out = append(out, '%'); name.text != "" {
		return append(out, name.text...)
	}
	return strconv.AppendInt(out, int64(name.number), 10)
}

func (n *namer) appendValue(out []byte, v *payload.Value) []byte {
	name, ok := n.values[v]
	if !ok {
		return append(out, "<<UNKNOWN SSA VALUE>>"...)
	}
	if out = name.append(out); name.size > 1 {
		out = strconv.AppendInt(append(out, '#'), int64(name.position), 10)
	}
	return out
}

// appendResults spells what stands before an op's name.
func (n *namer) appendResults(out []byte, op *payload.Op) []byte {
	for i := 0; i < op.NumResults(); {
		name := n.values[op.Result(i)]
		if out = name.append(out); name.size > 1 {
			out = strconv.AppendInt(append(out, ':'), int64(name.size), 10)
		}
		if i += max(int(name.size), 1); i < op.NumResults() {
			out = append(out, ", "...)
		} else {
			out = append(out, " = "...)
		}
	}
	return out
}
