package payload

import (
	"fmt"
	"slices"
)

// Listener is told of changes to the IR. Any field may be nil.
type Listener struct {
	// Inserted follows the creation of an op, which may be in a block that is not yet attached.
	Inserted func(op *Op)
	// Modified follows a change to an op's operands, attributes, types, blocks or place.
	Modified func(op *Op)
	// Replacing precedes the replacement of op's results. with is the op that takes its place,
	// if the caller named one. The op is then erased.
	Replacing func(op, with *Op, values []*Value)
	// Erasing precedes the erasure of each op, inner ones first.
	Erasing func(op *Op)
}

// Rewriter is a builder that can also change and erase ops. Every change goes through one.
type Rewriter struct {
	*Builder
	// Step is the transform op that is running. New ops remember it.
	Step *Op

	context   *Context
	listeners []*Listener
	tries     int   // How many calls of Try are running.
	created   []*Op // The ops made since the outermost one began.
}

// NewRewriter returns a rewriter with no insertion point.
func NewRewriter(context *Context) *Rewriter {
	rw := &Rewriter{context: context}
	rw.Builder = &Builder{rewriter: rw}
	return rw
}

// Listen adds a listener until the returned function is called.
func (rw *Rewriter) Listen(l *Listener) (stop func()) {
	rw.listeners = append(slices.Clip(rw.listeners), l)
	return func() {
		rw.listeners = slices.DeleteFunc(slices.Clone(rw.listeners), func(other *Listener) bool { return other == l })
	}
}

func (rw *Rewriter) notifyInserted(op *Op) {
	if rw.tries > 0 {
		rw.created = append(rw.created, op)
	}
	for _, l := range rw.listeners {
		if l.Inserted != nil {
			l.Inserted(op)
		}
	}
}

func (rw *Rewriter) notifyModified(op *Op) {
	op.touch()
	for _, l := range rw.listeners {
		if l.Modified != nil && op != nil {
			l.Modified(op)
		}
	}
}

// Try runs build. If that fails, it erases the ops that build created, newest first.
// build must not change IR that existed before.
func (rw *Rewriter) Try(build func() error) error {
	earlier := len(rw.created)
	rw.tries++
	defer rw.endTry()
	err := build()
	if err != nil {
		for _, op := range slices.Backward(rw.created[earlier:]) {
			rw.erase(op)
		}
	}
	return err
}

func (rw *Rewriter) endTry() {
	rw.tries--
	if rw.tries == 0 {
		clear(rw.created)
		rw.created = rw.created[:0]
	}
}

// Replace redirects the uses of each of op's results to a value, and erases op.
// An unused result may be given nil.
func (rw *Rewriter) Replace(op *Op, values ...*Value) { rw.replace(op, nil, values) }

// ReplaceOp replaces op by another op's results. Handles to op follow to it.
func (rw *Rewriter) ReplaceOp(op, with *Op) { rw.replace(op, with, with.Results()) }

// ReplaceWithNew creates an op just before op, and replaces op with it.
func (rw *Rewriter) ReplaceWithNew(op *Op, name string, spec Spec) *Op {
	created := rw.At(Before(op)).Create(name, spec)
	rw.ReplaceOp(op, created)
	return created
}

func (rw *Rewriter) replace(op, with *Op, values []*Value) {
	if len(values) != len(op.results) {
		panic(fmt.Sprintf("replacing the %d results of %s with %d values", len(op.results), op.Name(), len(values)))
	}
	for _, l := range rw.listeners {
		if l.Replacing != nil {
			l.Replacing(op, with, values)
		}
	}
	for i, v := range values {
		if v != nil {
			rw.ReplaceUses(op.Result(i), v)
		}
	}
	rw.Erase(op)
}

// ReplaceUses redirects every use of a value.
func (rw *Rewriter) ReplaceUses(from, to *Value) { rw.ReplaceUsesIf(from, to, nil) }

// ReplaceUsesIf redirects the uses that pass a test.
func (rw *Rewriter) ReplaceUsesIf(from, to *Value, test func(*Use) bool) {
	if from == to {
		return
	}
	for use := range from.Uses() {
		if test == nil || test(use) {
			use.set(to)
			rw.notifyModified(use.owner)
		}
	}
}

// Erase removes an op, and all that is nested in it. It panics if a result is still used outside.
func (rw *Rewriter) Erase(op *Op) {
	for i := range op.results {
		for use := range op.results[i].Uses() {
			if !op.Contains(use.owner) {
				panic(fmt.Sprintf("erasing %s, which %s still uses", op.Name(), use.owner.Name()))
			}
		}
	}
	rw.erase(op)
}

func (rw *Rewriter) erase(op *Op) {
	if op.erased {
		return
	}
	for _, region := range slices.Backward(op.Regions()) {
		for _, block := range slices.Backward(region.blocks) {
			rw.eraseOps(block)
		}
	}
	for _, l := range rw.listeners {
		if l.Erasing != nil {
			l.Erasing(op)
		}
	}
	op.destroy()
}

func (rw *Rewriter) eraseOps(block *Block) {
	for block.last != nil {
		rw.erase(block.last)
	}
}

