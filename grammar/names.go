package grammar

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// valueName is how a value prints: its stem, then its number unless that is negative, then #position if it is in a group.
// It holds no pointer, so the garbage collector need not read a table of them.
type valueName struct {
	stem             int32 // In namer.stems.
	number, position int32
	size             int32 // Of its group of results.
}

// stem is a name that a number may follow.
type stem struct {
	text, separator string
	taken           bool
}

// These stems start every table.
const noStem, argStem = 0, 1

// counters is what a region inherits from the one around it.
type counters struct{ value, argument, conflict int32 }

// namer gives values the names that MLIR does.
type namer struct {
	values  map[*payload.Value]valueName
	blocks  map[*payload.Block]int // Only those after the entry block.
	generic bool
	chosen  func(*payload.Value) string
	stems   []stem
	stemOf  map[string]int32
	order   []int32 // The stems that are taken, so that a region can release its own.
	counters
	// path holds the ancestors of the op that is printed; other ops' regions need no names.
	path map[*payload.Op]bool
	// postponed holds the regions with many ops that have regions. Those ops are named one by one as they are printed,
	// each in a table of its own, which stays in the processor's cache.
	postponed map[*payload.Region]*inheritance
	inherited *inheritance                   // The one whose stems are taken.
	outer     []map[*payload.Value]valueName // The tables of the ops around, outermost first.
	spare     map[*payload.Value]valueName
}

// inheritance is the state in which naming a region's own values leaves the ops in it.
type inheritance struct {
	counters
	taken []string
}

const leastPostponed = 32

// within runs print with the names inside op in effect.
func (n *namer) within(op *payload.Op, print func(*payload.Op)) {
	if len(n.postponed) == 0 || len(op.Regions()) == 0 || op.Block() == nil || n.postponed[op.Block().Region()] == nil {
		print(op)
		return
	}
	n.inherit(n.postponed[op.Block().Region()])
	inner := n.spare
	if inner == nil {
		inner = map[*payload.Value]valueName{}
	}
	n.outer = append(n.outer, n.values)
	n.values = inner
	n.spare = nil
	n.nameRegions(op, nil)
	print(op)
	n.values = n.outer[len(n.outer)-1]
	n.outer = n.outer[:len(n.outer)-1]
	// Clearing takes time for the table's capacity, so a large one is dropped.
	if len(inner) <= 256 {
		clear(inner)
		n.spare = inner
	}
}

func (n *namer) inherit(from *inheritance) {
	n.counters = from.counters
	if n.inherited == from {
		return
	}
	n.inherited = from
	n.release(0)
	for _, text := range from.taken {
		n.take(n.stem(text))
	}
}

func (n *namer) take(stem int32) {
	n.stems[stem].taken = true
	n.order = append(n.order, stem)
}

// release frees the stems that were taken after the first few.
func (n *namer) release(kept int) {
	for _, stem := range n.order[kept:] {
		n.stems[stem].taken = false
	}
	n.order = n.order[:kept]
}

// fork returns a namer for another goroutine. It reads n's tables, which must not change meanwhile.
func (n *namer) fork() *namer {
	fork := *n
	fork.blocks = maps.Clone(n.blocks)
	fork.stems = slices.Clone(n.stems)
	fork.stemOf = maps.Clone(n.stemOf)
	fork.order = slices.Clone(n.order)
	fork.postponed = maps.Clone(n.postponed)
	fork.outer = slices.Clone(n.outer)
	fork.spare = nil
	return &fork
}

