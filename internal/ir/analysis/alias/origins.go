// Package alias says which memrefs may show the same memory.
//
// Views, selects and control flow pass a buffer on, and their traits say from where to where. Following those steps
// backwards from a memref gives its origins: the allocations, arguments and globals that it may be. Following them forwards
// from a buffer gives its aliases. An op without a trait may do anything: backwards it is an origin of unknown memory,
// and forwards it passes its operands to all of its results and region arguments. So both lists may be too long, never too short.
package alias

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Base follows views back as far as they go.
func Base(v *payload.Value) *payload.Value {
	for source := trait.ViewSource(v); source != nil; source = trait.ViewSource(v) {
		v = source
	}
	return v
}

// Origins lists the values at which the memory behind a memref may enter its function.
func Origins(v *payload.Value) []*payload.Value {
	var origins []*payload.Value
	seen := map[*payload.Value]bool{}
	for pending := []*payload.Value{v}; len(pending) > 0; pending = pending[1:] {
		base := Base(pending[0])
		if seen[base] {
			continue
		}
		seen[base] = true
		senders := trait.Senders(base)
		pending = append(pending, senders...)
		if len(senders) == 0 {
			origins = append(origins, base)
		}
	}
	return origins
}

// isArgument reports whether v is an argument of a function.
func isArgument(v *payload.Value) bool {
	owner := v.Owner()
	return v.IsArg() && owner != nil && owner.Has(payload.Isolated) && v.Block() == owner.Body()
}

// SharedAttr marks the arguments of a function that may share memory with each other, or with a global.
// A step that makes a function puts it there, since no caller has promised otherwise.
const SharedAttr = "tinytile.may_alias"

func isShared(v *payload.Value) bool {
	f, ok := payload.As[fn.Func](v.Owner())
	return ok && isArgument(v) && f.ArgAttr(v.Index(), SharedAttr) != nil
}

// Buffer is what is known of the memory behind a memref. Make one to ask about the same memref many times.
type Buffer struct {
	// Base is the memref with its views taken off.
	Base    *payload.Value
	origins []*payload.Value
	// fresh holds if every origin is an allocation, and identified if each is that, an argument or a global.
	fresh, identified bool
}

// BufferOf traces a memref to its origins.
func BufferOf(v *payload.Value) Buffer {
	b := Buffer{Base: Base(v), origins: Origins(v), fresh: true, identified: true}
	for _, origin := range b.origins {
		allocated := memref.IsAllocation(origin)
		b.fresh = b.fresh && allocated
		b.identified = b.identified && (allocated || isArgument(origin) || trait.GlobalOf(origin) != nil)
	}
	return b
}

func (b Buffer) sharesOrigin(other Buffer) bool {
	for _, origin := range b.origins {
		isSame := func(v *payload.Value) bool { return mayBeOne(origin, v) }
		if slices.ContainsFunc(other.origins, isSame) {
			return true
		}
	}
	return false
}

// mayBeOne reports whether two identified origins may be the same memory.
func mayBeOne(a, b *payload.Value) bool {
	x := trait.GlobalOf(a)
	y := trait.GlobalOf(b)
	if x != nil && y != nil {
		return x == y
	}
	return a == b || (x != nil || isShared(a)) && (y != nil || isShared(b))
}

// MayAlias reports whether two memrefs may be views of one buffer. It takes the arguments of a function to be
// distinct from each other and from globals, as the transforms do, unless they have SharedAttr.
func MayAlias(a, b *payload.Value) bool {
	if Base(a) == Base(b) {
		return true
	}
	x := BufferOf(a)
	y := BufferOf(b)
	return !x.identified || !y.identified || x.sharesOrigin(y)
}

// MayShareAllocation is MayAlias with no assumption about callers, who may pass one buffer twice. Freeing needs that.
func (b Buffer) MayShareAllocation(other Buffer) bool {
	if isNewer(b.Base, other.Base) || isNewer(other.Base, b.Base) {
		return false
	}
	if b.fresh && other.identified || other.fresh && b.identified {
		return b.sharesOrigin(other)
	}
	return true
}

// isNewer reports whether a block allocates x and was given y, which therefore existed before.
func isNewer(x, y *payload.Value) bool {
	return memref.IsAllocation(x) && y.IsArg() && x.Block() == y.Block()
}
