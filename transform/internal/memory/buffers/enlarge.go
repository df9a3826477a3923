package buffers

import (
	"errors"
	"slices"

	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon/tensorfold"
)

// checkViewable fails unless every user of a buffer would also take a view of another layout.
func checkViewable(buffer *payload.Value, except ...*payload.Use) error {
	for use := range buffer.Uses() {
		switch user := use.Owner(); {
		case slices.Contains(except, use):
		case user.Is("memref.subview", "memref.expand_shape", "memref.collapse_shape", "memref.transpose", "memref.assume_alignment"):
			if err := checkViewable(user.Result(0)); err != nil {
				return err
			}
		case user.Is("memref.dealloc"):
		case user.Is("func.call") || user.Has(payload.Terminator) || slices.ContainsFunc(user.ResultTypes(), (*payload.Type).IsMemRef):
			return user.Errorf("it depends on the exact layout of the buffer")
		}
	}
	return nil
}

// redirect makes the users of a buffer use a view of the same shape, and updates the types of the views made from it.
func redirect(rw *payload.Rewriter, from, to *payload.Value) {
	for use := range from.Uses() {
		user := use.Owner()
		b := rw.At(payload.Before(use.Owner()))
		var view *payload.Value
		switch {
		case user.Is("memref.subview"):
			old := memref.SubViewOp{Op: user}
			view = memref.SubViewAs(b, to, old.Slice(), memref.WithoutDims(memref.SubViewType(to.Type(), old.Slice()), old.Dropped()))
		case user.Is("memref.expand_shape"):
			view = memref.ExpandShape(b, to, user.Result(0).Type().Shape(), shaped.ReassociationOf(user), shaped.OutputShape(user))
		case user.Is("memref.collapse_shape"):
			view = memref.CollapseShape(b, to, shaped.ReassociationOf(user))
		case user.Is("memref.transpose"):
			t := memref.TransposedType(to.Type(), user.Map("permutation"))
			view = b.Create(user.Name(),
				payload.Spec{Args: []*payload.Value{to}, Attrs: user.Attrs(), Results: []*payload.Type{t}}).Result(0)
		case user.Is("memref.assume_alignment"):
			view = to // The promise was about another address.
		default:
			rw.SetOperand(user, use.Index(), to)
			continue
		}
		redirect(rw, user.Result(0), view)
		rw.Erase(user)
	}
}

// MakeIndependent replaces a memref.alloca by a view of one that is large enough for every
// iteration of a loop around it, and returns the view.
func MakeIndependent(rw *payload.Rewriter, alloca, loop *payload.Op) (*payload.Op, error) {
	buffer := alloca.Result(0)
	sizes := payload.JoinMixed(buffer.Type().Shape(), alloca.Group("dynamicSizes"))
	if buffer.Type().Layout() != nil {
		return nil, errors.New("its layout is not the identity")
	}
	// The start of one row is laid out as the whole is, so an op that we know nothing of can be given it under the old type.
	var opaque []*payload.Use
	for use := range buffer.Uses() {
		if user := use.Owner(); len(sizes) == 1 && user.Has(payload.Unregistered) && user.NumResults() > 0 {
			opaque = append(opaque, use)
		}
	}
	var largest []payload.Mixed
	err := rw.Try(func() (err error) {
		largest, err = tensorfold.UpperBounds(rw.Builder, sizes, loop)
		if err == nil && !shaped.Equal(largest, sizes) {
			err = checkViewable(buffer, opaque...)
		}
		return err
	})
	if err != nil || shaped.Equal(largest, sizes) {
		return alloca, err
	}
	shape, values := payload.SplitMixed(largest)
	larger := rw.Create(alloca.Name(), memref.AllocSpec(buffer.Type().WithShape(shape), values, alloca.Int("alignment"))).Result(0)
	view := memref.SubView(rw.Builder, larger, shaped.Whole(sizes))
	if opaque != nil {
		cast := rw.Create("builtin.unrealized_conversion_cast", payload.Spec{Args: []*payload.Value{view}, Results: alloca.ResultTypes()})
		rw.ReplaceUsesIf(buffer, cast.Result(0), func(use *payload.Use) bool { return slices.Contains(opaque, use) })
	}
	redirect(rw, buffer, view)
	rw.Erase(alloca)
	return view.Op(), nil
}

// loopOfUsers is the innermost loop around every user of a buffer but its deallocations, or nil.
func loopOfUsers(users []*payload.Op) *payload.Op {
	loop := users[0].Enclosing(scf.ForName, "affine.for")
	for loop != nil && slices.ContainsFunc(users, func(user *payload.Op) bool { return !loop.Contains(user) }) {
		loop = loop.Enclosing(scf.ForName, "affine.for")
	}
	return loop
}