func nameValues(op *payload.Op, options PrintOptions) *namer {
	n := &namer{
		values: map[*payload.Value]valueName{}, blocks: map[*payload.Block]int{},
		stems: []stem{noStem: {}, argStem: {text: "arg"}}, stemOf: map[string]int32{},
		generic: options.Generic, chosen: options.ValueName, path: map[*payload.Op]bool{},
		postponed: map[*payload.Region]*inheritance{},
	}
	root := op
	for !options.Excerpt && root.Parent() != nil && (!options.LocalScope || !root.Has(payload.Isolated)) {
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
		outer := n.counters
		taken := len(n.order)
		nested := n.nameRegion(region)
		if len(nested) >= leastPostponed && !n.generic && !n.path[op] && n.chosen == nil {
			n.postponed[region] = &inheritance{n.counters, lists.Map(n.order, func(stem int32) string { return n.stems[stem].text })}
			nested = nil
		}
		for _, inner := range slices.Backward(nested) {
			if n.generic || !n.path[op] || n.path[inner] || inner == printed {
				n.nameRegions(inner, printed)
			}
		}
		n.release(taken)
		if !n.generic {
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
			arg := block.Arg(j)
			name := ""
			if hint != nil && !n.generic {
				name = hint(arg)
			}
			if name == "" && i == 0 && (n.chosen == nil || n.chosen(arg) == "") {
				n.values[arg] = valueName{stem: argStem, number: n.argument}
			} else {
				n.values[arg] = n.newName(arg, name)
			}
			if name == "" && i == 0 {
				n.argument++
			}
		}
		for op := block.First(); op != nil; op = op.Next() {
			n.nameResults(op)
			if len(op.Regions()) > 0 {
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
	slots := op.Def().Results
	hook := syntaxOf(op.Def()).ResultName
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
			return valueName{stem: n.stem(name), number: -1}
		}
	}
	if hint == "" {
		n.value++
		return valueName{number: n.value - 1}
	}
	stem := n.stem(hint)
	if n.stems[stem].taken {
		n.conflict++
		return valueName{stem: stem, number: n.conflict - 1}
	}
	n.take(stem)
	return valueName{stem: stem, number: -1}
}

func (n *namer) stem(text string) int32 {
	known, ok := n.stemOf[text]
	if !ok {
		known = int32(len(n.stems))
		n.stems = append(n.stems, stem{text: text, separator: "_", taken: looksNumbered(text)})
		n.stemOf[text] = known
	}
	return known
}

// looksNumbered reports whether a hint, such as x_1 or arg2, could be another value's name. It then gets a number of its own.
func looksNumbered(hint string) bool {
	rest := strings.TrimRight(hint, "0123456789")
	return rest != hint && (rest == "" || rest == "arg" || strings.HasSuffix(rest, "_"))
}

func (n *namer) appendName(out []byte, name valueName) []byte {
	stem := &n.stems[name.stem]
	out = append(append(out, '%'), stem.text...)
	if name.number < 0 {
		return out
	}
	return strconv.AppendInt(append(out, stem.separator...), int64(name.number), 10)
}

func (n *namer) appendValue(out []byte, v *payload.Value) []byte {
	name, ok := n.values[v]
	for i := len(n.outer) - 1; !ok && i >= 0; i-- {
		name, ok = n.outer[i][v]
	}
	if !ok && v != nil && n.chosen != nil && n.chosen(v) != "" {
		return append(append(out, '%'), n.chosen(v)...)
	}
	if !ok {
		return append(out, "<<UNKNOWN SSA VALUE>>"...)
	}
	out = n.appendName(out, name)
	if name.size > 1 {
		out = strconv.AppendInt(append(out, '#'), int64(name.position), 10)
	}
	return out
}

// appendResults spells what stands before an op's name.
func (n *namer) appendResults(out []byte, op *payload.Op) []byte {
	for i := 0; i < op.NumResults(); {
		name := n.values[op.Result(i)]
		out = n.appendName(out, name)
		if name.size > 1 {
			out = strconv.AppendInt(append(out, ':'), int64(name.size), 10)
		}
		i += max(int(name.size), 1)
		if i < op.NumResults() {
			out = append(out, ", "...)
		} else {
			out = append(out, " = "...)
		}
	}
	return out
}
