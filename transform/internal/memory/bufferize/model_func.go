package bufferize

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

// The attributes by which a function's arguments steer bufferization.
const (
	accessAttr   = "bufferization.access"
	layoutAttr   = "bufferization.buffer_layout"
	writableAttr = "bufferization.writable"
)

// summary is what a caller needs to know of an analyzed function.
type summary struct {
	reads, writes []bool
	// aliases lists, for each argument, the results that may use its buffer.
	aliases [][]int
	// sameAs is, for each result, the argument whose buffer it always has, or -1.
	sameAs []int
	// shared marks the results whose buffers have users that a caller cannot see.
	shared []bool
}

func (z *bufferizer) callee(call *payload.Op) *payload.Op {
	return z.symbols.Resolve(call, call.Attr("callee"))
}

// calleesFirst orders the units so that each comes after those that it calls, recursion aside.
func (z *bufferizer) calleesFirst(units []*payload.Op) []*payload.Op {
	waiting := map[*payload.Op]int{}
	callers := map[*payload.Op][]*payload.Op{}
	var ready []*payload.Op
	for _, unit := range units {
		walk(unit, func(op *payload.Op) {
			if op.Is("func.call") && usesTensors(op) {
				waiting[unit]++
				callers[z.callee(op)] = append(callers[z.callee(op)], unit)
			}
		})
		if waiting[unit] == 0 {
			ready = append(ready, unit)
		}
	}
	ordered := make([]*payload.Op, 0, len(units))
	for len(ready) > 0 {
		unit := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		ordered = append(ordered, unit)
		for _, caller := range callers[unit] {
			waiting[caller]--
			if waiting[caller] == 0 {
				ready = append(ready, caller)
			}
		}
	}
	return append(ordered, slices.DeleteFunc(units, func(unit *payload.Op) bool { return waiting[unit] == 0 })...)
}

func (a *analysis) summarize(f fn.Func) *summary {
	inputs := f.Type().Inputs()
	results := f.Type().Results()
	s := &summary{
		reads: make([]bool, len(inputs)), writes: make([]bool, len(inputs)),
		aliases: make([][]int, len(inputs)), sameAs: slices.Repeat([]int{-1}, len(results)),
	}
	returns := f.Returns()
	s.shared = make([]bool, len(results))
	for _, ret := range returns {
		count := map[*aliasSet]int{}
		for use := range tensorUses(ret) {
			count[a.setOf(use.Value())]++
		}
		for use := range tensorUses(ret) {
			set := a.setOf(use.Value())
			isArg := func(v *payload.Value) bool { return v.IsArg() && v.Block() == f.Body() }
			s.shared[use.Index()] = s.shared[use.Index()] || count[set] > 1 && !slices.ContainsFunc(set.members, isArg) ||
				set.readOnly != nil && slices.ContainsFunc(set.members, func(v *payload.Value) bool { return !isArg(v) && a.isReadOnly(v) })
		}
	}
	for i, input := range inputs {
		if !input.IsTensor() {
			continue
		}
		var arg *payload.Value
		s.reads[i] = true
		s.writes[i] = true
		if f.Body() != nil {
			arg = f.Body().Arg(i)
			s.reads[i] = a.isRead(arg)
			s.writes[i] = a.setOf(arg).writes != nil
		}
		if stated, ok := f.ArgAttr(i, accessAttr).(payload.StringAttr); ok {
			s.reads[i] = strings.Contains(string(stated), "read")
			s.writes[i] = strings.Contains(string(stated), "write")
		}
		for j, result := range results {
			if !result.IsTensor() {
				continue
			}
			if arg == nil || slices.ContainsFunc(returns, func(ret *payload.Op) bool { return a.setOf(ret.Operand(j)) == a.setOf(arg) }) {
				s.aliases[i] = append(s.aliases[i], j)
			}
			if len(returns) > 0 &&
				!slices.ContainsFunc(returns, func(ret *payload.Op) bool { return !a.areEquivalent(ret.Operand(j), arg) }) {
				s.sameAs[j] = i
			}
		}
	}
	return s
}

func calleeReads(a *analysis, use *payload.Use) bool {
	s := a.summaries[a.callee(use.Owner())]
	return s == nil || s.reads[use.Index()]
}

func calleeWrites(a *analysis, use *payload.Use) bool {
	s := a.summaries[a.callee(use.Owner())]
	return s == nil || s.writes[use.Index()]
}

func callAliases(a *analysis, use *payload.Use) []alias {
	s := a.summaries[a.callee(use.Owner())]
	if s == nil {
		return mayAliasAll(use)
	}
	var links []alias
	for _, result := range s.aliases[use.Index()] {
		link := alias{use, use.Owner().Result(result), overlaps}
		if len(s.aliases[use.Index()]) == 1 && s.sameAs[result] == use.Index() {
			link.relation = same
		}
		links = append(links, link)
	}
	return links
}

