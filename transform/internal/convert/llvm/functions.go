package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// The attributes of a func.func that say how it is converted.
const (
	// WrapperAttr asks for a second function, which takes each memref as a pointer to its descriptor.
	WrapperAttr      = "llvm.emit_c_interface"
	barePointersAttr = "llvm.bareptr"
	linkageAttr      = "llvm.linkage"
	readNoneAttr     = "llvm.readnone"
	variadicAttr     = "func.varargs"
)

const wrapperPrefix = "_mlir_ciface_"

// A convention is how values pass to and from one function. A memref argument is spread into the fields of its descriptor,
// and several results are packed into a struct. With bare pointers, a memref is only the address of its data.
type convention struct {
	*converter
	bare bool
}

// conventionOf is that of a function, which may be nil.
func (c *converter) conventionOf(function *payload.Op) convention {
	return convention{c, c.BarePointers || function != nil && function.HasAttr(barePointersAttr)}
}

func (k convention) check(types []*payload.Type) error {
	for _, t := range types {
		if err := k.checkType(t); err != nil {
			return err
		}
		if k.bare && t.IsMemRef() && !hasStaticLayout(t) {
			return refuse("%v cannot be passed as a bare pointer, which needs static sizes, strides and offset", t)
		}
	}
	return nil
}

// passedType is the type in which one value is passed whole.
func (k convention) passedType(t *payload.Type) *payload.Type {
	if k.bare && t.IsMemRef() {
		return pointerTo(t)
	}
	return k.Types.Convert(t)
}

func (k convention) toPassed(v value) value {
	if k.bare && v.Type().IsMemRef() {
		return k.alignedPointer(v)
	}
	return k.Converted(v)
}

func (k convention) fromPassed(v value, t *payload.Type) value {
	if k.bare && t.IsMemRef() {
		return k.describe(t, descriptor{allocated: v, aligned: v})
	}
	return v
}

// spreadPositions is where, in an argument that is passed whole, each of the parameters lies that it is spread into.
func (k convention) spreadPositions(t *payload.Type) [][]int64 {
	switch {
	case !t.IsMemRef() || k.bare:
		return [][]int64{nil}
	case !t.IsRanked():
		return [][]int64{{rankField}, {rankedField}}
	}
	positions := [][]int64{{allocatedField}, {alignedField}, {offsetField}}
	for _, field := range []int64{sizesField, stridesField} {
		for dim := range int64(t.Rank()) {
			positions = append(positions, []int64{field, dim})
		}
	}
	return positions
}

// spread takes apart an argument that is passed whole.
func (k convention) spread(whole value, t *payload.Type) []value {
	var parts []value
	for _, position := range k.spreadPositions(t) {
		parts = append(parts, k.b.Member(whole, position...))
	}
	return parts
}

// gather is the inverse of spread. It takes the parts from the front of a list, and returns the rest.
func (k convention) gather(parts []value, t *payload.Type) (whole value, rest []value) {
	positions := k.spreadPositions(t)
	if len(positions) > 1 {
		whole = k.b.Poison(k.passedType(t))
	}
	for i, position := range positions {
		whole = k.b.WithMember(whole, parts[i], position...)
	}
	return whole, parts[len(positions):]
}

func (k convention) packedResult(results []*payload.Type) *payload.Type {
	types := make([]*payload.Type, len(results))
	for i, t := range results {
		types[i] = k.passedType(t)
	}
	switch len(types) {
	case 0:
		return llvmtype.Void()
	case 1:
		return types[0]
	}
	return llvmtype.StructOf(types...)
}

// signature also returns the attributes of each parameter. Those of an argument that is spread are lost, as upstream.
func (k convention) signature(f fn.Func) (llvmtype.Function, []*payload.DictAttr) {
	signature := llvmtype.Function{Result: k.packedResult(f.Type().Results()), Variadic: f.Flag(variadicAttr)}
	var attrs []*payload.DictAttr
	for i, t := range f.Type().Inputs() {
		positions := k.spreadPositions(t)
		for _, position := range positions {
			signature.Params = append(signature.Params, llvmtype.Member(k.passedType(t), position...))
			attrs = append(attrs, nil)
		}
		if len(positions) == 1 {
			attrs[len(attrs)-1] = k.convertTypeAttrs(llvm.AttrsAt(f.Op, "arg_attrs", i))
		}
	}
	return signature, attrs
}

