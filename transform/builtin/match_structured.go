package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

const (
	matchStructured       = "transform.match.structured"
	matchStructuredYield  = matchStructured + ".yield"
	matchedFunctionFormat = "$operand_handle attr-dict `:` " + functionalSuffix
	matchedSemiFunction   = "custom<SemiFunctionType>(type($operand_handle), type($result))"
)

var structuredMatchOps = []*payload.OpDef{
	{
		Name: matchStructured,
		Doc: "Checks that the one op is a structured op, and runs the predicates in the body on it. " +
			"Silenceable if it is not, or if one fails; with failures(suppress), " +
			"it then succeeds with the results that were already found.",
		Operands: []payload.Slot{{Name: "current", Type: transform.OpHandle}},
		Results:  []payload.Slot{{Name: "outputs", Type: transform.AnyHandle, Arity: payload.Variadic}},
		Attrs: []payload.AttrSlot{{Name: "failure_propagation_mode", Optional: true,
			Kind: &payload.AttrKind{Name: "a failure mode", Type: payload.I32, Cases: []string{"", "propagate", "suppress"}}}},
		Regions: []payload.RegionSlot{{Name: "body_region", Terminator: matchStructuredYield}},
		Format: "(`failures` `(` $failure_propagation_mode^ `)`)? $current `:` custom<SemiFunctionType>(type($current), type($outputs)) " +
			"attr-dict-with-keyword regions",
		Verify: verifyMatchStructured,
		Impls:  []any{&semiFunctionSyntax, &transform.Semantics{Matcher: true, Apply: applyMatchStructured}},
	},
	{
		Name:     matchStructuredYield,
		Doc:      "Ends the body of transform.match.structured.",
		Operands: []payload.Slot{{Name: "handles", Type: transform.AnyHandle, Arity: payload.Variadic}},
		Format:   "$handles attr-dict (`:` type($handles)^)?",
		Traits:   payload.Terminator,
	},
	structuredPredicate("body", payload.OpDef{
		Doc: "Checks the scalar body: a reduction into an init, a pass-through, elementwise, or a contraction by two named ops.",
		Attrs: []payload.AttrSlot{
			{Name: "reduction_position", Kind: payload.Int64, Optional: true}, {Name: "passthrough", Kind: payload.Unit},
			{Name: "elementwise", Kind: payload.Unit}, {Name: "contraction", Kind: payload.StringList, Optional: true},
		},
		Format: matchedFormat,
		Verify: func(op *payload.Op) error {
			if op.HasAttr("contraction") && len(op.Elems("contraction")) != 2 {
				return op.Errorf("contraction names two ops: the one that combines the inputs, and the one that reduces")
			}
			return verifyAtMostOneOf(op, "reduction_position", "passthrough", "elementwise", "contraction")
		},
	}, matchBody),
	structuredPredicate("classify_contraction_dims", payload.OpDef{
		Doc:     "The batch, M, N and K loops of a contraction.",
		Results: paramSlots("batch", "m", "n", "k"),
	}, func(_ *payload.Op, target linalg.Structured) ([]handles.Binding, error) {
		d, ok := target.ContractionDims()
		if !ok {
			return nil, transform.Silenceable(target.Op, "the indexing maps are not those of a contraction")
		}
		return intBindings(d.Batch, d.M, d.N, d.K), nil
	}),
	structuredPredicate("classify_convolution_dims", payload.OpDef{
		Doc:     "The loops of a convolution, by role, and its strides and dilations.",
		Results: paramSlots("batch", "output_image", "output_channel", "filter_loop", "input_channel", "depth", "strides", "dilations"),
	}, func(_ *payload.Op, target linalg.Structured) ([]handles.Binding, error) {
		d, ok := target.ConvolutionDims()
		if !ok {
			return nil, transform.Silenceable(target.Op, "the indexing maps are not those of a convolution")
		}
		loops := intBindings(d.Batch, d.OutputImage, d.OutputChannel, d.FilterLoop, d.InputChannel, d.Depth)
		return append(loops, intBindings(d.Strides, d.Dilations)...), nil
	}),
	structuredPredicate("dim", payload.OpDef{
		Doc:     "Checks that the listed loops are parallel, or reductions, and gives their static extents.",
		Results: []payload.Slot{{Name: "result", Type: transform.Param, Arity: payload.Optional}},
		Attrs: []payload.AttrSlot{
			{Name: "raw_dim_list", Kind: payload.DenseI64s}, {Name: "is_inverted", Kind: payload.Unit},
			{Name: "is_all", Kind: payload.Unit},
			{Name: "parallel", Kind: payload.Unit}, {Name: "reduction", Kind: payload.Unit},
		},
		Format: "$operand_handle `[` custom<Positions>($raw_dim_list, $is_inverted, $is_all) `]` attr-dict `:` " + matchedSemiFunction,
		Verify: func(op *payload.Op) error {
			if err := verifyAtMostOneOf(op, "parallel", "reduction"); err != nil {
				return err
			}
			return verifyPositions(op)
		},
	}, matchDims),
	operandPredicate("input", func(s linalg.Structured) []int64 { return lists.Iota(0, s.NumInputs()) }),
	operandPredicate("init", func(s linalg.Structured) []int64 { return lists.Iota(0, s.NumOperands())[s.NumInputs():] }),
	countPredicate("num_inputs", "inputs", linalg.Structured.NumInputs),
	countPredicate("num_inits", "inits", linalg.Structured.NumInits),
	countPredicate("rank", "loops", linalg.Structured.NumLoops),
	structuredPredicate("result", payload.OpDef{
		Doc:     "A result of the op or, for an op handle, `any` of its users or its `single` user.",
		Results: []payload.Slot{{Name: "result", Type: transform.OpOrValueHandle}},
		Attrs: []payload.AttrSlot{
			{Name: "position", Kind: payload.Int64}, {Name: "any", Kind: payload.Unit}, {Name: "single", Kind: payload.Unit},
		},
		Format: "$operand_handle `[` $position `]` (`any` $any^)? (`single` $single^)? attr-dict `:` " + functionalSuffix,
		Verify: func(op *payload.Op) error {
			if (op.Flag("any") || op.Flag("single")) != transform.OpHandle.Allows(op.Result(0).Type()) {
				return op.Errorf("`any` or `single` is needed for an op handle, and only for one")
			}
			return verifyAtMostOneOf(op, "any", "single")
		},
	}, matchResult),
	{
		Name:     matchStructured + ".elemental_bitwidth",
		Doc:      "The width of the element type of the one value. Silenceable if that is not an integer or a float.",
		Operands: []payload.Slot{{Name: "operand_handle", Type: transform.ValueHandle}},
		Results:  oneParam,
		Format:   matchedFunctionFormat,
		Impls:    []any{&transform.Semantics{Matcher: true, Apply: elementWidth}},
	},
}

