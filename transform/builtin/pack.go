package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/pack"
)

// handleToRelayout is handleTo for "pack" or "unpack", which were tensor ops before MLIR 21.
func handleToRelayout(name string) *payload.Constraint {
	today := handleTo("linalg." + name)
	former := handleTo("tensor." + name)
	return &payload.Constraint{Name: today.Name, Match: func(t *payload.Type) bool { return today.Allows(t) || former.Allows(t) }}
}

func packOps() []*payload.OpDef {
	return []*payload.OpDef{
		{
			Name: "transform.structured.pack", Results: oneResult,
			Doc: "Splits each loop of one structured op whose packed size is not 0 in two, and packs its operands to match. " +
				"Silenceable if the sizes do not number the loops, or if zeros in partial tiles would reach the result.",
			Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, sizesSlot("packed_sizes")},
			Attrs: []payload.AttrSlot{
				{Name: "static_packed_sizes", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}},
			},
			Format: "$target `packed_sizes` `=` custom<DynamicIndexList>($packed_sizes, " +
				"$static_packed_sizes) attr-dict `:` functional-type(operands, results)",
			Impls: []any{&rewritesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: applyPack}},
		},
		{
			Name: "transform.structured.pack_greedily", Results: oneResult,
			Doc: "Finds a matrix product in each structured target, and packs its loops m, n and k. " +
				"A target without one is returned as it is.",
			Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, sizesSlot("matmul_packed_sizes")},
			Attrs: []payload.AttrSlot{
				{Name: "static_matmul_packed_sizes", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}},
				{Name: "matmul_padded_sizes_next_multiple_of", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}},
				{Name: "matmul_inner_dims_order", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}},
			},
			Format: "$target `matmul_packed_sizes` `=` custom<DynamicIndexList>($matmul_packed_sizes, $static_matmul_packed_sizes) " +
				"(`matmul_padded_sizes_next_multiple_of` `=` $matmul_padded_sizes_next_multiple_of^)? " +
				"`matmul_inner_dims_order` `=` $matmul_inner_dims_order attr-dict `:` functional-type(operands, results)",
			Verify: verifyPackGreedily,
			Impls:  []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: packGreedily}},
		},
		{
			Name: "transform.structured.pack_transpose",
			Doc: "Permutes the outer dimensions and the tiles of one pack or unpack, and of the structured op that it belongs to. " +
				"Silenceable unless the two are connected and the permutations fit.",
			Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}, {Name: "compute_op", Type: transform.OpHandle}},
			Attrs:    []payload.AttrSlot{listAttr("outer_perm"), listAttr("inner_perm")},
			Results: []payload.Slot{
				{Name: "packed_op", Type: transform.OpHandle}, {Name: "pack_op", Type: transform.OpHandle},
				{Name: "un_pack_op", Type: transform.OpHandle},
			},
			Format: "$target `with_compute_op` `(` $compute_op `)` (`outer_perm` `=` $outer_perm^)? (`inner_perm` `=` $inner_perm^)? " +
				"attr-dict `:` functional-type(operands, results)",
			Verify: func(op *payload.Op) error {
				if len(op.Ints("outer_perm"))+len(op.Ints("inner_perm")) == 0 {
					return op.Errorf("it needs outer_perm, inner_perm or both")
				}
				return verifyPermutations(op, "outer_perm", "inner_perm")
			},
			Impls: []any{&transform.Semantics{Consumes: []string{"target", "compute_op"}, WritesPayload: true, Apply: packTranspose}},
		},
		{
			Name: "transform.structured.lower_pack", Format: functionalFormat,
			Doc: "Replaces each linalg.pack by a pad, a reshape and a transpose; " +
				"or, if it makes one tile, by a pad and a slice insertion.",
			Operands: []payload.Slot{{Name: "target", Type: handleToRelayout("pack")}},
			Attrs:    []payload.AttrSlot{{Name: "lowerPadLikeWithInsertSlice", Kind: payload.Boolean, Default: payload.Bool(true)}},
			Results: []payload.Slot{
				{Name: "pad_op", Type: handleTo(tensor.PadName)}, {Name: "expand_shape_op", Type: handleTo("tensor.expand_shape")},
				{Name: "transpose_op", Type: handleTo(linalg.TransposeName)},
			},
			Impls: []any{&replaces, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: lowerPack}},
		},
		{
			Name: "transform.structured.lower_unpack", Format: functionalFormat,
			Doc:      "Replaces each linalg.unpack by a transpose, a reshape, a slice and a copy; or, if it reads one tile, by a slice.",
			Operands: []payload.Slot{{Name: "target", Type: handleToRelayout("unpack")}},
			Attrs:    []payload.AttrSlot{{Name: "lowerUnpadLikeWithExtractSlice", Kind: payload.Boolean, Default: payload.Bool(true)}},
			Results: []payload.Slot{
				{Name: "empty_op", Type: handleTo("tensor.empty")}, {Name: "transpose_op", Type: handleTo(linalg.TransposeName)},
				{Name: "collapse_shape_op", Type: handleTo("tensor.collapse_shape")},
				{Name: "extract_slice_op", Type: handleTo("tensor.extract_slice")},
			},
			Impls: []any{&replaces, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: lowerUnpack}},
		},
		{
			Name: "transform.tinytile.pack_operand",
			Doc: "Copies all the tiles that one input of a structured op goes through, inside an enclosing loop or function, " +
				"to one contiguous buffer made there. The buffer has a dimension for each inner loop that the tile depends on, " +
				"then the tile's own, in the order inner_perm; by default those of reductions come first. " +
				"Partial tiles of parallel loops are padded with zeros where that cannot change the result, unless no_padding is set. " +
				"It returns the op, the op that copies one tile, and the loops around that, outermost first. " +
				"Silenceable if the input depends on what the loops compute, or a size has no bound.",
			Operands: []payload.Slot{
				{Name: "target", Type: transform.OpHandle}, {Name: "loop", Type: transform.OpHandle}, sizesSlot("operand"),
			},
			Attrs: []payload.AttrSlot{listAttr("static_operand"), listAttr("inner_perm"), {Name: "no_padding", Kind: payload.Unit}},
			Results: []payload.Slot{
				{Name: "packed_op", Type: transform.OpHandle}, {Name: "copy", Type: transform.OpHandle},
				{Name: "loops", Type: transform.OpHandle},
			},
			Format: "$target `` custom<DynamicIndexList>($operand, " +
				"$static_operand) `at` $loop (`inner_perm` `=` $inner_perm^)? attr-dict `:` functional-type(operands, results)",
			Verify: func(op *payload.Op) error { return verifyPermutations(op, "inner_perm") },
			Impls:  []any{&hoists, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: packOperand}},
		},
	}
}