// convertTypeAttrs converts the types in attributes such as llvm.byval.
func (c *converter) convertTypeAttrs(attrs *payload.DictAttr) *payload.DictAttr {
	entries := slices.Clone(attrs.Entries())
	for i, entry := range entries {
		t, isType := entry.Value.(*payload.Type)
		if isType && c.Types.Convert(t) != nil {
			entries[i].Value = c.Types.Convert(t)
		}
	}
	return payload.Dict(entries...)
}

// functionAttrs is the attributes that an llvm.func takes over from a func.func.
func functionAttrs(f fn.Func) []payload.NamedAttr {
	attrs := attrsWithout(f.Op, "sym_name", "function_type", "arg_attrs", "res_attrs", linkageAttr, readNoneAttr, variadicAttr)
	if f.HasAttr(linkageAttr) {
		attrs = append(attrs, llvm.Attr("linkage", f.Attr(linkageAttr)))
	}
	if f.HasAttr(readNoneAttr) {
		const none = "other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none"
		attrs = append(attrs, llvm.Attr("memory_effects", payload.DialectAttr{Name: "llvm.memory_effects", Body: none}))
	}
	if len(f.Type().Results()) == 1 {
		attrs = append(attrs, llvm.Attr("res_attrs", f.Attr("res_attrs")))
	}
	return attrs
}

func (c *converter) function(op *payload.Op) error {
	f := fn.Func{Op: op}
	k := c.conventionOf(op)
	if err := k.check(slices.Concat(f.Type().Inputs(), f.Type().Results())); err != nil {
		return err
	}
	isWrapped := op.HasAttr(WrapperAttr) && !k.bare
	if isWrapped && op.Flag(variadicAttr) {
		return op.Errorf("a variadic function cannot have a C wrapper").Helpf("remove %s", WrapperAttr)
	}
	copier, err := c.unrankedCopier(op, f.Type().Results())
	if err != nil {
		return err
	}
	signature, argAttrs := k.signature(f)
	attrs := append(functionAttrs(f), llvm.Attr("arg_attrs", llvm.AttrList(argAttrs)))
	isExternal := op.Body() == nil
	var body *payload.Region
	switch {
	case !isExternal:
		k.convertBody(f, signature, copier)
		body = c.TakeRegion(op.Region(0))
	case isWrapped:
		body = k.callWrapper(f, signature)
		attrs = append(attrs, llvm.Linkage("private"))
	}
	c.InsertBefore(op)
	c.symbols.add(c.b.Func(op.SymbolName(), signature, body, attrs...))
	if isWrapped {
		c.within(payload.After(op), func() { k.wrapper(f, signature, isExternal) })
	}
	return c.replace(op)
}

// convertBody gives the entry block the parameters of a signature, and converts the returns.
func (k convention) convertBody(f fn.Func, signature llvmtype.Function, copier unrankedCopier) {
	entry := f.Body()
	args := entry.Args()
	converted := payload.NewBlock(signature.Params...) // Erasing the old arguments would renumber the new ones each time.
	parts := converted.Args()
	k.SetPoint(payload.AtStart(entry))
	for _, arg := range args {
		for _, part := range parts[:len(k.spreadPositions(arg.Type()))] {
			k.SetArgLoc(part, arg.Loc())
		}
		var whole value
		whole, parts = k.gather(parts, arg.Type())
		k.Redirect(arg, k.fromPassed(whole, arg.Type()), k.Point())
	}
	k.InsertBlocks(f.Region(0), 0, converted)
	k.InlineBlock(entry, payload.AtEnd(converted))
	for _, exit := range f.Returns() {
		k.InsertBefore(exit)
		results := exit.Operands()
		for i, v := range results {
			results[i] = copier.toHeap(k.toPassed(v), v.Type())
		}
		if len(results) > 1 {
			results = []value{k.b.Pack(signature.Result, results...)}
		}
		k.b.Do(llvm.ReturnName, results)
		k.Finish(exit)
	}
}

// returnsThroughPointer reports whether a C wrapper takes, as its first parameter, the place for the result.
func returnsThroughPointer(signature llvmtype.Function) bool {
	_, isStruct := llvmtype.AsStruct(signature.Result)
	return isStruct
}

