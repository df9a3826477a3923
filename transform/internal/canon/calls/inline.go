package calls

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
)

const (
	funcName   = "func.func"
	callName   = "func.call"
	returnName = "func.return"
)

// InlineOptions tunes Inline.
type InlineOptions struct {
	// Simplify runs on each function before its calls are inlined, and after. That may turn indirect calls into direct ones.
	Simplify func(function *payload.Op) error
	// Rounds limits how often the two alternate.
	Rounds int64
	// Threshold, unless negative, is the largest size of a callee, in percent of its caller's.
	Threshold int64
}

// mostInlinedOps limits the growth of one function, which doubles with each level of callers that call twice.
const mostInlinedOps = 1 << 20

// Inline replaces calls by the bodies of their callees, and erases the private functions that are then not needed.
//
// Callees go first, in a depth-first walk of the call graph, so each body is copied only once it is final. A function that the
// walk meets again while it is still at work on it is recursive, and calls of it stay. Every cycle has such a function.
func Inline(rw *payload.Rewriter, root *payload.Op, options InlineOptions) error {
	in := inliner{InlineOptions: options, rw: rw, root: root, state: map[*payload.Op]progress{}, recursive: map[*payload.Op]bool{}}
	for _, function := range root.Find(funcName) {
		if err := in.function(function); err != nil {
			return err
		}
	}
	EraseDeadSymbols(rw, root, func(symbol *payload.Op) bool { return symbol.Is(funcName) && symbol.Body() != nil })
	return nil
}

type progress int

const (
	unvisited progress = iota
	inProgress
	finished
)

type inliner struct {
	InlineOptions
	rw        *payload.Rewriter
	root      *payload.Op
	symbols   payload.Symbols
	state     map[*payload.Op]progress
	recursive map[*payload.Op]bool
}

func (in *inliner) function(function *payload.Op) error {
	if in.state[function] == inProgress {
		in.recursive[function] = true
	}
	if in.state[function] != unvisited || function.Body() == nil {
		return nil
	}
	in.state[function] = inProgress
	defer func() { in.state[function] = finished }()
	for round := int64(0); ; round++ {
		if err := in.Simplify(function); err != nil || round == max(in.Rounds, 1) {
			return err
		}
		if changed, err := in.callsOf(function); err != nil || !changed {
			return err
		}
	}
}

func (in *inliner) callsOf(function *payload.Op) (changed bool, err error) {
	const percent = 100
	size := sizeOf(function)
	for _, call := range function.Find(callName) {
		callee := in.symbols.Resolve(call, call.Attr("callee"))
		if !callee.Is(funcName) || callee.Body() == nil || !in.root.Contains(callee) {
			continue
		}
		if err := in.function(callee); err != nil {
			return false, err
		}
		added := sizeOf(callee)
		if in.recursive[callee] || in.Threshold >= 0 && added*percent/size > in.Threshold || !canInline(call, callee) {
			continue
		}
		if size+added > mostInlinedOps {
			return false, call.Errorf("inlining it would take @%s beyond the limit of %d ops", function.SymbolName(), mostInlinedOps)
		}
		if inlineCall(in.rw, call, callee) {
			size += added
			changed = true
		}
	}
	return changed, nil
}

func sizeOf(function *payload.Op) (size int64) {
	function.Walk(func(*payload.Op) { size++ })
	return size
}

func canInline(call, callee *payload.Op) bool {
	if call.HasAttr("no_inline") || callee.HasAttr("no_inline") || call.SymbolTable() != callee.SymbolTable() {
		return false
	}
	if call.Parent().Dialect() == "affine" && slices.ContainsFunc(callee.Body().BodyOps(), spoilsAffineLoop) {
		return false
	}
	known := true
	affine := false
	callee.Walk(func(op *payload.Op) {
		known = known && !op.Has(payload.Unregistered) // Such an op may depend on the function that it is in.
		affine = affine || op.Dialect() == "affine"
	})
	return known && (isStraight(callee) || call.Parent().Is(funcName) || call.Parent().Is(scf.ExecuteRegionName) && !affine)
}

// spoilsAffineLoop reports whether an op has effects that affine analyses cannot follow. Upstream keeps such ops behind their call.
func spoilsAffineLoop(op *payload.Op) bool {
	return len(op.Regions()) > 0 && op.Dialect() == "affine" || op.Dialect() != "affine" && op.Access() != 0
}

func isStraight(function *payload.Op) bool {
	return len(function.Region(0).Blocks()) == 1 && function.Body().Last().Is(returnName)
}

// inlineCall declines where an affine op would not be valid any more, since what was a symbol changes inside the caller's loop.
func inlineCall(rw *payload.Rewriter, call, callee *payload.Op) bool {
	rw.InsertBefore(call)
	if !isStraight(callee) {
		body := rw.CloneRegion(callee.Region(0), nil)
		for i, arg := range slices.Backward(body.Entry().Args()) {
			rw.ReplaceUses(arg, call.Operand(i))
			rw.EraseArg(body.Entry(), i)
		}
		canon.SpliceRegion(rw, call, body, returnName)
		return true
	}
	var results []*payload.Value
	before := call.Prev()
	err := rw.Try(func() error {
		results = rw.CloneBody(callee.Body(), call.Operands(), payload.Mapping{})
		for op := call.Prev(); op != before && !call.Parent().Is(funcName); op = op.Prev() {
			if err := payload.Verify(op); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		rw.Replace(call, results...)
	}
	return err == nil
}
