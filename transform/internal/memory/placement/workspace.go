package placement

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/payload"
)

// The buffers that a function allocates and frees in its first block become views of one workspace. Each lives from the
// first op of that block that uses it to the last, and two may share memory if their lives do not meet. The largest is
// placed first, each at the lowest offset that is free throughout its life. So a chain of layers needs room for about two
// results, which stays in the cache and is mapped once:
//
//	%a = memref.alloc; %b = memref.alloc; %c = memref.alloc      %room = memref.alloc
//	f(%a); g(%a, %b); h(%b, %c)                              =>  %a = view %room[0]; %b = view %room[N]; %c = view %room[0]
//
// The workspace belongs to one call, so the function keeps its signature and stays reentrant.

// tenant is a buffer in the workspace. It lives from op first to op last, both included.
type tenant struct {
	alloc, dealloc *payload.Op
	first, last    int
	offset, bytes  int64
}

// ShareWorkspace gives each function in root one workspace. Of the buffers that cannot join it, since their size is
// dynamic, each is freed after its last use.
func ShareWorkspace(rw *payload.Rewriter, root *payload.Op) {
	var symbols payload.Symbols
	for _, function := range root.Find("func.func") {
		if function.Body() != nil && len(function.Region(0).Blocks()) == 1 {
			share(rw, function.Body(), &symbols)
		}
	}
}

func share(rw *payload.Rewriter, body *payload.Block, symbols *payload.Symbols) {
	ops := slices.Collect(body.Ops())
	position := map[*payload.Op]int{}
	for i, op := range ops {
		position[op] = i
	}
	var tenants []*tenant
	for _, op := range ops {
		if !op.Is("memref.dealloc") || op.Operand(0).DefinedBy("memref.alloc") == nil {
			continue
		}
		t := lifeOf(op, position, symbols)
		if t.bytes > 0 {
			tenants = append(tenants, t)
		} else if t.last+1 < position[op] {
			rw.Move(op, payload.After(ops[t.last]))
		}
	}
	if len(tenants) < 2 {
		return
	}
	start := slices.MinFunc(tenants, func(a, b *tenant) int { return position[a.alloc] - position[b.alloc] }).alloc
	end := tenants[len(tenants)-1].dealloc
	rw.InsertBefore(start)
	bytes := payload.MemRefOf([]int64{arrange(tenants)}, payload.I8)
	room := rw.Create("memref.alloc", memref.AllocSpec(bytes, nil, cacheLine)).Result(0)
	for _, t := range tenants {
		rw.InsertBefore(t.alloc)
		view := rw.Create("memref.view", payload.Spec{
			Operands: [][]*payload.Value{{room}, {rw.Index(t.offset)}, nil}, Results: t.alloc.ResultTypes(),
		})
		rw.ReplaceOp(t.alloc, view)
		if t.dealloc != end {
			rw.Erase(t.dealloc)
		}
	}
	rw.SetOperand(end, 0, room)
}

// lifeOf describes the buffer that an op frees. It has no bytes if it cannot be in the workspace.
func lifeOf(dealloc *payload.Op, position map[*payload.Op]int, symbols *payload.Symbols) *tenant {
	buffer := dealloc.Operand(0)
	t := &tenant{alloc: buffer.Op(), dealloc: dealloc, first: position[dealloc], last: position[buffer.Op()], bytes: roomFor(buffer.Op())}
	for _, use := range alias.Uses(buffer) {
		user := buffer.Block().AncestorOf(use.Owner())
		if user == dealloc {
			continue
		}
		t.first = min(t.first, position[user])
		t.last = max(t.last, position[user])
		if mayOutlive(use, symbols, map[*payload.Value]bool{}) {
			t.last = position[dealloc]
			t.bytes = 0
		}
	}
	return t
}

// mayOutlive reports whether a use may let code that names no alias of the buffer get at it later.
func mayOutlive(use *payload.Use, symbols *payload.Symbols, visited map[*payload.Value]bool) bool {
	op := use.Owner()
	if !op.Is("func.call") {
		return alias.IsStored(use) || op.Is("memref.extract_aligned_pointer_as_index")
	}
	callee := symbols.Resolve(op, op.Attr("callee"))
	if !fn.IsOutlined(callee) {
		return true
	}
	parameter := callee.Body().Arg(use.Index())
	if visited[parameter] {
		return false
	}
	visited[parameter] = true
	return slices.ContainsFunc(alias.Uses(parameter), func(inner *payload.Use) bool { return mayOutlive(inner, symbols, visited) })
}

// roomFor is the bytes that an allocation takes in whole cache lines, or 0 if a view of bytes cannot stand for it.
func roomFor(alloc *payload.Op) int64 {
	const hopeless = 1 << 48
	t := alloc.Result(0).Type()
	isPlain := t.Elem().IsFloat() || t.Elem().IsIntOrIndex()
	if !isPlain || !t.IsStatic() || t != payload.MemRefOf(t.Shape(), t.Elem()) || alloc.Int("alignment") > cacheLine {
		return 0
	}
	if elements, _ := mostElements(alloc.Result(0)); elements > hopeless {
		return 0
	}
	elemBytes := int64(1) << bits.Len(uint(payload.ElemBytes(t.Elem())-1))
	return (t.NumElements()*elemBytes + cacheLine - 1) / cacheLine * cacheLine
}

// arrange gives each tenant its offset, and returns the bytes that all need.
func arrange(tenants []*tenant) (total int64) {
	largestFirst := slices.Clone(tenants)
	slices.SortStableFunc(largestFirst, func(a, b *tenant) int { return cmp.Compare(b.bytes, a.bytes) })
	var placed []*tenant // By offset.
	for _, t := range largestFirst {
		for _, other := range placed {
			if other.offset >= t.offset+t.bytes {
				break
			}
			if other.first <= t.last && t.first <= other.last {
				t.offset = max(t.offset, other.offset+other.bytes)
			}
		}
		at, _ := slices.BinarySearchFunc(placed, t, func(a, b *tenant) int { return cmp.Compare(a.offset, b.offset) })
		placed = slices.Insert(placed, at, t)
		total = max(total, t.offset+t.bytes)
	}
	return total
}
