package cgen

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

func (f *function) call(op *payload.Op) {
	callee := f.symbols.Resolve(op, op.Attr("callee"))
	if callee.Body() == nil {
		f.callExternal(op, callee)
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
	u.named[op] = u.fresh("function")
	f := u.newFunction(op)
	parameters := []string{"tt_call* call"}
	for _, arg := range op.Body().Args() {
		held, variables := f.variables(arg.Type(), "a")
		for f.values[arg] = held; len(variables) > 0; variables = variables[1:] {
			parameters = append(parameters, variables[0].ctype+" "+variables[0].name)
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
	signature := fmt.Sprintf("static void %s(%s)", u.named[op], strings.Join(parameters, ", "))
	u.prelude.WriteString(signature + ";\n")
	f.yielding(op.Region(0), results)
	f.finish(signature)
	return u.named[op]
}

// callExternal follows C's conventions: scalars by value, and a memref as a pointer to its first element.
func (f *function) callExternal(op, callee *payload.Op) {
	var types, args []string
	for _, v := range op.Operands() {
		switch t := v.Type(); {
		case t.IsMemRef():
			types, args = append(types, "void*"), append(args, f.get(v).buffer.address(nil))
		default:
			types, args = append(types, f.storage(t)), append(args, toStorage(t, f.scalar(v)))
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
		return fmt.Sprintf("extern %s external_%s(%s) TT_SYMBOL(%q);", returned, callee.SymbolName(), strings.Join(types, ", "), callee.SymbolName())
	})
	text := fmt.Sprintf("%s(%s)", name, strings.Join(args, ", "))
	if op.NumResults() == 0 {
		f.line("%s;", text)
		return
	}
	t := op.Result(0).Type()
	f.set(op, value{scalar: f.let(f.ctype(t, 1), fromStorage(t, text))})
}

func isIdentifier(name string) bool {
	for i, c := range []byte(name) {
		if c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}