// A caller must not write to a result that may be a constant, or that shares its buffer with another result.
func isReadOnlyResult(a *analysis, v *payload.Value) bool {
	s := a.summaries[a.callee(v.Op())]
	return s != nil && s.shared[v.Index()]
}

func isReadOnlyArg(_ *analysis, v *payload.Value) bool {
	return v.Block() == v.Owner().Body() && fn.Func{Op: v.Owner()}.ArgAttr(v.Index(), writableAttr) == payload.Bool(false)
}

// A header is all of a function that its signature depends on.
type header struct {
	functionType *payload.Type
	argAttrs     payload.Attr
}

// signature is the type that a function has, or will have, on buffers. Each argument asks for it, so it is kept.
func (z *bufferizer) signature(f fn.Func) *payload.Type {
	key := header{f.Type(), f.Attr("arg_attrs")}
	if z.signatures[key] == nil {
		z.signatures[key] = z.convertSignature(f)
	}
	return z.signatures[key]
}

func (z *bufferizer) convertSignature(f fn.Func) *payload.Type {
	convert := func(types []*payload.Type) []*payload.Type {
		types = slices.Clone(types)
		for i, t := range types {
			if t.IsTensor() {
				types[i] = bufferType(t, z.BoundaryLayout, z.defaultSpace(t, f.Op))
			}
		}
		return types
	}
	inputs := convert(f.Type().Inputs())
	for i, t := range f.Type().Inputs() {
		if layout := f.ArgAttr(i, layoutAttr); layout != nil && t.IsTensor() && t.IsRanked() {
			inputs[i] = inputs[i].WithLayout(layout)
		}
	}
	return payload.FunctionOf(inputs, convert(f.Type().Results()))
}

func typeOfFunctionArg(z *bufferizer, v *payload.Value) *payload.Type {
	if v.Block() != v.Owner().Body() {
		return typeOfYielded(z, v)
	}
	return z.signature(fn.Func{Op: v.Owner()}).Inputs()[v.Index()]
}

func typeOfCall(z *bufferizer, v *payload.Value) *payload.Type {
	return z.signature(fn.Func{Op: z.callee(v.Op())}).Results()[v.Index()]
}

func rewriteCall(z *bufferizer, op *payload.Op) {
	t := z.signature(fn.Func{Op: z.callee(op)})
	z.called[z.callee(op)] = true
	for use := range tensorUses(op) {
		buffer := z.buffer(use.Value())
		wanted := t.Inputs()[use.Index()]
		passed := z.convert(buffer, wanted)
		if passed == nil {
			z.fail(op.Errorf("operand %d is in a %v, which cannot be passed as the callee's %v", use.Index(), buffer.Type(), wanted))
			return
		}
		z.rw.SetOperand(op, use.Index(), passed)
	}
	z.retype(op.Results(), t.Results())
}

func rewriteFunction(z *bufferizer, op *payload.Op) {
	f := fn.Func{Op: op}
	t := z.signature(f)
	z.rewriteBlockArgs(op)
	for _, ret := range f.Returns() {
		z.rw.InsertBefore(ret)
		for use := range tensorUses(ret) {
			z.rw.SetOperand(ret, use.Index(), bufferization.ToBuffer(z.rw.Builder, use.Value(), t.Results()[use.Index()], false))
		}
	}
	z.rw.SetAttr(op, "function_type", t)
}

// finishFunction gives the results of f the types of what it returns, if that is asked for, and drops the steering attributes.
func (z *bufferizer) finishFunction(f fn.Func) {
	returns := f.Returns()
	results := slices.Clone(f.Type().Results())
	if len(returns) > 0 && z.BoundaryLayout == InferLayout && !z.called[f.Op] {
		for i := range results {
			t := withoutCast(returns[0].Operand(i)).Type()
			if slices.ContainsFunc(returns, func(ret *payload.Op) bool { return withoutCast(ret.Operand(i)).Type() != t }) {
				continue
			}
			for _, ret := range returns {
				z.rw.SetOperand(ret, i, withoutCast(ret.Operand(i)))
			}
			results[i] = t
		}
		z.rw.SetAttr(f.Op, "function_type", payload.FunctionOf(f.Type().Inputs(), results))
	}
	for i := range f.Type().Inputs() {
		f.SetArgAttr(z.rw, i, layoutAttr, nil)
		f.SetArgAttr(z.rw, i, writableAttr, nil)
	}
}

func withoutCast(v *payload.Value) *payload.Value {
	if cast := v.DefinedBy("memref.cast"); cast != nil {
		return cast.Operand(0)
	}
	return v
}
