// Package lowertosa rewrites TOSA ops as linalg, tensor and arith ops.
package lowertosa

import (
	"errors"
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
)

// Stage is a set of the groups of ops that are lowered together.
type Stage uint8

// The groups. Those up to Arith are each a pass.
const (
	Decompositions Stage = 1 << iota
	NamedLinalg
	Linalg
	Tensor
	Arith
	Scaling
	// Everything leaves no TOSA op.
	Everything = Decompositions | NamedLinalg | Linalg | Tensor | Arith | Scaling
)

// Options chooses what to lower, and how.
type Options struct {
	Stages Stage
	// FiltersLast transposes the weights of a 2-D convolution from FHWC to HWCF.
	FiltersLast bool
}

// rule builds what replaces an op. The result may have another static shape than the op's.
type rule func(l *lowering) (*payload.Value, error)

func ruleFor(name string) (Stage, rule) {
	switch name {
	case "tosa.transpose_conv2d":
		return Decompositions, transposedConvolution
	case "tosa.matmul":
		return NamedLinalg, matmul
	case "tosa.conv2d", "tosa.conv3d":
		return NamedLinalg, convolution
	case "tosa.depthwise_conv2d":
		return NamedLinalg, depthwiseConvolution
	case "tosa.max_pool2d":
		return NamedLinalg, maxPool
	case "tosa.avg_pool2d":
		return NamedLinalg, averagePool
	case "tosa.transpose":
		return NamedLinalg, transpose
	case "tosa.reduce_all", "tosa.reduce_any", "tosa.reduce_max", "tosa.reduce_min", "tosa.reduce_product", "tosa.reduce_sum":
		return Linalg, reduce
	case "tosa.argmax":
		return Linalg, argmax
	case "tosa.identity":
		return Linalg, func(l *lowering) (*payload.Value, error) { return l.in[0], nil }
	case "tosa.reverse":
		return Linalg, reverse
	case "tosa.tile":
		return Linalg, tile
	case "tosa.gather":
		return Linalg, gather
	case "tosa.table":
		return Linalg, table
	case "tosa.resize":
		return Linalg, resize
	case "tosa.rescale":
		return Linalg, rescale
	case "tosa.concat":
		return Tensor, concat
	case "tosa.pad":
		return Tensor, pad
	case "tosa.reshape":
		return Tensor, reshape
	case "tosa.slice":
		return Tensor, slice
	case tosa.ConstName:
		return Arith, constant
	case tosa.ApplyScaleName:
		return Scaling, applyScale
	}
	if scalarRules()[name] != nil {
		return Linalg, elementwise
	}
	return 0, nil
}

// Run lowers the ops in root that belong to the chosen stages. The stage Linalg must leave only ops of later stages.
func Run(rw *payload.Rewriter, root *payload.Op, options Options) error {
	var ops []*payload.Op
	var refusal error
	root.Walk(func(op *payload.Op) {
		if op.Dialect() != "tosa" {
			return
		}
		stage, _ := ruleFor(op.Name())
		switch {
		case stage&options.Stages != 0, options.Stages&Decompositions != 0 && isPointwiseDepthwise(op):
			ops = append(ops, op)
		case options.Stages&Linalg == 0 || stage > Linalg || op.Is(tosa.ConstShapeName) || refusal != nil:
		case op.Fold() != nil:
			ops = append(ops, op)
		case stage == 0:
			refusal = op.Errorf("this op has no built-in lowering")
		case stage == NamedLinalg:
			refusal = op.Errorf("tosa-to-linalg does not lower this op").
				Helpf("run tosa-to-linalg-named first, or include @lower_to_linalg")
		default:
			refusal = op.Errorf("tosa-to-linalg does not lower this op").Helpf("run tosa-optional-decompositions and " +
				"tosa-to-linalg-named first, or include @lower_to_linalg")
		}
	})
	if refusal != nil {
		return refusal
	}
	// Folds go first, while each op's producers are still TOSA.
	for _, op := range ops {
		operands := op.Operands()
		if greedy.Fold(rw, op) {
			eraseDeadConstants(rw, operands)
		}
	}
	if err := convertAll(rw, ops, options); err != nil {
		return err
	}
	foldOthers(rw, root, options.Stages)
	return nil
}

// foldOthers folds the ops of the dialects that a stage neither lowers nor produces, as upstream's conversions do in passing.
func foldOthers(rw *payload.Rewriter, root *payload.Op, stages Stage) {
	if stages&^(Tensor|Arith|Scaling) != 0 {
		return
	}
	var foldable []*payload.Op // As they stand: one fold does not lead to another.
	root.Walk(func(op *payload.Op) {
		dialect := op.Dialect()
		if op != root && dialect != "tosa" && dialect != "arith" && (dialect != "tensor" || stages != Tensor) && op.Fold() != nil {
			foldable = append(foldable, op)
		}
	})
	for _, op := range foldable {
		greedy.Fold(rw, op)
	}
}

