package placement

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// OwnResults makes functions return buffers that their callers may free: it copies each that is not an allocation of its own.
//
// It does so for a public function that nothing in the module calls, since the caller cannot tell, and for any function that may
// return a new buffer, which would otherwise leak. One that only returns views is left, since its callers may write through them.
// So is one that frees buffers by itself, and a result whose type no new buffer can have.
func OwnResults(rw *payload.Rewriter, module *payload.Op) {
	var symbols payload.Symbols
	isCalled := map[*payload.Op]bool{}
	for _, call := range module.Find("func.call") {
		isCalled[symbols.Resolve(call, call.Attr("callee"))] = true
	}
	o := owners{symbols: &symbols, allocates: map[*payload.Op]bool{}}
	for _, function := range module.Find("func.func") {
		f := fn.Func{Op: function}
		isEntry := f.IsPublic() && !isCalled[function]
		if len(function.Find("memref.dealloc")) == 0 && (isEntry || o.mayReturnNew(function)) {
			for _, exit := range f.Returns() {
				copyBorrowed(rw, exit)
			}
		}
	}
}

type owners struct {
	symbols *payload.Symbols
	// allocates holds the answers of mayReturnNew. One that is being worked out is false, which ends a recursion.
	allocates map[*payload.Op]bool
}

// mayReturnNew reports whether a function may return a buffer that it allocates, itself or in a callee.
func (o owners) mayReturnNew(function *payload.Op) bool {
	answer, isKnown := o.allocates[function]
	if isKnown || function == nil {
		return answer
	}
	o.allocates[function] = false
	o.allocates[function] = slices.ContainsFunc(function.Find("memref.alloc", "func.call"), func(op *payload.Op) bool {
		isReturned := slices.ContainsFunc(memrefs(op.Results()), func(buffer *payload.Value) bool {
			return slices.ContainsFunc(alias.Uses(buffer), func(use *payload.Use) bool { return use.Owner().Is("func.return") })
		})
		return isReturned && (op.Is("memref.alloc") || o.mayReturnNew(o.symbols.Resolve(op, op.Attr("callee"))))
	})
	return o.allocates[function]
}

func copyBorrowed(rw *payload.Rewriter, exit *payload.Op) {
	seen := map[*payload.Value]bool{}
	for i, v := range exit.Operands() {
		t := v.Type()
		if !t.IsMemRef() || !t.IsRanked() {
			continue
		}
		base := alias.Base(v)
		isOwn := base.DefinedBy("memref.alloc") != nil && !seen[base]
		seen[base] = true
		plain := t.WithLayout(nil)
		if isOwn || !memref.CanCast(plain, t) {
			continue
		}
		rw.InsertBefore(exit)
		copied := memref.Alloc(rw.Builder, plain, shaped.SizesFor(rw.Builder, plain, shaped.Sizes(rw.Builder, v))...)
		memref.Copy(rw.Builder, v, copied)
		rw.SetOperand(exit, i, memref.Cast(rw.Builder, copied, t))
	}
}
