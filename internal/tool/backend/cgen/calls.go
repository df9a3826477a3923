package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func (f *function) call(op *payload.Op) {
	callee := f.symbols.Resolve(op, op.Attr("callee"))
	if callee.Body() == nil {
		f.callExternal(op, callee)
		return
	}
	// A task is spelled in its closure, since GCC does not inline a function with a large frame.
	if op.Parent() == f.taskLoop && len(callee.Region(0).Blocks()) == 1 {
		f.alias(callee.Body().Args(), op.Operands())
		f.block(callee.Body(), func(exit *payload.Op) { f.alias(op.Results(), exit.Operands()) })
		return
	}
	if isLanewise(callee) {
		f.elementwise(op, 0, func(o operation) string { return f.callLanewise(callee, o) })
		return
	}
	args := []string{"call"}
	for _, v := range op.Operands() {
		args = append(args, f.parts(v)...)
	}
	for _, result := range f.declare(op.Results()) {
		args = append(args, "&"+result.name)
	}
	f.line("%s(%s);", f.internal(callee), strings.Join(args, ", "))
}

// internal emits a function for others in the file to call, once, and returns its name.
func (u *unit) internal(op *payload.Op) string {
	if u.named[op] != "" {
		return u.named[op]
	}
	u.named[op] = u.fresh("tt_function")
	f := u.newFunction(op)
	linkage := "static"
	if op.HasAttr(fn.LayerAttr) {
		linkage = "TT_LAYER"
		f.home = &strings.Builder{}
		u.layers = append(u.layers, f.home)
	} else if slices.ContainsFunc(op.Find("func.call"), u.callsLayer) {
		linkage = "static __attribute__((noinline))" // It would gain nothing, and a compiler is slow to inline thousands into one.
	}
	parameters := []string{"tt_call* call"}
	for _, arg := range op.Body().Args() {
		held, variables := f.variables(arg.Type(), "a")
		f.values[arg] = held
		for _, v := range variables {
			parameters = append(parameters, v.ctype+" "+v.name)
		}
	}
	var results []variable
	for _, t := range op.Attr("function_type").(*payload.Type).Results() {
		_, variables := f.variables(t, "*r")
		for _, v := range variables {
			parameters = append(parameters, v.ctype+" "+v.name)
			results = append(results, v)
		}
	}
	signature := fmt.Sprintf("%s void %s(%s)", linkage, u.named[op], strings.Join(parameters, ", "))
	u.prelude.WriteString(signature + ";\n")
	f.yielding(op.Region(0), results)
	f.finish(signature)
	return u.named[op]
}

func (u *unit) callsLayer(call *payload.Op) bool {
	return u.symbols.Resolve(call, call.Attr("callee")).HasAttr(fn.LayerAttr)
}

// isLanewise reports whether a function does the same to each lane of some vectors of one shape, as expanded math does.
// A call of it is then like any elementwise op: it is spelled one register at a time, and only where that is needed.
func isLanewise(function *payload.Op) bool {
	body := function.Body()
	exit := body.Last()
	if len(function.Region(0).Blocks()) > 1 || body.NumArgs() == 0 || exit.NumOperands() != 1 {
		return false
	}
	shape := exit.Operand(0).Type()
	fits := func(v *payload.Value) bool { return v.Type().IsVector() && vector.SameShape(v.Type(), shape) }
	if !shape.IsVector() || slices.ContainsFunc(body.Args(), func(arg *payload.Value) bool { return !fits(arg) }) {
		return false
	}
	return !slices.ContainsFunc(body.BodyOps(), func(op *payload.Op) bool {
		return op.NumResults() != 1 || !fits(op.Result(0)) || operationName(op.Name()) == "" && splatOf(op.Result(0)) == nil
	})
}

func (f *function) callsLanewise(op *payload.Op) bool {
	if !op.Is("func.call") {
		return false
	}
	callee := f.symbols.Resolve(op, op.Attr("callee"))
	return callee.Body() != nil && isLanewise(callee)
}

