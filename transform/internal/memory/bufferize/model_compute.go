package bufferize

import (
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// globalPool is the constant globals of one module.
type globalPool struct {
	byValue map[payload.Attr]string
	names   map[string]bool
	suffix  int
}

func (z *bufferizer) globalsOf(module *payload.Op) *globalPool {
	pool := z.globals[module]
	if pool != nil {
		return pool
	}
	z.awaitTurn()
	pool = &globalPool{byValue: map[payload.Attr]string{}, names: map[string]bool{}}
	for op := module.Body().Last(); op != nil; op = op.Prev() {
		pool.names[op.SymbolName()] = true
		if t, _ := op.Attr("type").(*payload.Type); op.Is("memref.global") && op.Flag("constant") && op.Int("alignment") == z.Alignment &&
			t.Layout() == nil && t.MemorySpace() == nil {
			pool.byValue[op.Attr("initial_value")] = op.SymbolName()
		}
	}
	z.globals[module] = pool
	return pool
}

// A constant tensor becomes a global, which equal constants share.
func rewriteConstant(z *bufferizer, op *payload.Op) {
	module := op.SymbolTable()
	value := op.Attr("value")
	t := op.Result(0).Type()
	if module == nil {
		z.fail(op.Errorf("a constant becomes a global, so it needs a module around it"))
		return
	}
	if !t.IsStatic() {
		z.fail(op.Errorf("a constant of %v does not say its shape; give it a static type, and cast that with tensor.cast", t))
		return
	}
	pool := z.globalsOf(module)
	buffer := bufferType(t, IdentityLayout, z.defaultSpace(t, op))
	name := pool.byValue[value]
	if name == "" {
		stem := "__constant_"
		for _, size := range t.Shape() {
			stem += strconv.FormatInt(size, 10) + "x"
		}
		if t.Rank() == 0 {
			stem += "x"
		}
		stem += t.Elem().String()
		for name = stem; pool.names[name]; pool.suffix++ {
			name = stem + "_" + strconv.Itoa(pool.suffix)
		}
		pool.names[name] = true
		pool.byValue[value] = name
		attrs := append(memref.AllocSpec(nil, nil, z.Alignment).Attrs, []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(name)}, {Name: "sym_visibility", Value: payload.StringAttr("private")},
			{Name: "type", Value: buffer}, {Name: "initial_value", Value: value}, {Name: "constant", Value: payload.UnitAttr{}},
		}...)
		z.rw.At(payload.AtStart(module.Body())).Create("memref.global", payload.Spec{Attrs: attrs})
	}
	z.replace(op, memref.GetGlobal(z.rw.Builder, name, buffer))
}

func typeOfIndexCast(z *bufferizer, v *payload.Value) *payload.Type {
	return z.typeOf(v.Op().Operand(0)).WithElem(v.Type().Elem())
}

func verifySelect(_ *analysis, op *payload.Op) error {
	if isTensor(op.Operand(0)) {
		return op.Errorf("it selects element by element, which has no form on buffers").Helpf("%s", adviceFor(op))
	}
	return nil
}

func typeOfSelect(z *bufferizer, v *payload.Value) *payload.Type {
	return z.commonType(v, v.Op().Operands()[1:])
}

func rewriteSelect(z *bufferizer, op *payload.Op) {
	if err := verifySelect(nil, op); err != nil {
		z.fail(err)
		return
	}
	t := z.typeOf(op.Result(0))
	yes := z.buffer(op.Operand(1))
	no := z.buffer(op.Operand(2))
	z.replace(op, z.rw.Value(op.Name(), op.Operand(0), memref.Cast(z.rw.Builder, yes, t), memref.Cast(z.rw.Builder, no, t)))
}

// A structured op needs the contents of an operand that its body uses, and of an init that it writes only in part.
func bodyReads(_ *analysis, use *payload.Use) bool {
	s := linalg.Structured{Op: use.Owner()}
	if s.Arg(use.Index()).IsUsed() || !trait.IsInit(use) {
		return s.Arg(use.Index()).IsUsed()
	}
	var seen []*payload.AffineExpr
	for dim, index := range s.Maps()[use.Index()].Results() {
		if index.Kind() != payload.AffineDim && use.Value().Type().Dim(dim) != 1 ||
			index.Kind() == payload.AffineDim && slices.Contains(seen, index) {
			return true
		}
		seen = append(seen, index)
	}
	return false
}

func bothIdentityMapped(x, y *payload.Use) bool {
	s := linalg.Structured{Op: x.Owner()}
	return !slices.Contains(s.Loops(), payload.Reduction) && s.Maps()[x.Index()].IsIdentity() && s.Maps()[y.Index()].IsIdentity()
}

func verifyAllTensors(_ *analysis, op *payload.Op) error {
	if slices.ContainsFunc(payload.TypesOf(op.Operands()), (*payload.Type).IsMemRef) {
		return op.Errorf("it mixes tensors and memrefs, so it cannot be bufferized").Helpf("wrap the memrefs in bufferization.to_tensor")
	}
	return nil
}

// A transfer_write keeps the elements of its base that the vector does not cover.
func writeKeepsElements(_ *analysis, use *payload.Use) bool {
	write := vector.Transfer{Op: use.Owner()}
	t := use.Value().Type()
	return !t.IsStatic() || write.HasAnyMask() || !shaped.AllAre(payload.MixedValues(write.Indices()), 0) ||
		!slices.EqualFunc(write.Chunk(), t.Shape(), func(written, size int64) bool { return written >= size })
}

// The masked op was rewritten first, so a tensor result is by now a view of its operand.
func rewriteMask(z *bufferizer, op *payload.Op) {
	yield := op.Body().Last()
	results := make([]*payload.Value, op.NumResults())
	kept := []*payload.Value{}
	for i, v := range yield.Operands() {
		if isTensor(v) {
			results[i] = z.buffer(v)
		} else {
			kept = append(kept, v)
		}
	}
	z.rw.SetOperands(yield, kept)
	spec := op.Spec()
	spec.Results = payload.TypesOf(kept)
	spec.Regions = []*payload.Region{z.rw.TakeRegion(op.Region(0))}
	remaining := z.rw.Create(op.Name(), spec).Results()
	for i := range results {
		if results[i] == nil {
			results[i] = remaining[0]
			remaining = remaining[1:]
		}
	}
	z.replace(op, results...)
}
