package shaped

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// ExpandSyntax reads the expand_shape of MLIR 18, which had no output_shape.
var ExpandSyntax = grammar.Syntax{Older: []grammar.Spelling{{Format: CollapseFormat, Upgrade: addOutputShape}}}

func addOutputShape(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	t := op.Result(0).Type()
	if !ReassociationKind.Allows(op.Attr("reassociation")) {
		return op.Errorf("its groups must be %s", ReassociationKind.Name)
	}
	if err := VerifyReshape(op, t, source.Type()); err != nil {
		return err
	}
	groups := ReassociationOf(op)
	if !groups.DeterminesSizes(t.Shape()) || len(groups) == 0 && !t.IsStatic() {
		return op.Errorf("the sizes of %v do not follow from its source", t).
			Helpf("give them after the groups, as in output_shape [%%m, %%n]")
	}
	spec := groups.ExpandSpec(rw.Builder, source, t, nil)
	spec.Attrs = append(spec.Attrs, op.ExtraAttrs()...)
	rw.ReplaceWithNew(op, op.Name(), spec)
	return nil
}