func (k convention) wrapperSignature(f fn.Func, wrapped llvmtype.Function) (llvmtype.Function, []*payload.DictAttr) {
	signature := llvmtype.Function{Result: wrapped.Result}
	var attrs []*payload.DictAttr
	if returnsThroughPointer(wrapped) {
		signature = llvmtype.Function{Result: llvmtype.Void(), Params: []*payload.Type{llvmtype.Pointer(0)}}
		attrs = append(attrs, nil)
	}
	for i, t := range f.Type().Inputs() {
		passed := k.passedType(t)
		if t.IsMemRef() {
			passed = llvmtype.Pointer(0)
		}
		signature.Params = append(signature.Params, passed)
		attrs = append(attrs, k.convertTypeAttrs(llvm.AttrsAt(f.Op, "arg_attrs", i)))
	}
	return signature, attrs
}

// wrapper defines the C wrapper of a function, which calls it; or, for a function that C defines, declares it.
func (k convention) wrapper(f fn.Func, wrapped llvmtype.Function, isExternal bool) {
	signature, argAttrs := k.wrapperSignature(f, wrapped)
	attrs := append(functionAttrs(f), llvm.Attr("arg_attrs", llvm.AttrList(argAttrs)), llvm.Linkage("external"))
	if returnsThroughPointer(wrapped) {
		attrs = append(attrs, llvm.Attr("res_attrs", nil), llvm.Attr("memory_effects", nil))
	}
	var body *payload.Region
	if !isExternal {
		body = k.region(signature.Params, llvm.ReturnName, func(params []value) []value {
			var args []value
			for i, arg := range params[len(params)-len(f.Type().Inputs()):] {
				t := f.Type().Inputs()[i]
				if t.IsMemRef() {
					arg = k.b.Load(k.passedType(t), arg)
				}
				args = append(args, k.spread(arg, t)...)
			}
			results := k.b.Call(payload.SymbolRefAttr{Name: f.SymbolName()}, wrapped.Results(), args).Results()
			if !returnsThroughPointer(wrapped) {
				return results
			}
			k.b.Store(results[0], params[0])
			return nil
		})
	}
	k.symbols.add(k.b.Func(wrapperPrefix+f.SymbolName(), signature, body, attrs...))
}

// callWrapper is the body of a function that C defines under the wrapper's name.
func (k convention) callWrapper(f fn.Func, signature llvmtype.Function) *payload.Region {
	wrapper, _ := k.wrapperSignature(f, signature)
	return k.region(signature.Params, llvm.ReturnName, func(parts []value) []value {
		var args []value
		if returnsThroughPointer(signature) {
			args = append(args, k.b.Alloca(signature.Result, k.indexConst(1)))
		}
		for _, t := range f.Type().Inputs() {
			var arg value
			arg, parts = k.gather(parts, t)
			if t.IsMemRef() {
				arg = k.spill(arg)
			}
			args = append(args, arg)
		}
		call := k.b.Call(payload.SymbolRefAttr{Name: wrapperPrefix + f.SymbolName()}, wrapper.Results(), args)
		if returnsThroughPointer(signature) {
			return []value{k.b.Load(signature.Result, args[0])}
		}
		return call.Results()
	})
}

func (c *converter) call(op *payload.Op) error {
	var callee *payload.Op
	attrs := attrsWithout(op, "callee", "arg_attrs", "res_attrs")
	if op.HasAttr("callee") {
		callee = c.symbols.find(op.SymbolTable(), op.Text("callee"))
	}
	k := c.conventionOf(callee)
	if err := k.check(append(payload.TypesOf(op.Operands()), op.ResultTypes()...)); err != nil {
		return err
	}
	copier, err := c.unrankedCopier(op, op.ResultTypes())
	if err != nil {
		return err
	}
	var args []value
	for _, v := range op.Operands() {
		args = append(args, k.spread(k.toPassed(v), v.Type())...)
	}
	signature := llvmtype.Function{Result: k.packedResult(op.ResultTypes()), Params: payload.TypesOf(args), Variadic: true}
	if callee != nil && (callee.Flag(variadicAttr) || callee.Is(llvm.FuncName) && llvm.SignatureOf(callee).Variadic) {
		attrs = append(attrs, llvm.Attr("var_callee_type", signature.Type()))
	}
	call := c.b.Call(op.Attr("callee"), signature.Results(), args, attrs...)
	results := make([]value, op.NumResults())
	for i, t := range op.ResultTypes() {
		result := call.Result(0)
		if len(results) > 1 {
			result = c.b.Member(result, int64(i))
		}
		results[i] = k.fromPassed(copier.toStack(result, t), t)
	}
	return c.replace(op, results...)
}

func (c *converter) functionPointer(op *payload.Op) error {
	return c.replace(op, c.addressOf(op.Attr("value"), c.resultType(op)))
}
