package llvm

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/loop/loops"
)

// Structured control flow becomes branches one whole region at a time. The region's ops are read in order, and each is moved
// to the end of the block that is being filled. A structured op ends that block with a branch, adds its own blocks, which are
// read in the same way, and starts a new one for what follows. So each op moves once, however many loops there are.
//
//	a; scf.for { b }; c   =>   a; br ^test   ^test: cond_br ^body, ^exit   ^body: b; br ^test   ^exit: c

const structuredOps = "scf.for scf.if scf.while scf.index_switch scf.execute_region scf.parallel scf.forall"

// takesBranches reports whether a region may have several blocks.
func takesBranches(region *payload.Region) bool {
	owner := region.Parent()
	slots := owner.Def().Regions
	return owner.Has(payload.Unregistered) || slots[min(region.Index(), len(slots)-1)].Blocks == payload.Variadic
}

func (c *converter) toBranches(op *payload.Op) error {
	region := op.Block().Region()
	switch {
	case takesBranches(region):
	case c.IsNew(op):
		return refuse("it stands in %s, which cannot hold branches", op.Parent().Name())
	case op.Parent().Is("memref.alloca_scope"):
		c.InsertBefore(op.Parent())
		c.inlineStackScope(op.Parent())
		return c.toBranches(op)
	default:
		return op.Errorf("it stands in %s, which cannot hold branches", op.Parent().Name()).
			Note(op.Parent().Loc(), "lower this op first")
	}
	f := flattener{converter: c}
	for _, block := range region.Blocks() {
		f.absorb(block)
	}
	c.InsertBlocks(region, 0, f.blocks...)
	delete(c.branching, region)
	return nil
}

type flattener struct {
	*converter
	// blocks is the region's blocks so far, in their final order.
	blocks []*payload.Block
}

func (f *flattener) add(block *payload.Block) *payload.Block {
	f.blocks = append(f.blocks, block)
	return block
}

// absorb adds a block, and those of the structured ops in it. It returns the block's terminator.
func (f *flattener) absorb(block *payload.Block) *payload.Op {
	current := f.add(block)
	for op := block.First(); op != nil; {
		isLowered := op.Dialect() == "scf" && len(op.Regions()) > 0 && !op.Has(payload.Terminator) && f.isChosen(op)
		if isLowered && op.Is(scf.ParallelName, scf.ForallName) {
			op = f.sequential(op)
			continue
		}
		next := op.Next()
		if current != block {
			f.Move(op, payload.AtEnd(current))
		}
		if isLowered {
			current = f.lower(op)
		}
		op = next
	}
	return current.Last()
}

// sequential replaces a parallel loop by a nest of plain ones, and returns the first op that stands in its place.
func (f *flattener) sequential(op *payload.Op) *payload.Op {
	block := op.Block()
	previous := op.Prev()
	loop, _ := scf.AsLoop(op)
	loops.ToForNest(f.Rewriter, loop)
	if previous == nil {
		return block.First()
	}
	return previous.Next()
}

// lower replaces an op by branches, and returns the new block at which they meet again.
func (f *flattener) lower(op *payload.Op) *payload.Block {
	regions := make([]*payload.Region, len(op.Regions()))
	for i, region := range op.Regions() {
		regions[i] = f.TakeRegion(region)
	}
	f.InsertBefore(op)
	exit := payload.NewBlock()
	var results []value
	switch op.Name() {
	case scf.ForName:
		results = f.countedLoop(scf.For{Op: op}, regions[0].Entry(), exit)
	case "scf.while":
		results = f.whileLoop(op, regions[0].Entry(), regions[1].Entry(), exit)
	default:
		exit = payload.NewBlock(op.ResultTypes()...)
		results = exit.Args()
		f.alternatives(op, regions, exit)
	}
	f.Replace(op, results...)
	return f.add(exit)
}

func (f *flattener) jump(to *payload.Block, args []value, attrs ...payload.NamedAttr) {
	spec := cf.BranchSpec(cf.Edge{Block: to, Args: args})
	spec.Attrs = attrs
	f.Create("cf.br", spec)
}

func (f *flattener) fork(condition value, then, otherwise *payload.Block, thenArgs ...value) {
	f.Create("cf.cond_br", payload.Spec{Operands: [][]value{{condition}, thenArgs}, Successors: []*payload.Block{then, otherwise}})
}

