package handles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// scene is a small payload, and a table that follows the changes to it.
type scene struct {
	handles.Table
	rw                     *payload.Rewriter
	branch, inner, outside *payload.Op
	lost                   []*payload.Op
}

func newScene(t *testing.T) *scene {
	ctx := interp.NewContext()
	module, err := grammar.Parse(ctx, payload.NewSource("in.mlir", `func.func @f(%c: i1, %x: f32) {
  scf.if %c {
    %inner = arith.addf %x, %x : f32
  }
  %outside = arith.mulf %x, %x : f32
  return
}`), grammar.ParseOptions{})
	require.NoError(t, err)
	s := &scene{
		rw:      payload.NewRewriter(ctx),
		branch:  module.Find("scf.if")[0],
		inner:   module.Find("arith.addf")[0],
		outside: module.Find("arith.mulf")[0],
	}
	s.rw.Listen(s.Listener(func(op *payload.Op, _ []*payload.Value) { s.lost = append(s.lost, op) }))
	return s
}

// handle makes a handle with a binding. Any value can stand for one.
func (s *scene) handle(b handles.Binding) *payload.Value {
	handle := payload.NewBlock(payload.Index).Arg(0)
	s.Bind(handle, b)
	return handle
}

func (s *scene) consume(handle *payload.Value) *payload.Use {
	use := s.rw.At(payload.Point{}).Value("arith.addi", handle, handle).Op().Use(0)
	s.Consume(use)
	return use
}

func TestConsumingAnOpSpoilsTheHandlesIntoIt(t *testing.T) {
	s := newScene(t)
	consumed := s.handle(handles.Ops(s.branch))
	same := s.handle(handles.Ops(s.outside, s.branch))
	nested := s.handle(handles.Ops(s.inner))
	value := s.handle(handles.Values(s.inner.Result(0)))
	spared := []*payload.Value{s.handle(handles.Ops(s.outside)), s.handle(handles.Ops(s.branch.Parent())), s.handle(handles.Ints(4))}
	by := s.consume(consumed)

	assert.Equal(t, &handles.Staleness{By: by}, s.Stale(consumed))
	assert.Equal(t, &handles.Staleness{By: by, Consumed: s.branch, Through: s.branch}, s.Stale(same))
	assert.Equal(t, &handles.Staleness{By: by, Consumed: s.branch, Through: s.inner}, s.Stale(nested))
	assert.Equal(t, s.Stale(nested), s.Stale(value))
	for _, handle := range spared {
		assert.Nil(t, s.Stale(handle))
	}
	assert.Equal(t, spared[:1], s.To(s.outside))
}

func TestBindingAgainMakesAHandleFresh(t *testing.T) {
	s := newScene(t)
	handle := s.handle(handles.Ops(s.inner))
	s.consume(handle)
	s.Bind(handle, handles.Ops(s.outside))
	s.consume(s.handle(handles.Ops(s.inner)))
	assert.Nil(t, s.Stale(handle))

	s.Release(handle)
	assert.Zero(t, s.Get(handle).Len())
	assert.Empty(t, s.To(s.outside))
}

func TestHandlesFollowAReplacementOfTheSameKind(t *testing.T) {
	s := newScene(t)
	ops := s.handle(handles.Ops(s.outside, s.inner, s.outside))
	values := s.handle(handles.Values(s.outside.Result(0)))
	before := s.Get(ops)
	twin := s.rw.At(payload.Before(s.outside)).Clone(s.outside, nil)
	s.rw.Replace(s.outside, twin.Result(0))

	assert.Equal(t, []*payload.Op{twin, s.inner, twin}, s.Get(ops).Ops())
	assert.Equal(t, twin.Results(), s.Get(values).Values())
	assert.Same(t, s.outside, before.Ops()[0])
	assert.Empty(t, s.lost)
}

func TestAnOpThatBecomesAnotherKindIsLost(t *testing.T) {
	s := newScene(t)
	ops := s.handle(handles.Ops(s.outside, s.inner))
	values := s.handle(handles.Values(s.outside.Result(0)))
	negated := s.rw.At(payload.Before(s.outside)).Value("arith.negf", s.outside.Operand(0))
	s.rw.Replace(s.outside, negated)

	assert.Equal(t, []*payload.Op{s.outside}, s.lost)
	assert.Equal(t, []*payload.Op{s.inner}, s.Get(ops).Ops())
	assert.Equal(t, []*payload.Value{negated}, s.Get(values).Values())
}

func TestErasedOpsLeaveTheirHandles(t *testing.T) {
	s := newScene(t)
	ops := s.handle(handles.Ops(s.inner, s.outside))
	values := s.handle(handles.Values(s.inner.Result(0)))
	s.rw.Erase(s.branch)

	assert.Equal(t, []*payload.Op{s.outside}, s.Get(ops).Ops())
	assert.Zero(t, s.Get(values).Len())
	assert.Empty(t, s.lost)
}

func TestDistinctKeepsTheFirstOfEach(t *testing.T) {
	list := handles.Ints(3, 1, 3)
	list.Append(handles.Ints(2, 1))
	assert.Equal(t, handles.Ints(3, 1, 2), list.Distinct())
	assert.Equal(t, handles.Ints(2), list.At(3))
}
