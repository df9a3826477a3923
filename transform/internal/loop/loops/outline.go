package loops

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// Outliner makes functions that get its name, or the first free variant of it.
type Outliner struct {
	Name    string
	symbols payload.Symbols
	tried   map[*payload.Op]int // How many variants are used up in each module.
}

func (o *Outliner) nextName(module *payload.Op) string {
	if o.tried == nil {
		o.tried = map[*payload.Op]int{}
	}
	for {
		name := o.Name
		if o.tried[module] > 0 {
			name = fmt.Sprintf("%s_%d", name, o.tried[module]-1)
		}
		o.tried[module]++
		if o.symbols.In(module, name) == nil {
			return name
		}
	}
}

// Outline moves an op into a new function, which stands before the op's own, and calls that.
func (o *Outliner) Outline(rw *payload.Rewriter, op *payload.Op) (function, call *payload.Op, err error) {
	host := op.Enclosing("func.func")
	switch {
	case o.Name == "":
		return nil, nil, errors.New("func_name is empty")
	case host == nil:
		return nil, nil, fmt.Errorf("the %s is in no func.func", op.Name())
	case op.Has(payload.Terminator):
		return nil, nil, fmt.Errorf("%s is a terminator, and must stay in its block", op.Name())
	case op.Is(linalg.IndexName) || len(op.Def().Parents) > 0 || op.Parent().Is(vector.MaskName):
		return nil, nil, fmt.Errorf("%s has no meaning outside the %s around it", op.Name(), op.Parent().Name())
	case op.Parent() != host && feedsAffineOp(op, map[*payload.Op]bool{}):
		return nil, nil, fmt.Errorf("an affine op depends on the index from this %s, and could not take it from a call", op.Name())
	}
	name := o.nextName(host.Parent())
	var captured []*payload.Value
	seen := map[*payload.Value]bool{}
	op.Walk(func(inner *payload.Op) {
		for _, v := range inner.Operands() {
			if !v.IsInside(op) && !seen[v] {
				captured = append(captured, v)
				seen[v] = true
			}
		}
	})
	rw.InsertBefore(op)
	site := payload.NewBlock()
	body := payload.NewBlock(payload.TypesOf(captured)...)
	call = rw.At(payload.AtEnd(site)).Create("func.call", payload.Spec{
		Args: slices.Clone(captured), Results: op.ResultTypes(),
		Attrs: []payload.NamedAttr{{Name: "callee", Value: payload.SymbolRefAttr{Name: name}}},
	})
	scf.Yield(rw.At(payload.AtEnd(site)), call.Results()...)
	wrapper := rw.Create(scf.ExecuteRegionName,
		payload.Spec{Results: op.ResultTypes(), Regions: []*payload.Region{payload.NewRegion(site)}})
	inside := rw.At(payload.AtEnd(body))
	mapping := payload.Mapping{}
	for i, v := range captured {
		mapping[v] = body.Arg(i)
		if v.Type().IsIndex() && v.Constant() != nil {
			mapping[v] = inside.Clone(v.Op(), nil).Result(0)
		}
	}
	inside.Create("func.return", payload.Spec{Args: inside.Clone(op, mapping).Results()})
	function = rw.At(payload.Before(host)).Create("func.func",
		payload.Spec{Regions: []*payload.Region{payload.NewRegion(body)}, Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(name)},
			{Name: "function_type", Value: payload.FunctionOf(payload.TypesOf(captured), op.ResultTypes())},
		}})
	markAliases(rw, function, op, captured)
	rw.ReplaceOp(op, wrapper)
	return function, call, nil
}

// feedsAffineOp reports whether an index that op gives ends up in the subscripts, the bounds or the condition of an affine op.
func feedsAffineOp(op *payload.Op, seen map[*payload.Op]bool) bool {
	seen[op] = true
	for _, result := range op.Results() {
		if !result.Type().IsIndex() {
			continue
		}
		for use := range result.Uses() {
			user := use.Owner()
			takesAnyIndex := user.Is(affine.ApplyName, affine.MinName, affine.MaxName, affine.LinearizeName, affine.DelinearizeName)
			isRestricted := user.Dialect() == "affine" && !takesAnyIndex && !user.Has(payload.Terminator)
			if isRestricted || !seen[user] && feedsAffineOp(user, seen) {
				return true
			}
		}
	}
	return false
}

// markAliases tells a function that was made from op which of its arguments may overlap another, or a global that op names.
// They would else be taken to be distinct. Memory that op only reads is left out, since no order depends on it.
func markAliases(rw *payload.Rewriter, function, op *payload.Op, captured []*payload.Value) {
	memrefs := slices.DeleteFunc(slices.Clone(captured), func(v *payload.Value) bool { return !v.Type().IsMemRef() })
	op.Walk(func(inner *payload.Op) {
		if trait.Has[trait.Global](inner) {
			memrefs = append(memrefs, inner.Result(0))
		}
	})
	for i, v := range captured {
		conflicts := func(other *payload.Value) bool {
			return other != v && alias.MayOverlap(v, other) && legality.MayWrite(op, v, other)
		}
		if v.Type().IsMemRef() && slices.ContainsFunc(memrefs, conflicts) {
			fn.Func{Op: function}.SetArgAttr(rw, i, alias.SharedAttr, payload.UnitAttr{})
		}
	}
}
