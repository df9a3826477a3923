package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// accessed is the address of the element that an op reads or writes. That is in bounds, so its arithmetic cannot wrap.
func (c *converter) accessed(op *payload.Op) value {
	return c.element(op.Named("memref"), op.Group("indices"), llvm.Overflow("nsw"))
}

// nonTemporal is the attribute for an access that need not be cached.
func nonTemporal(op *payload.Op) payload.NamedAttr {
	if op.Flag("nontemporal") {
		return llvm.Attr("nontemporal", payload.UnitAttr{})
	}
	return llvm.Attr("nontemporal", nil)
}

func (c *converter) load(op *payload.Op) error {
	return c.replace(op, c.b.Load(c.resultType(op), c.accessed(op), nonTemporal(op), alignmentAttr(op.Int("alignment"))))
}

func (c *converter) store(op *payload.Op) error {
	c.b.Store(c.operand(op, "value"), c.accessed(op), nonTemporal(op), alignmentAttr(op.Int("alignment")))
	return c.replace(op)
}

func (c *converter) prefetch(op *payload.Op) error {
	asInt := func(name string) payload.Attr { return payload.Int(payload.I32, op.Int(name)) }
	c.b.Do(llvm.Intrinsic+"prefetch", []value{c.element(op.Named("memref"), op.Group("indices"))},
		llvm.Attr("rw", asInt("isWrite")), llvm.Attr("hint", asInt("localityHint")), llvm.Attr("cache", asInt("isDataCache")))
	return c.replace(op)
}

// isContiguous reports whether a memref's type shows that its elements lie in order, without gaps.
func isContiguous(t *payload.Type) bool {
	strides, _, isStrided := t.Strides()
	if !isStrided || t.Layout() == nil {
		return isStrided
	}
	expected := int64(1)
	for dim, size := range slices.Backward(t.Shape()) {
		switch {
		case size == 1:
		case expected == payload.Dynamic || strides[dim] != expected:
			return false
		case size == payload.Dynamic:
			expected = payload.Dynamic
		default:
			expected *= size
		}
	}
	return true
}

func (c *converter) copyBuffer(op *payload.Op) error {
	source := op.Operand(0)
	target := op.Operand(1)
	elem := c.elemType(source.Type())
	if isContiguous(source.Type()) && isContiguous(target.Type()) {
		_, count := c.rowMajor(c.sizesOf(source))
		c.copyBytes(c.firstElement(target), c.firstElement(source), c.bytesOf(elem, count))
		return c.replace(op)
	}
	pointer := llvmtype.Pointer(0)
	function, err := c.runtime(op, "memrefCopy", nil, c.index, pointer, pointer)
	if err != nil {
		return err
	}
	top := c.b.Typed(llvm.Intrinsic+"stacksave", pointer, nil)
	function.call(c.Builder, c.value(c.bytesOf(elem, payload.Static(1))), c.spill(c.asUnranked(source)), c.spill(c.asUnranked(target)))
	c.b.Do(llvm.Intrinsic+"stackrestore", []value{top})
	return c.replace(op)
}

// assume tells LLVM a fact, such as "align", about some values.
func (c *converter) assume(fact string, values ...value) {
	c.b.Do(llvm.Intrinsic+"assume", append([]value{c.b.Const(payload.I1, payload.Bool(true))}, values...),
		llvm.Attr("op_bundle_tags", payload.Array(payload.StringAttr(fact))),
		llvm.Attr("op_bundle_sizes", payload.DenseInts(payload.I32, []int64{int64(len(values))})))
}

func (c *converter) assumeAlignment(op *payload.Op) error {
	buffer := op.Operand(0)
	if buffer.Type().IsRanked() {
		c.assume("align", c.firstElement(buffer), c.indexConst(op.Int("alignment")))
	}
	return c.replace(op, c.Converted(buffer))
}

func (c *converter) distinctObjects(op *payload.Op) error {
	var pointers []value
	for _, buffer := range op.Operands() {
		pointer := c.alignedPointer(buffer)
		for _, other := range pointers {
			c.assume("separate_storage", other, pointer)
		}
		pointers = append(pointers, pointer)
	}
	return c.replace(op, c.AllConverted(op.Operands())...)
}

func (c *converter) atomicUpdate(op *payload.Op) error {
	if err := checkFloats(op); err != nil {
		return err
	}
	const name = "llvm.atomicrmw"
	operand := c.operand(op, "value")
	kind := map[string]string{
		"assign": "xchg", "addf": "fadd", "addi": "add", "andi": "_and", "ori": "_or", "xori": "_xor",
		"maxs": "max", "mins": "min", "maxu": "umax", "minu": "umin",
		"maxnumf": "fmax", "minnumf": "fmin", "maximumf": "fmaximum", "minimumf": "fminimum",
	}[op.Text("kind")]
	if kind == "" {
		combiner := arith.AtomicCombiner(op.Text("kind"))
		return c.compareAndSwap(op, func(current value) value { return c.Value(combiner.Op, current, operand) })
	}
	return c.replace(op, c.b.Typed(name, operand.Type(), []value{c.accessed(op), operand},
		c.b.Case(name, "bin_op", kind), c.b.Case(name, "ordering", "acq_rel")))
}

func (c *converter) genericAtomicUpdate(op *payload.Op) error {
	return c.compareAndSwap(op, func(current value) value {
		body := op.Body()
		c.Retype(body.Arg(0), current.Type())
		return c.Converted(c.InlineBody(body, c.Point(), current)[0])
	})
}

// compareAndSwap stores an update of an element, and tries again until no other thread has changed it meanwhile.
// The op's result is what the element held. LLVM compares only integers, so a float goes by its bits.
func (c *converter) compareAndSwap(op *payload.Op, update func(current value) value) error {
	const name = "llvm.cmpxchg"
	t := c.resultType(op)
	word := payload.IntType(t.Width())
	words := []*payload.Type{word}
	address := c.accessed(op)
	first := c.b.Load(word, address)
	attempt := c.region(words, "scf.condition", func(expected []value) []value {
		updated := c.b.Cast("llvm.bitcast", update(c.b.Cast("llvm.bitcast", expected[0], t)), word)
		outcome := c.b.Typed(name, llvmtype.StructOf(word, payload.I1), []value{address, expected[0], updated},
			c.b.Case(name, "success_ordering", "acq_rel"), c.b.Case(name, "failure_ordering", "monotonic"))
		failed := c.b.Value("llvm.xor", c.b.Member(outcome, 1), c.b.Const(payload.I1, payload.Bool(true)))
		return []value{failed, c.b.Member(outcome, 0)}
	})
	retry := c.region(words, scf.YieldName, func(found []value) []value { return found })
	loop := c.Create("scf.while", payload.Spec{Args: []value{first}, Results: words, Regions: []*payload.Region{attempt, retry}})
	return c.replace(op, c.b.Cast("llvm.bitcast", loop.Result(0), t))
}