func paramSlots(names ...string) []payload.Slot {
	slots := make([]payload.Slot, len(names))
	for i, name := range names {
		slots[i] = payload.Slot{Name: name, Type: transform.Param}
	}
	return slots
}

func intBindings[I int | int64](lists ...[]I) []handles.Binding {
	bindings := make([]handles.Binding, len(lists))
	for i, list := range lists {
		bindings[i] = handles.Ints(list...)
	}
	return bindings
}

func verifyAtMostOneOf(op *payload.Op, names ...string) error {
	if given := slices.DeleteFunc(names, func(name string) bool { return !op.HasAttr(name) }); len(given) > 1 {
		return op.Errorf("%s and %s exclude each other", given[0], given[1])
	}
	return nil
}

func verifyMatchStructured(op *payload.Op) error {
	if body := op.Body(); body.NumArgs() != 1 || !transform.OpHandle.Allows(body.Arg(0).Type()) {
		return op.Errorf("its body takes one argument, %s", transform.OpHandle.Name)
	}
	for _, step := range op.Body().BodyOps() {
		if semantics := payload.Impl[transform.Semantics](step.Def()); semantics == nil || !semantics.Matcher {
			return op.Errorf("it may hold only matchers").Note(step.Loc(), "%s is not one", step.Name())
		}
	}
	if yielded := op.Body().Last().NumOperands(); yielded != op.NumResults() {
		return op.Errorf("it has %d results, but its body yields %d", op.NumResults(), yielded)
	}
	return nil
}