// loopAnnotations is the attributes of a loop that are for LLVM, which looks for them on the branch back.
func loopAnnotations(loop *payload.Op) []payload.NamedAttr {
	return slices.DeleteFunc(loop.ExtraAttrs(), func(attr payload.NamedAttr) bool {
		annotation, _ := attr.Value.(payload.DialectAttr)
		return !strings.HasPrefix(annotation.Name, "llvm.")
	})
}

func (f *flattener) countedLoop(loop scf.For, body, exit *payload.Block) []value {
	test := f.add(payload.NewBlock(payload.TypesOf(body.Args())...))
	iv := test.Arg(0)
	f.jump(test, append([]value{loop.Lower()}, loop.Group("initArgs")...))
	for i, arg := range slices.Backward(body.Args()) {
		f.ReplaceUses(arg, test.Arg(i))
		f.EraseArg(body, i)
	}

	predicate := "slt"
	if loop.IsUnsigned() {
		predicate = "ult"
	}
	f.SetPoint(payload.AtEnd(test))
	f.fork(f.Create("arith.cmpi", arith.CmpISpec(predicate, iv, loop.Upper())).Result(0), body, exit)

	yield := f.absorb(body)
	f.InsertBefore(yield)
	f.Loc = loop.Loc()
	f.jump(test, append([]value{f.Value("arith.addi", iv, loop.Stride())}, yield.Operands()...), loopAnnotations(loop.Op)...)
	f.Erase(yield)
	return test.Args()[1:]
}

func (f *flattener) whileLoop(loop *payload.Op, test, body, exit *payload.Block) []value {
	f.jump(test, loop.Operands())
	condition := f.absorb(test)
	results := condition.Operands()[1:]
	f.InsertBefore(condition)
	f.fork(condition.Operand(0), body, exit, results...)
	f.Erase(condition)

	yield := f.absorb(body)
	f.InsertBefore(yield)
	f.jump(test, yield.Operands(), loopAnnotations(loop)...)
	f.Erase(yield)
	return results
}

// alternatives lowers an op that runs one of its regions, once. An empty region stands for the exit.
func (f *flattener) alternatives(op *payload.Op, regions []*payload.Region, exit *payload.Block) {
	entries := make([]*payload.Block, len(regions))
	for i, region := range regions {
		entries[i] = region.Entry()
		if entries[i] == nil {
			entries[i] = exit
		}
	}
	switch {
	case op.Is("scf.if"):
		f.fork(op.Operand(0), entries[0], entries[1])
	case len(entries) == 1:
		f.jump(entries[0], nil)
	default:
		f.switchTo(op, entries)
	}
	for _, region := range regions {
		for _, block := range region.Blocks() {
			if last := f.absorb(block); last.Is(scf.YieldName) {
				f.InsertBefore(last)
				f.jump(exit, last.Operands())
				f.Erase(last)
			}
		}
	}
}

// switchTo branches as an scf.index_switch does. The first entry is the default.
func (f *flattener) switchTo(op *payload.Op, entries []*payload.Block) {
	var values []payload.Attr
	for _, n := range op.Ints("cases") {
		values = append(values, payload.Int(payload.I64, n))
	}
	flag := arith.Convert(f.Builder, "arith.index_cast", op.Operand(0), payload.I64)
	f.Create("cf.switch", payload.Spec{Operands: [][]value{{flag}}, Successors: entries,
		Attrs: cf.CaseAttrs(values, make([]int64, len(values)))})
}

// retypeStructure converts the values that an op of scf carries, and keeps the op.
func (c *converter) retypeStructure(op *payload.Op) error {
	if op.Is(scf.ParallelName, scf.ForallName) {
		return refuse("its bounds must stay indices")
	}
	carried := op.Results()
	var users []*payload.Op
	if !op.Is("scf.index_switch") {
		users = append(users, op)
	}
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			if block == region.Entry() {
				carried = append(carried, block.Args()...)
			}
			if block.Last().Dialect() == "scf" {
				users = append(users, block.Last())
			}
		}
	}
	for _, v := range carried {
		if err := c.checkType(v.Type()); err != nil {
			return err
		}
	}
	for _, v := range carried {
		c.Retype(v, c.Types.Convert(v.Type()))
	}
	for _, user := range users {
		for i, v := range user.Operands() {
			c.SetOperand(user, i, c.Converted(v))
		}
	}
	return nil
}