func applyPack(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	if len(targets) == 0 {
		return nil, nil
	}
	if len(targets) > 1 {
		return nil, transform.Silenceable(nil, "pack takes a handle to one op, but is given %d", len(targets))
	}
	target, err := structuredTarget(targets[0])
	if err != nil {
		return nil, err
	}
	sizes, err := sizeList(s, op, "static_packed_sizes", "packed_sizes", "")
	if err != nil {
		return nil, err
	}
	if len(sizes) != target.NumLoops() {
		return nil, transform.Silenceable(target.Op, "there are %d packed sizes, but %s has %d loops", len(sizes), target.Name(),
			target.NumLoops())
	}
	packed, err := pack.Pack(s.Rewriter(), target, sizes, legality.JudgedBy(s))
	return bind(packed.Op), fatal(target.Op, err)
}

func verifyPackGreedily(op *payload.Op) error {
	sizes := op.Ints("static_matmul_packed_sizes")
	multiples := op.Ints("matmul_padded_sizes_next_multiple_of")
	order := op.Ints("matmul_inner_dims_order")
	if len(sizes) != matmulLoops || len(order) != matmulLoops || len(multiples) != matmulLoops && len(multiples) != 0 {
		return op.Errorf("each of its lists needs 3 entries, for m, n and k")
	}
	for i, multiple := range multiples {
		if multiple < 0 || multiple != 0 && sizes[i] != 0 {
			return op.Errorf("entry %d has a packed size and the multiple %d; a multiple must be positive, with a packed size of 0", i,
				multiple)
		}
	}
	return verifyPermutations(op, "matmul_inner_dims_order")
}