// splatOf returns the number in every lane of a constant vector, or nil.
func splatOf(v *payload.Value) payload.Attr {
	if dense, ok := v.Constant().(payload.DenseAttr); ok && dense.IsSplat() {
		return dense.At(0)
	}
	return nil
}

// callLanewise applies a function to some lanes: to half of them at a time, if it widens them beyond a register.
func (f *function) callLanewise(callee *payload.Op, o operation) string {
	overflows := func(op *payload.Op) bool {
		return int64(o.n*f.bits(op.Result(0).Type().Elem())) > 8*f.options.Target.VectorBytes
	}
	if o.n <= 2 || !slices.ContainsFunc(callee.Body().BodyOps(), overflows) {
		return f.lanewise(callee, o.n) + "(" + strings.Join(o.args, ", ") + ")"
	}
	half := func(lanes []int) string {
		args := lists.Map(o.args, func(arg string) string { return shuffled(arg, arg, lanes) })
		return f.callLanewise(callee, operation{n: len(lanes), args: args})
	}
	all := upTo(o.n)
	return shuffled(half(all[:o.n/2]), half(all[o.n/2:]), all)
}

// lanewise emits, once, the inline function that applies a lanewise one to n lanes, and returns its name.
func (u *unit) lanewise(op *payload.Op, n int) string {
	if u.named[op] == "" {
		u.named[op] = u.fresh("lanewise")
	}
	name := fmt.Sprintf("%sx%d", u.named[op], n)
	return u.once(name, func() string {
		f := u.newFunction(op)
		typeOf := func(v *payload.Value) string { return f.ctype(v.Type().Elem(), n) }
		var parameters []string
		for _, arg := range op.Body().Args() {
			f.values[arg] = value{scalar: f.fresh("a")}
			parameters = append(parameters, typeOf(arg)+" "+f.scalar(arg))
		}
		for _, inner := range op.Body().BodyOps() {
			f.op = inner
			result := inner.Result(0)
			elem := result.Type().Elem()
			if number := splatOf(result); number != nil {
				f.set(inner, value{scalar: f.splat(elem, n, f.literal(number))})
				continue
			}
			o := operation{from: inner.Operand(0).Type().Elem(), to: elem, n: n, args: f.scalars(inner.Operands())}
			f.set(inner, value{scalar: f.let(typeOf(result), f.speller(inner)(o))})
		}
		returned := op.Body().Last().Operand(0)
		f.line("return %s;", f.scalar(returned))
		return fmt.Sprintf("INLINE %s %s(%s) {\n%s}", typeOf(returned), name, strings.Join(parameters, ", "), f.out.String())
	})
}

// callExternal follows C's conventions: scalars by value, and a memref as a pointer to its first element.
func (f *function) callExternal(op, callee *payload.Op) {
	var types, args []string
	for _, v := range op.Operands() {
		switch t := v.Type(); {
		case t.IsMemRef():
			types = append(types, "void*")
			args = append(args, f.get(v).buffer.address(nil))
		default:
			types = append(types, f.storage(t))
			args = append(args, toStorage(t, f.scalar(v)))
		}
	}
	returned := "void"
	if op.NumResults() > 1 {
		f.failf("an external function can return at most one scalar")
	} else if op.NumResults() == 1 {
		returned = f.storage(op.Result(0).Type())
	}
	if !isIdentifier(callee.SymbolName()) {
		f.failf("%q is not a name that a C library can define", callee.SymbolName())
	}
	// The label keeps this prototype from clashing with one in a system header.
	name := f.once("external_"+callee.SymbolName(), func() string {
		return fmt.Sprintf("extern %s external_%s(%s) TT_SYMBOL(%[2]q);", returned, callee.SymbolName(), strings.Join(types, ", "))
	})
	text := fmt.Sprintf("%s(%s)", name, strings.Join(args, ", "))
	if op.NumResults() == 0 {
		f.line("%s;", text)
		return
	}
	t := op.Result(0).Type()
	f.set(op, value{scalar: f.let(f.ctype(t, 1), fromStorage(t, text))})
}