func (op *Op) destroy() {
	for i := range op.operands {
		op.operands[i].unlink()
	}
	if op.block != nil {
		op.block.unlink(op)
	}
	op.erased = true
}

// Move takes an op, which may be detached, to another place. The zero Point detaches it.
func (rw *Rewriter) Move(op *Op, to Point) {
	to = to.settled()
	if to.next == op {
		return
	}
	if rw.point.next == op {
		rw.point = After(op)
	}
	if op.block != nil {
		op.block.unlink(op)
	}
	op.next = nil
	if to.block != nil {
		to.block.link(op, to.next)
	}
	rw.notifyModified(op)
}

// SetOperand changes one operand.
func (rw *Rewriter) SetOperand(op *Op, i int, v *Value) {
	op.operands[i].set(v)
	rw.notifyModified(op)
}

// SetGroup changes the operands that fill the named slot. Uses taken from op before are no longer its own.
func (rw *Rewriter) SetGroup(op *Op, name string, values ...*Value) {
	groups := op.Groups()
	groups[op.def.mustFind(op.def.Operands, name)] = values
	rw.SetOperands(op, groups...)
}

// SetOperands changes all operands, given as for Spec.Operands.
func (rw *Rewriter) SetOperands(op *Op, groups ...[]*Value) {
	op.setOperands(groups)
	rw.notifyModified(op)
}

// SetAttr stores an attribute, or removes it if value is nil.
func (rw *Rewriter) SetAttr(op *Op, name string, value Attr) {
	op.attrs = sortedAttrs(append(slices.Clip(op.attrs), NamedAttr{name, value}))
	rw.notifyModified(op)
}

// SetSuccessor changes where a terminator branches to.
func (rw *Rewriter) SetSuccessor(op *Op, i int, block *Block) {
	op.rare.successors[i] = block
	rw.notifyModified(op)
}

// SetType changes the type of a value.
func (rw *Rewriter) SetType(v *Value, t *Type) {
	v.typ = t
	for use := range v.Uses() {
		use.owner.touch()
	}
	rw.notifyModified(v.Owner())
}

// SetLoc changes the location of an op.
func (rw *Rewriter) SetLoc(op *Op, loc Loc) { op.loc = loc }

// SetArgLoc changes the location of a block argument.
func (rw *Rewriter) SetArgLoc(arg *Value, loc Loc) {
	if arg.block.argLocs == nil {
		arg.block.argLocs = make([]Loc, len(arg.block.args))
	}
	arg.block.argLocs[arg.index] = loc
}

// AddArg appends an argument to a block.
func (rw *Rewriter) AddArg(block *Block, t *Type) *Value {
	return rw.InsertArg(block, len(block.args), t)
}

// InsertArg adds an argument to a block, at a position.
func (rw *Rewriter) InsertArg(block *Block, position int, t *Type) *Value {
	arg := &Value{typ: t, block: block}
	block.args = slices.Insert(block.args, position, arg)
	if block.argLocs != nil {
		block.argLocs = slices.Insert(block.argLocs, position, Loc{})
	}
	rw.renumberArgs(block, position)
	return arg
}

// EraseArg removes an argument that has no uses.
func (rw *Rewriter) EraseArg(block *Block, position int) {
	if block.args[position].IsUsed() {
		panic("erasing a block argument that is still used")
	}
	block.args = slices.Delete(block.args, position, position+1)
	if block.argLocs != nil {
		block.argLocs = slices.Delete(block.argLocs, position, position+1)
	}
	rw.renumberArgs(block, position)
}

func (rw *Rewriter) renumberArgs(block *Block, from int) {
	for i := from; i < len(block.args); i++ {
		block.args[i].index = int32(i)
	}
	rw.notifyModified(block.Parent())
}

// InsertBlocks moves blocks into a region, at a position.
func (rw *Rewriter) InsertBlocks(region *Region, position int, blocks ...*Block) {
	region.adopt(position, slices.Clone(blocks))
	rw.notifyModified(region.parent)
}

// TakeRegion empties a region into a new one, for a Spec.
func (rw *Rewriter) TakeRegion(region *Region) *Region { return NewRegion(region.blocks...) }

// EraseBlock erases a block and its ops. Nothing that stays may use their values.
func (rw *Rewriter) EraseBlock(block *Block) {
	parent := block.Parent()
	rw.eraseOps(block)
	block.leaveRegion()
	rw.notifyModified(parent)
}

// InlineBlock moves all of a block's ops, the terminator too, to a place, with args
// for its arguments. The emptied block leaves its region.
func (rw *Rewriter) InlineBlock(block *Block, to Point, args ...*Value) {
	for i, arg := range args {
		if arg != nil {
			rw.ReplaceUses(block.args[i], arg)
		}
	}
	for op := range block.Ops() {
		rw.Move(op, to)
	}
	block.leaveRegion()
}

// InlineBody is InlineBlock, but erases the terminator and returns its operands.
func (rw *Rewriter) InlineBody(block *Block, to Point, args ...*Value) []*Value {
	terminator := block.last
	rw.InlineBlock(block, to, args...)
	values := terminator.Operands()
	rw.Erase(terminator)
	return values
}