func packGreedily(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	if !linalg.IsStructured(target) {
		return bind(nil), nil
	}
	sizes, err := sizeList(s, op, "static_matmul_packed_sizes", "matmul_packed_sizes", "")
	if err != nil {
		return nil, err
	}
	o := pack.MatmulPacking{Sizes: sizes, Multiples: op.Ints("matmul_padded_sizes_next_multiple_of"),
		Order: op.Ints("matmul_inner_dims_order")}
	return onStructured(target, func(matmul linalg.Structured) (linalg.Structured, error) {
		return pack.PackMatmul(s.Rewriter(), matmul, o, legality.JudgedBy(s))
	})
}

func packTranspose(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	computes := s.Ops(op.Operand(1))
	if len(targets) == 0 {
		return nil, nil
	}
	if len(targets) != 1 || len(computes) != 1 {
		return nil, transform.Silenceable(nil, "pack_transpose takes one pack or unpack and one structured op, but is given %d and %d",
			len(targets), len(computes))
	}
	target := targets[0]
	packOp := targets[0]
	if !target.Is(linalg.PackName, linalg.UnpackName) {
		return nil, transform.Silenceable(target, "pack_transpose needs a linalg.pack or linalg.unpack, not %s", target.Name())
	}
	if init := trait.TiedInit(target.Operand(0)); target.Is(linalg.UnpackName) && init != nil {
		packOp = init.Value().Op()
	}
	if !packOp.Is(linalg.PackName) || !slices.Contains(computes[0].Operands(), packOp.Result(0)) {
		return nil, transform.Silenceable(target, "this %s does not belong to a packed operand of the %s", target.Name(),
			computes[0].Name())
	}
	made, err := pack.TransposePacking(s.Rewriter(), linalg.Relayout{Op: packOp}, op.Ints("outer_perm"), op.Ints("inner_perm"))
	return bind(made.Op, made.Pack, made.Unpack), declined(target, err)
}

func packOperand(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	structured, err := structuredTarget(target)
	if err != nil {
		return nil, err
	}
	operand, err := constantList(s, op, "static_operand", "operand", "")
	if err != nil {
		return nil, err
	}
	if len(operand) != 1 {
		return nil, transform.Silenceable(target, "it packs one operand at a time, but %v are listed", operand)
	}
	places := s.Ops(op.Operand(1))
	at := target.Parent()
	for at != nil && !slices.Contains(places, at) {
		at = at.Parent()
	}
	if at == nil {
		return nil, transform.Silenceable(target, "none of the %d ops to pack at encloses the %s", len(places), target.Name())
	}
	made, err := pack.PackOperand(s.Rewriter(), structured, pack.OperandPacking{
		Operand: int(operand[0]), At: at, Order: op.Ints("inner_perm"), NoPadding: op.Flag("no_padding"),
	}, legality.JudgedBy(s))
	return append(bind(made.Op.Op, made.Copy), handles.Ops(made.Loops...)), declined(target, err)
}

func lowerPack(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	made, err := pack.LowerPack(s.Rewriter(), linalg.Relayout{Op: target}, op.Flag("lowerPadLikeWithInsertSlice"))
	return bind(made.Pad, made.Expand, made.Transpose), declined(target, err)
}

func lowerUnpack(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	made := pack.LowerUnpack(s.Rewriter(), linalg.Relayout{Op: target}, op.Flag("lowerUnpadLikeWithExtractSlice"))
	return bind(made.Empty, made.Transpose, made.Collapse, made.Slice), nil
}