func applyMatchStructured(s transform.State, op *payload.Op) (results []handles.Binding, err error) {
	target, err := soleOp(s, op.Operand(0))
	if err != nil {
		return nil, err
	}
	if linalg.IsStructured(target) {
		results, err = s.Run(op.Body(), handles.Ops(target))
	} else {
		err = transform.Silenceable(target, "%s is not a structured op", target.Name())
	}
	if transform.IsSilenceable(err) && op.Text("failure_propagation_mode") == "suppress" {
		return results, nil
	}
	if err != nil {
		return nil, err
	}
	return results, nil
}

type predicate func(op *payload.Op, target linalg.Structured) ([]handles.Binding, error)

// structuredPredicate completes the definition of an op that stands in transform.match.structured.
func structuredPredicate(name string, def payload.OpDef, match predicate) *payload.OpDef {
	def.Name = matchStructured + "." + name
	def.Operands = matchedOperand
	def.Parents = []string{matchStructured}
	if def.Format == "" {
		def.Format = matchedFunctionFormat
	}
	verify := def.Verify
	def.Verify = func(op *payload.Op) error {
		if !op.Operand(0).IsArg() || op.Operand(0).Block() != op.Block() {
			return op.Errorf("it must be applied to the argument of the %s around it", matchStructured)
		}
		if verify == nil {
			return nil
		}
		return verify(op)
	}
	each := func(_ transform.State, op, target *payload.Op) ([]handles.Binding, error) {
		return match(op, linalg.Structured{Op: target})
	}
	def.Impls = []any{&positionsSyntax, &transform.Semantics{Matcher: true, Each: each}}
	return &def
}

func countPredicate(name, what string, count func(linalg.Structured) int) *payload.OpDef {
	return structuredPredicate(name, payload.OpDef{Doc: "The number of the op's " + what + ".", Results: oneParam},
		func(_ *payload.Op, target linalg.Structured) ([]handles.Binding, error) {
			return []handles.Binding{handles.Ints(count(target))}, nil
		})
}

func operandPredicate(role string, operands func(linalg.Structured) []int64) *payload.OpDef {
	return structuredPredicate(role, payload.OpDef{
		Doc: "Checks that the maps of the listed " + role + "s are permutations or projections, and gives their values, " +
			"producers or maps.",
		Results: []payload.Slot{{Name: "result", Type: transform.AnyHandle, Arity: payload.Optional}},
		Attrs: append(slices.Clip(positionAttrs), payload.AttrSlot{Name: "permutation", Kind: payload.Unit},
			payload.AttrSlot{Name: "projected_permutation", Kind: payload.Unit}),
		Format: "$operand_handle " + positionsFormat + matchedSemiFunction,
		Verify: func(op *payload.Op) error {
			if op.NumResults() > 0 && len(listedPositions(op)) > 1 {
				return op.Errorf("with a result, it takes one position")
			}
			if err := verifyAtMostOneOf(op, "permutation", "projected_permutation"); err != nil {
				return err
			}
			return verifyPositions(op)
		},
	}, func(op *payload.Op, target linalg.Structured) ([]handles.Binding, error) {
		picked, err := pickPositions(op, target.Op, role, operands(target))
		var found handles.Binding
		for _, position := range picked {
			v := target.Operand(int(position))
			indexing := target.Maps()[position]
			switch {
			case op.Flag("permutation") && !indexing.IsPermutation(), op.Flag("projected_permutation") &&
				!indexing.IsProjectedPermutation():
				return nil, transform.Silenceable(target.Op, "operand %d is indexed by %v, which is not of the required kind", position,
					indexing)
			case op.NumResults() == 0:
			case transform.Param.Allows(op.Result(0).Type()):
				found.Append(handles.Params(indexing))
			case transform.ValueHandle.Allows(op.Result(0).Type()):
				found.Append(handles.Values(v))
			case v.IsArg():
				return nil, transform.Silenceable(target.Op, "operand %d is a block argument, which no op produces", position)
			default:
				found.Append(handles.Ops(v.Op()))
			}
		}
		return []handles.Binding{found}, err
	})
}

