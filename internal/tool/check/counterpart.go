package check

import (
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/payload"
)

// versions finds a kernel in other versions of its payload, none of which may change afterwards.
// It indexes the kernel's own and the latest other one. The zero value is ready to use.
type versions struct{ own, other functionIndex }

// functionIndex lists the functions of a payload by place. Modules need no names, so several can share one.
type functionIndex struct {
	root *payload.Op
	at   map[string][]*payload.Op
}

func placeOf(op *payload.Op) (place string) {
	for ; op != nil; op = op.Parent() {
		place += strconv.Quote(op.SymbolName())
	}
	return place
}

func (x *functionIndex) find(root *payload.Op, place string) []*payload.Op {
	if x.root != root {
		x.root = root
		x.at = map[string][]*payload.Op{}
		root.WalkDown(func(op *payload.Op) bool {
			if op.Is("func.func") {
				x.at[placeOf(op)] = append(x.at[placeOf(op)], op)
			}
			return !op.Is("func.func")
		})
	}
	return x.at[place]
}

// counterpart returns the function of a version that has a kernel's name and place, or nil.
func (v *versions) counterpart(kernel, version *payload.Op) *payload.Op {
	root := kernel
	place := placeOf(kernel)
	for root.Parent() != nil {
		root = root.Parent()
	}
	position := slices.Index(v.own.find(root, place), kernel)
	candidates := v.other.find(version, place)
	if position >= 0 && position < len(candidates) {
		return candidates[position]
	}
	return nil
}
