package trace

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// A namespace is a top-level op, mostly a function, with the names that it uses.
type namespace struct {
	heading string
	margin  string         // The op's indentation.
	uses    map[string]int // How many values have each name.
	// taken has, for a stem, a 1 at each number that is known to give a name in use. It spares a search from 0.
	taken map[string][]byte
}

func newNamespace(op *payload.Op, margin string) *namespace {
	return &namespace{heading: title(op), margin: margin, uses: map[string]int{}, taken: map[string][]byte{}}
}

// release lets a name be given again, unless a value has it.
func (s *namespace) release(name string) {
	if s.uses[name] > 0 {
		return
	}
	delete(s.uses, name)
	stem := strings.TrimRight(name, "0123456789")
	number, err := strconv.Atoi(name[len(stem):])
	if err == nil && number < len(s.taken[stem]) {
		s.taken[stem][number] = 0
	}
}

// A namer names the values of the ops that one snapshot prints in one namespace, so that none has the name of another in scope.
type namer struct {
	*snapshotter
	space *namespace
	// reserved has the names in those ops, and in the ones that they replace. space has only the other ops' names.
	reserved map[string]bool
	frame    *frame          // The one that holds the op being named, or nil.
	visible  map[string]bool // The names in scope within that op.
}

func (c *snapshotter) newNamer(space *namespace, before, now []opRecord) *namer {
	c.inherit(before, now)
	n := &namer{snapshotter: c, space: space, reserved: make(map[string]bool, len(now)), visible: map[string]bool{}}
	for _, list := range [][]opRecord{before, now} {
		for _, s := range list {
			for _, v := range s.defined {
				n.reserved[c.names[v]] = true
			}
		}
	}
	return n
}

// releaseUnused follows the printing.
func (n *namer) releaseUnused() {
	for name := range n.reserved {
		n.space.release(name)
	}
}

func (n *namer) isUsed(name string) bool { return n.reserved[name] || n.space.uses[name] > 0 }

func (n *namer) isVisible(name string) bool {
	for f := n.frame; f != nil; f = f.head.outer {
		if f.defined[name] {
			return true
		}
	}
	return n.visible[name]
}

// nameInFrame names the results of ops that stand in a frame.
// A name that is new to the frame may be in use inside an op that is not being printed, where it would clash.
func (n *namer) nameInFrame(f *frame, ops []*payload.Op) {
	n.frame = f
	var values []*payload.Value
	for _, op := range ops {
		values = append(values, n.shown(op).Results()...)
	}
	n.nameAll(values, f.defined, func(name string) bool { return f.former[name] || n.space.uses[name] == 0 })
}

// nameAll names the values of one scope, and adds their names to it. A value keeps its name if it can.
func (n *namer) nameAll(values []*payload.Value, scope map[string]bool, mayKeep func(name string) bool) {
	var unnamed []*payload.Value
	for _, v := range values {
		if name := n.names[v]; name == "" || n.isVisible(name) || !mayKeep(name) {
			unnamed = append(unnamed, v)
		} else {
			scope[name] = true
		}
	}
	for _, v := range unnamed {
		if n.names[v] != "" {
			n.renamed = append(n.renamed, v)
		}
		name := n.fresh(v)
		n.names[v] = name
		scope[name] = true
		n.reserved[name] = true
	}
}

func (n *namer) nameRegions(op *payload.Op) {
	if hidesBody(op) { // So that the numbers on show have no gaps.
		return
	}
	for _, region := range op.Regions() {
		var values []*payload.Value
		var inner []*payload.Op
		for _, block := range region.Blocks() {
			values = append(values, block.Args()...)
			for op := range block.Ops() {
				op = n.shown(op)
				values = append(values, op.Results()...)
				inner = append(inner, op)
			}
		}
		n.nameAll(values, n.visible, func(string) bool { return true })
		for _, op := range inner {
			n.nameRegions(op)
		}
		for _, v := range values {
			delete(n.visible, n.names[v])
		}
	}
}

func (n *namer) fresh(v *payload.Value) string {
	stem := hint(v)
	if stem != "" && (!n.isUsed(stem) || v.IsArg() && !n.isVisible(stem)) {
		return stem
	}
	if stem != "" {
		stem += "_"
	} else if v.IsArg() {
		stem = "arg"
	}
	for {
		number := bytes.IndexByte(n.space.taken[stem], 0)
		if number < 0 {
			number = len(n.space.taken[stem])
			n.space.taken[stem] = append(n.space.taken[stem], 0)
		}
		n.space.taken[stem][number] = 1
		if name := stem + strconv.Itoa(number); !n.isUsed(name) {
			return name
		}
	}
}
