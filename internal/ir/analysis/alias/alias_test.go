package alias_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/builtin"
	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

var anyValues = []payload.Slot{{Name: "values", Arity: payload.Variadic}}

// The analysis knows these ops by their traits alone.
var demoOps = []*payload.OpDef{
	{Name: "demo.view", Operands: anyValues, Results: anyValues, Effects: payload.Pure, Impls: []any{&trait.View{}}},
	{
		Name: "demo.scope", Results: anyValues, Regions: []payload.RegionSlot{{Name: "body"}},
		Effects: payload.NestedEffects, Impls: []any{&trait.Scope},
	},
	{Name: "demo.yield", Operands: anyValues, Effects: payload.Pure, Traits: payload.Terminator},
	{Name: "demo.opaque", Operands: anyValues, Results: anyValues},
}

// parse reads a body that must define %x, with the buffers %a and %b at hand. It returns those and the argument %p.
func parse(t *testing.T, body string) (a, b, p, x *payload.Value) {
	text := `!m = memref<4xf32>
		memref.global "private" @g : !m
		func.func @f(%p: !m, %q: !m, %c: i1, %n: index, %f: f32, %shelf: memref<!m>) {
			%a = memref.alloc() : !m
			%b = memref.alloc() : !m
			` + body + `
			%end = memref.rank %x : !m
			return
		}`
	ops := slices.Concat(builtin.Ops(), fn.Ops(), arith.Ops(), memref.Ops(), scf.Ops(), cf.Ops(), demoOps)
	context := payload.NewContext(payload.Extension{Ops: ops})
	module, err := grammar.Parse(context, payload.NewSource("test.mlir", text), grammar.ParseOptions{})
	require.NoError(t, err)
	entry := module.Find("func.func")[0].Body()
	return entry.First().Result(0), entry.First().Next().Result(0), entry.Arg(0), module.Find("memref.rank")[0].Operand(0)
}

func TestBothDirectionsFollowEachKindOfFlow(t *testing.T) {
	tests := []struct {
		name, body string
		mayBeB     bool // %x may always be %a.
	}{
		{"view", `%y, %x = "demo.view"(%b, %a) : (!m, !m) -> (!m, !m)`, false},
		{"scope", `%y, %x = "demo.scope"() ({ "demo.yield"(%b, %a) : (!m, !m) -> () }) : () -> (!m, !m)`, false},
		{"select", `%x = arith.select %c, %a, %b : !m`, true},
		{"if", `%x = scf.if %c -> !m { scf.yield %a : !m } else { scf.yield %b : !m }`, true},
		{"for", `%x, %y = scf.for %i = %n to %n step %n iter_args(%u = %a, %v = %b) -> (!m, !m) { scf.yield %u, %v : !m, !m }`, false},
		{"swap", `%x, %y = scf.for %i = %n to %n step %n iter_args(%u = %a, %v = %b) -> (!m, !m) { scf.yield %v, %u : !m, !m }`, true},
		{"while", `%y, %x = scf.while (%u = %a, %v = %b) : (!m, !m) -> (!m, !m) { scf.condition(%c) %v, %u : !m, !m }
			do { ^bb0(%s: !m, %t: !m): scf.yield %t, %s : !m, !m }`, false},
		{"branch", `cf.cond_br %c, ^next(%a, %b : !m, !m), ^next(%a, %p : !m, !m) ^next(%x: !m, %y: !m):`, false},
		{"no trait", `%x = "demo.opaque"(%a, %b) : (!m, !m) -> !m`, true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			a, b, _, x := parse(t, test.body)
			assert.True(t, alias.MayAlias(x, a))
			assert.True(t, slices.Contains(alias.Aliases(a), x))
			assert.Equal(t, test.mayBeB, alias.MayAlias(x, b))
			assert.Equal(t, test.mayBeB, slices.Contains(alias.Aliases(b), x))
			assert.Equal(t, test.mayBeB, alias.BufferOf(x).MayShareAllocation(alias.BufferOf(b)))
		})
	}
}

func TestOnlyFreeingAllowsForCallersThatPassABufferTwice(t *testing.T) {
	for _, body := range []string{`%x = memref.cast %q : !m to !m`, `%x = memref.get_global @g : !m`} {
		a, _, p, x := parse(t, body)
		assert.False(t, alias.MayAlias(x, p))
		assert.True(t, alias.BufferOf(x).MayShareAllocation(alias.BufferOf(p)))
		assert.False(t, alias.BufferOf(x).MayShareAllocation(alias.BufferOf(a)))
	}
}

func TestAGlobalIsOneBuffer(t *testing.T) {
	_, b, _, x := parse(t, "%y = memref.get_global @g : !m\n%x = memref.get_global @g : !m")
	assert.True(t, alias.MayAlias(x, b.Op().Next().Result(0)))
}

func TestEscapes(t *testing.T) {
	a, b, _, x := parse(t, `
		memref.store %b, %shelf[] : memref<!m>
		%x = scf.if %c -> !m { %new = memref.alloc() : !m  scf.yield %new : !m } else { scf.yield %a : !m }`)
	assert.False(t, alias.Escapes(a), "an inner block yields it, but its own does not")
	assert.True(t, alias.Escapes(b))
	assert.True(t, alias.Escapes(x.Op().Body().First().Result(0)))
}

func TestMayBeWritten(t *testing.T) {
	a, b, p, _ := parse(t, `
		%x = memref.cast %a : !m to !m
		memref.copy %b, %x : !m to !m
		memref.prefetch %b[%n], write, locality<3>, data : !m
		%old = memref.generic_atomic_rmw %p[%n] : !m { ^bb0(%now: f32): memref.atomic_yield %f : f32 }`)
	assert.True(t, alias.MayBeWritten(a, &payload.Symbols{}))
	assert.False(t, alias.MayBeWritten(b, &payload.Symbols{}))
	assert.True(t, alias.MayBeWritten(p, &payload.Symbols{}))
}