func matchBody(op *payload.Op, target linalg.Structured) ([]handles.Binding, error) {
	var holds bool
	var wanted string
	switch {
	case op.HasAttr("reduction_position"):
		if init := op.Int("reduction_position"); init >= 0 && init < int64(target.NumInits()) {
			combiner, _ := target.Combiner(int(init))
			holds = combiner != nil
		}
		wanted = "a reduction by one op into that init"
	case op.Flag("passthrough"):
		holds = slices.Equal(target.Body().Last().Operands(), target.Body().Args()[:target.NumInputs()])
		wanted = "a pass-through of its inputs"
	case op.Flag("elementwise"):
		holds = target.IsElementwise()
		wanted = "elementwise"
	case op.HasAttr("contraction"):
		combine, reduce, ok := target.ContractionBody()
		holds = ok && op.Attr("contraction") == payload.Array(payload.StringAttr(combine.Name()), payload.StringAttr(reduce.Name()))
		wanted = "a contraction by " + op.Attr("contraction").String()
	default:
		return nil, op.Errorf("it names no condition to check")
	}
	if !holds {
		return nil, transform.Silenceable(target.Op, "the body is not %s", wanted)
	}
	return nil, nil
}

func matchDims(op *payload.Op, target linalg.Structured) ([]handles.Binding, error) {
	loops, err := pickPositions(op, target.Op, "loop", lists.Iota(0, target.NumLoops()))
	var extents []int64
	for _, loop := range loops {
		kind := target.Loops()[loop]
		if op.Flag("parallel") && kind != payload.Parallel || op.Flag("reduction") && kind != payload.Reduction {
			return nil, transform.Silenceable(target.Op, "loop %d is of the kind %v", loop, kind)
		}
		extents = append(extents, target.StaticRanges()[loop])
	}
	return intBindings(extents), err
}

func matchResult(op *payload.Op, target linalg.Structured) ([]handles.Binding, error) {
	position := op.Int("position")
	count := int64(target.NumResults())
	if position < -count || position >= count {
		return nil, transform.Silenceable(target.Op, "there is no result %d; the op has %d", position, count)
	}
	result := target.Result(int((position + count) % count))
	switch users := result.Users(); {
	case transform.ValueHandle.Allows(op.Result(0).Type()):
		return []handles.Binding{handles.Values(result)}, nil
	case len(users) == 0, len(users) > 1 && op.Flag("single"):
		return nil, transform.Silenceable(target.Op, "result %d has %d uses", position, len(users))
	default:
		return bind(users[0]), nil
	}
}

func elementWidth(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	values := s.Values(op.Operand(0))
	if len(values) != 1 {
		return nil, transform.Definite(nil, "this step takes a handle to exactly one value, but is given %d", len(values))
	}
	elem := values[0].Type().Elem()
	if !elem.IsInt() && !elem.IsFloat() {
		return nil, transform.Silenceable(values[0].Owner(), "%v has no fixed width", elem)
	}
	return []handles.Binding{handles.Ints(elem.Width())}, nil
}
