package llvm

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// branch is the rule of a terminator that LLVM has, with the same slots, under another name.
func branch(name string) rule {
	return func(c *converter, op *payload.Op) error {
		if err := c.retypeTargets(op); err != nil {
			return err
		}
		spec := op.Spec()
		for i, group := range spec.Operands {
			spec.Operands[i] = c.AllConverted(group)
		}
		for i, attr := range spec.Attrs {
			if attr.Name == "llvm.loop_annotation" {
				spec.Attrs[i].Name = "loop_annotation"
			}
		}
		c.Create(name, spec)
		return c.replace(op)
	}
}

// retypeTargets converts the arguments of the blocks that an op branches to. Every other branch to them must then be
// converted too, so it refuses unless all in the region will be.
func (c *converter) retypeTargets(op *payload.Op) error {
	for _, target := range op.Successors() {
		for _, arg := range target.Args() {
			t := c.Types.Convert(arg.Type())
			if t == arg.Type() {
				continue
			}
			if err := c.checkBranches(target.Region()); err != nil {
				return err
			}
			c.Retype(arg, t)
		}
	}
	return nil
}

func (c *converter) checkBranches(region *payload.Region) error {
	err, known := c.branching[region]
	if known {
		return err
	}
	for _, block := range region.Blocks() {
		last := block.Last()
		switch {
		case err != nil, len(last.Successors()) == 0, last.Dialect() == "llvm":
		case last.Dialect() != "cf" || !c.isChosen(last):
			err = refuse("%s branches between the same blocks, and is not converted", last.Name())
		default:
			err = c.checkTypes(last)
		}
	}
	c.branching[region] = err
	return err
}

func (c *converter) assert(op *payload.Op) error {
	puts, err := c.runtime(op, "puts", nil, llvmtype.Pointer(0))
	if err != nil {
		return err
	}
	abort, err := c.runtime(op, "abort", nil)
	if err != nil {
		return err
	}
	failed := c.b.Value("llvm.xor", op.Operand(0), c.b.Const(payload.I1, payload.Bool(true)))
	report := c.region(nil, scf.YieldName, func([]value) []value {
		puts.call(c.Builder, c.cString(op, "assert_msg", op.Text("msg")))
		abort.call(c.Builder)
		return nil
	})
	c.Create("scf.if", payload.Spec{Args: []value{failed}, Regions: []*payload.Region{report}})
	return c.replace(op)
}

// inlineStackScope replaces a memref.alloca_scope by its body, between saving the top of the stack and restoring it.
func (c *converter) inlineStackScope(op *payload.Op) {
	top := c.b.Typed(llvm.Intrinsic+"stacksave", llvmtype.Pointer(0), nil)
	results := c.InlineBody(op.Body(), payload.Before(op))
	c.b.Do(llvm.Intrinsic+"stackrestore", []value{top})
	c.Replace(op, results...)
}

func (c *converter) inlineScope(op *payload.Op) error {
	c.inlineStackScope(op)
	return nil
}