// Lowering rewrites the ops of one name all the way, for the tools that need no TOSA left.
func Lowering(name string) *payload.Lowering {
	return &payload.Lowering{Pattern: &payload.Pattern{Name: "lower-tosa", Root: name, Rewrite: lowerFully}}
}

func lowerFully(rw *payload.Rewriter, op *payload.Op) error {
	switch {
	case op.Is(SignCast):
		return lowerSignCast(rw, op)
	case !op.Is(tosa.ConstShapeName):
		return convert(rw, op, Options{Stages: Everything})
	case op.IsUsed():
		return payload.NoMatch("the shape is still used")
	default:
		rw.Erase(op)
	}
	return nil
}

func convertAll(rw *payload.Rewriter, ops []*payload.Op, options Options) error {
	for _, op := range ops {
		if op.IsErased() {
			continue
		}
		if err := convert(rw, op, options); err != nil {
			return err
		}
	}
	return nil
}

// convert folds or lowers an op, and then the ops that this makes.
func convert(rw *payload.Rewriter, op *payload.Op, options Options) error {
	var made []*payload.Op
	stop := rw.Listen(&payload.Listener{Inserted: func(op *payload.Op) {
		if stage, _ := ruleFor(op.Name()); stage&options.Stages != 0 {
			made = append(made, op)
		}
	}})
	operands := op.Operands()
	for i, v := range operands {
		if v.DefinedBy("tensor.cast") != nil && !v.Type().IsRanked() {
			rw.SetOperand(op, i, v.Op().Operand(0))
		}
	}
	var err error
	greedy.Fold(rw, op)
	if !op.IsErased() {
		err = lower(rw, op, options)
	}
	stop()
	if err != nil {
		return err
	}
	eraseDeadConstants(rw, operands)
	return convertAll(rw, made, options)
}

// eraseDeadConstants also erases casts of signedness.
func eraseDeadConstants(rw *payload.Rewriter, operands []*payload.Value) {
	for _, v := range operands {
		if source := v.Op(); source != nil && !source.IsErased() && source.IsDead() &&
			(source.Has(payload.ConstantLike) || source.Is(SignCast)) {
			rw.Erase(source)
		}
	}
}

// lowering is the work on one op. Its operands and result are seen with signless integers, which arith needs.
type lowering struct {
	scalars
	op      *payload.Op
	in      []*payload.Value
	result  *payload.Type
	options Options
}

func lower(rw *payload.Rewriter, op *payload.Op, options Options) error {
	_, build := ruleFor(op.Name())
	if options.Stages == Decompositions && isPointwiseDepthwise(op) {
		build = pointwiseDepthwise
	}
	declared := op.Result(0).Type()
	l := &lowering{scalars: scalars{}.inside(rw.At(payload.Before(op))), op: op, result: declared, options: options}
	l.Loc = op.Loc()
	if !declared.IsRanked() {
		l.result = tosa.RefinedType(op)
	}
	ranked := l.result
	var result *payload.Value
	err := rw.Try(func() (err error) {
		err = checkTypes(op)
		if err != nil {
			return err
		}
		l.result = signless(l.result)
		for _, v := range op.Operands() {
			l.in = append(l.in, l.withSign(v, signless(v.Type())))
		}
		result, err = build(l)
		if err == nil {
			result = tensor.Cast(l.Builder, l.withSign(tensor.Cast(l.Builder, result, l.result), ranked), declared)
		}
		return err
	})
	if err != nil {
		return op.Errorf("it cannot be lowered: %v", err)
	}
	rw.Replace(op, result)
	return nil
}

func checkTypes(op *payload.Op) error {
	if !tosa.HasRankedOperands(op) {
		return errors.New("the rank of an operand is not known")
	}
	for _, v := range append(op.Operands(), op.Result(0)) {
		switch t := v.Type(); {
		case t.IsShaped() && (!t.Elem().IsInt() && !t.Elem().IsFloat() || t.Elem().Width() > 64):
			return fmt.Errorf("%v is not an integer or float of at most 64 bits", t.Elem())
		case t.IsVector() || t.IsTensor() && op.Is(tosa.ApplyScaleName):
			return errors.New("it must work on scalars")
		case !t.IsShaped() && !t.IsInt() && v.Constant() == nil:
			return errors.New("its shapes must be constants")
		}
	}
	return nil
}

// ints returns a shape operand.
func (l *lowering) ints(operand int) []int64 {
	numbers, _ := tosa.Ints(l.in[operand])
	return numbers
}

func constant(l *lowering) (*payload.Value, error) {
	values := l.op.Attr("values")
	if payload.TypeOfAttr(values) == l.result {
		return l.Constant(values), nil
	}
	dense, ok := tosa.Elements(l.op.Result(0))
	if !ok {
		return nil, errors.New("the file does not hold its elements")
	}
	return l.Constant(payload.DenseFromBytes(l.result, dense.Bytes())), nil
}
