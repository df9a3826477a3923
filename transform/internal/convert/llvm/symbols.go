package llvm

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

type symbolKey struct {
	table *payload.Op
	name  string
}

// symbols finds the symbols of modules that a conversion adds to.
type symbols struct {
	// changed holds those that were added or replaced, and all indexes the others.
	changed map[symbolKey]*payload.Op
	all     payload.Symbols
	// numbered counts the names that were made from each stem.
	numbered map[symbolKey]int
}

func (s *symbols) find(table *payload.Op, name string) *payload.Op {
	if found := s.changed[symbolKey{table, name}]; found != nil {
		return found
	}
	// Declarations gather at the top. Finding them there keeps a pass that runs on each function from indexing the module each time.
	const mostPeeked = 16
	op := table.Body().First()
	for i := 0; op != nil && i < mostPeeked; i++ {
		if op.SymbolName() == name {
			return op
		}
		op = op.Next()
	}
	return s.all.In(table, name)
}

func (s *symbols) add(symbol *payload.Op) {
	if s.changed == nil {
		s.changed = map[symbolKey]*payload.Op{}
	}
	s.changed[symbolKey{symbol.Parent(), symbol.SymbolName()}] = symbol
}

// freeName is a stem, with a number if that is needed.
func (s *symbols) freeName(table *payload.Op, stem string) string {
	if s.numbered == nil {
		s.numbered = map[symbolKey]int{}
	}
	name := stem
	for s.find(table, name) != nil {
		name = fmt.Sprint(stem, "_", s.numbered[symbolKey{table, stem}])
		s.numbered[symbolKey{table, stem}]++
	}
	return name
}

// An external is a function of the C library or of MLIR's runtime, as the module declares it.
type external struct {
	declaration *payload.Op
	results     []*payload.Type
}

// external returns the function with a name, which it declares if the module of user does not.
// A func.func of the right type serves too, and is converted with its calls.
func (s *symbols) external(b *payload.Builder, user *payload.Op, name string, t *payload.Type, declare func(*payload.Builder) *payload.Op,
) (external, error) {
	table := user.SymbolTable()
	if table == nil {
		return external{}, user.Errorf("it needs @%s, and stands in no module that could declare it", name)
	}
	found := s.find(table, name)
	if found == nil {
		found = declare(b.At(payload.AtStart(table.Body())))
		s.add(found)
	}
	if signatureOf(found) != t {
		return external{}, user.Errorf("it needs @%s to be a function of type %v", name, t).Note(found.Loc(), "the name is taken here")
	}
	return external{found, t.Results()}, nil
}

// signatureOf is the type of a func.func or an llvm.func, as a builtin type; or nil.
func signatureOf(function *payload.Op) *payload.Type {
	if f, ok := payload.As[fn.Func](function); ok {
		return f.Type()
	}
	if !function.Is(llvm.FuncName) {
		return nil
	}
	signature := llvm.SignatureOf(function)
	return payload.FunctionOf(signature.Params, signature.Results())
}

// call returns the function's result, or nil if it has none.
func (f external) call(b *payload.Builder, args ...value) value {
	callee := payload.SymbolRefAttr{Name: f.declaration.SymbolName()}
	var op *payload.Op
	if f.declaration.Is(llvm.FuncName) {
		op = llvm.Builder{Builder: b}.Call(callee, f.results, args)
	} else {
		op = b.Create("func.call", payload.Spec{Args: args, Results: f.results, Attrs: []payload.NamedAttr{llvm.Attr("callee", callee)}})
	}
	if op.NumResults() == 0 {
		return nil
	}
	return op.Result(0)
}

// runtime returns a function that an op's conversion calls. A nil result means void.
func (c *converter) runtime(user *payload.Op, name string, result *payload.Type, params ...*payload.Type) (external, error) {
	signature := llvmtype.Function{Result: result, Params: params}
	if result == nil {
		signature.Result = llvmtype.Void()
	}
	return c.symbols.external(c.Builder, user, name, payload.FunctionOf(params, signature.Results()), func(b *payload.Builder) *payload.Op {
		return llvm.Builder{Builder: b}.Func(name, signature, nil)
	})
}

// cString defines a global with a text and a zero byte, and returns its address. The op must stand in a module.
func (c *converter) cString(user *payload.Op, stem, text string) value {
	table := user.SymbolTable()
	name := c.symbols.freeName(table, stem)
	text += "\x00"
	c.symbols.add(c.At(payload.AtEnd(table.Body())).Create(llvm.GlobalName, payload.Spec{Attrs: []payload.NamedAttr{
		llvm.Attr("sym_name", payload.StringAttr(name)), llvm.Attr("value", payload.StringAttr(text)),
		llvm.Attr("constant", payload.UnitAttr{}),
		llvm.Attr("global_type", llvmtype.ArrayOf(int64(len(text)), payload.I8)), llvm.Linkage("private"),
	}}))
	return c.addressOf(payload.SymbolRefAttr{Name: name}, llvmtype.Pointer(0))
}

func (c *converter) addressOf(symbol payload.Attr, pointer *payload.Type) value {
	return c.b.Typed(llvm.AddressOfName, pointer, nil, llvm.Attr("global_name", symbol))
}

// attrsWithout is an op's attributes, except those named.
func attrsWithout(op *payload.Op, names ...string) []payload.NamedAttr {
	return slices.DeleteFunc(slices.Clone(op.Attrs()), func(attr payload.NamedAttr) bool { return slices.Contains(names, attr.Name) })
}