// NotInLoop says why a buffer has no iterations to give copies to.
type NotInLoop struct {
	// User is an op that uses the buffer outside any loop. It is nil if nothing uses the buffer.
	User *payload.Op
}

// IsView reports whether the user only makes a view, as after loop-invariant code motion.
func (e NotInLoop) IsView() bool {
	return e.User != nil && e.User.NumResults() > 0 && trait.ViewSource(e.User.Result(0)) != nil
}

func (e NotInLoop) Error() string {
	if e.User == nil {
		return "nothing uses it"
	}
	reason := fmt.Sprintf("the %s on line %d uses it outside any loop", e.User.Name(), e.User.Loc().Line())
	if e.IsView() {
		return reason + "; take this step before hoisting the view, or fold that with fold_memref_alias_ops"
	}
	return reason
}

// MultiBuffer replaces an allocation by one with several copies, which the iterations of a loop
// use in turn. Its error is a NotInLoop if there is no such loop.
func MultiBuffer(rw *payload.Rewriter, alloc *payload.Op, factor int64, trusted bool) (*payload.Op, error) {
	buffer := alloc.Result(0)
	users := slices.DeleteFunc(buffer.Users(), func(user *payload.Op) bool { return user.Is("memref.dealloc") })
	if len(users) == 0 {
		return nil, NotInLoop{}
	}
	for _, user := range users {
		if user.Enclosing(scf.ForName, affine.ForName) == nil {
			return nil, NotInLoop{user}
		}
	}
	loop, ok := scf.AsLoop(loopOfUsers(users))
	switch {
	case !ok:
		return nil, errors.New("no one loop holds all the uses of the memref.alloc")
	case loop.Contains(alloc):
		return nil, fmt.Errorf("the memref.alloc is inside the %s, so each iteration has a buffer of its own already", loop.Name())
	case buffer.Type().Layout() != nil:
		return nil, fmt.Errorf("the memref.alloc makes a %v, whose layout is not the identity", buffer.Type())
	case !trusted && !startsByOverwriting(loop.Body(), buffer, users):
		return nil, errors.New("an iteration does not start by copying over all of it, and so may read what an earlier one wrote")
	}
	if err := checkViewable(buffer); err != nil {
		return nil, err
	}
	t := buffer.Type()
	b := rw.At(payload.Before(alloc))
	spec := alloc.Spec()
	spec.Results[0] = t.WithShape(append([]int64{factor}, t.Shape()...))
	copies := b.Create(alloc.Name(), spec).Result(0)
	for _, user := range buffer.Users() {
		if user.Is("memref.dealloc") {
			rw.SetOperand(user, 0, copies)
		}
	}
	b.SetPoint(payload.AtStart(loop.Body()))
	slice := shaped.Whole(payload.JoinMixed(append([]int64{1}, t.Shape()...), alloc.Group("dynamicSizes")))
	slice.Offsets[0] = turnOf(b, loop, factor).Mixed()
	dropped := append([]bool{true}, make([]bool, t.Rank())...)
	redirect(rw, buffer, memref.SubViewAs(b, copies, slice, memref.WithoutDims(memref.SubViewType(copies.Type(), slice), dropped)))
	rw.Erase(alloc)
	return copies.Op(), nil
}

// turnOf builds the number of the current iteration, modulo a factor.
func turnOf(b *payload.Builder, loop scf.Loop, factor int64) *payload.Value {
	var inputs []payload.Mixed
	if loop.Is(affine.ForName) {
		limits := affine.LoopBounds(loop.Op)[0]
		first := affine.MaxName
		if limits.Lower.Map.NumResults() == 1 {
			first = affine.ApplyName
		}
		inputs = []payload.Mixed{loop.IVs()[0].Mixed(), limits.Lower.Build(b, first), payload.Static(limits.Step)}
	} else {
		f := scf.For(loop)
		for _, v := range []*payload.Value{f.IV(), f.Lower(), f.Stride()} {
			inputs = append(inputs, arith.Cast(b, v, payload.Index, f.IsUnsigned()).Mixed())
		}
	}
	return affine.ApplyValue(b, affine.D(0).Sub(affine.D(1)).FloorDiv(affine.S(0)).Mod(payload.ConstExpr(factor)), inputs...)
}

func startsByOverwriting(body *payload.Block, buffer *payload.Value, users []*payload.Op) bool {
	for op := range body.Ops() {
		if slices.ContainsFunc(users, op.Contains) {
			return op.Is("memref.copy") && op.Operand(0) != buffer
		}
	}
	return false
}
