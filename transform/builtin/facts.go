package builtin

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// The kinds of op that steps take and give.
var (
	structuredKind = transform.Kind{Name: "a structured op", Match: linalg.DefinesStructured}
	tileableKind   = transform.Kind{Name: "an op that can be tiled", Match: tiling.SupportsKind}
	loopKind       = transform.Kind{Name: "a loop", Match: definesLoop}
	isolatedKind   = transform.Kind{Name: "a function or a module", Match: definesIsolated}
	countedKind    = transform.Kind{Ops: []string{scf.ForName, affine.ForName}}
	siblingKind    = transform.Kind{Ops: []string{scf.ForName, scf.ForallName}}
	forKind        = transform.Kind{Ops: []string{scf.ForName}}
	forallKind     = transform.Kind{Ops: []string{scf.ForallName}}
	parallelKind   = transform.Kind{Ops: []string{scf.ParallelName}}
	genericKind    = transform.Kind{Ops: []string{linalg.GenericName}}
	padKind        = transform.Kind{Ops: []string{tensor.PadName}}
	vectorizable   = transform.Kind{
		Name: "a structured op, a pad, a pack, an unpack or a slice insertion", Match: linalg.DefinesStructured,
		Ops: []string{tensor.PadName, linalg.PackName, linalg.UnpackName, tensor.InsertSliceName},
	}
)

func definesIsolated(def *payload.OpDef) bool { return def.Traits&payload.Isolated != 0 }

func definesLoop(def *payload.OpDef) bool {
	flow := payload.Impl[trait.RegionFlow](def)
	return flow != nil && (flow.Runs == trait.InSequence || flow.Runs == trait.InParallel)
}

// The facts of the steps that rewrite their targets.
var (
	takesLoop         = transform.Facts{Takes: &loopKind}
	takesCountedLoop  = transform.Facts{Takes: &countedKind}
	takesStructured   = transform.Facts{Takes: &structuredKind}
	takesTileable     = transform.Facts{Takes: &tileableKind}
	takesVectorizable = transform.Facts{Takes: &vectorizable}
	takesIf           = transform.Facts{Takes: &transform.Kind{Ops: []string{scf.IfName}}}

	hoists         = transform.Facts{Describe: describeHoisting}
	hoistsFromLoop = transform.Facts{Takes: &loopKind, Describe: describeHoisting}
	hoistsPad      = transform.Facts{Takes: &padKind, Describe: describeHoisting}

	renews         = transform.Facts{Describe: describeRenewal}
	renewsIsolated = transform.Facts{Takes: &isolatedKind, Describe: describeRenewal}
	renewsGeneric  = transform.Facts{Takes: &genericKind, Describe: describeRenewal}
	renewsCounted  = transform.Facts{Takes: &countedKind, Describe: describeRenewal}
	renewsFor      = transform.Facts{Takes: &forKind, Describe: describeRenewal}

	replaces           = transform.Facts{Describe: describeReplacement}
	replacesStructured = transform.Facts{Takes: &structuredKind, Describe: describeReplacement}
	replacesTileable   = transform.Facts{Takes: &tileableKind, Describe: describeReplacement}
	replacesSoftmax    = transform.Facts{Takes: &transform.Kind{Ops: []string{linalg.SoftmaxName}}, Describe: describeReplacement}

	rewritesStructured = transform.Facts{Takes: &structuredKind, Describe: func(f transform.Flow, op *payload.Op) {
		becomes(f, op, &structuredKind)
	}}
	generalizes = transform.Facts{Takes: &structuredKind, Describe: func(f transform.Flow, op *payload.Op) {
		becomes(f, op, &genericKind)
	}}
	lowersToLoops = transform.Facts{Takes: &structuredKind, Describe: func(f transform.Flow, op *payload.Op) {
		becomes(f, op, &forKind)
	}}
	parallelizesForall = transform.Facts{Takes: &forallKind, Describe: func(f transform.Flow, op *payload.Op) {
		becomes(f, op, &parallelKind)
	}}
	serializesParallel = transform.Facts{Takes: &parallelKind, Describe: func(f transform.Flow, op *payload.Op) {
		becomes(f, op, &forKind)
	}}
	serializesForall = transform.Facts{Takes: &forallKind, Describe: func(f transform.Flow, op *payload.Op) {
		describeNest(f, op.Operand(0), op.Results(), &forKind)
	}}
	peels = transform.Facts{Takes: &forKind, Describe: func(f transform.Flow, op *payload.Op) {
		becomes(f, op, &forKind)
		f.Is(op.Result(1), &forKind)
	}}
	fusesSiblings = transform.Facts{Takes: &siblingKind, Describe: func(f transform.Flow, op *payload.Op) {
		f.Takes(op.Operand(1), &siblingKind)
		describeRenewal(f, op)
	}}
	pads = transform.Facts{Takes: &structuredKind, Describe: func(f transform.Flow, op *payload.Op) {
		describeRenewal(f, op)
		f.Is(op.Result(1), &padKind)
	}}

	tiles = transform.Facts{Takes: &tileableKind, Describe: func(f transform.Flow, op *payload.Op) {
		describeTiling(f, op, op.Results()[1:], loopsMadeBy(op))
	}}
	tilesWithForall = transform.Facts{Takes: &tileableKind, Describe: func(f transform.Flow, op *payload.Op) {
		describeTiling(f, op, op.Results()[1:], &forallKind)
	}}
	tilesAndFuses = transform.Facts{Takes: &tileableKind, Describe: func(f transform.Flow, op *payload.Op) {
		loops := op.Results()[op.NumResults()-1:]
		describeTiling(f, op, loops, loopsMadeBy(op))
		f.Inside(op.Result(1), loops[0])
		f.Inside(op.Result(2), loops[0])
	}}
	tilesReduction = transform.Facts{Takes: &tileableKind, Describe: func(f transform.Flow, op *payload.Op) {
		describePartialReduction(f, op, &forKind)
	}}
	tilesReductionWithForall = transform.Facts{Takes: &tileableKind, Describe: func(f transform.Flow, op *payload.Op) {
		describePartialReduction(f, op, &forallKind)
	}}
	splits = transform.Facts{Takes: &tileableKind, Describe: describeRenewal}
	fuses  = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) {
		f.Like(op.Result(0), op.Operand(0))
		f.Inside(op.Result(0), op.Operand(1))
		f.Joins(op.Result(1), op.Operand(1))
	}}
	runsPass = transform.Facts{Takes: &isolatedKind, Describe: func(f transform.Flow, op *payload.Op) {
		checkPass(f, op)
		describeRenewal(f, op)
	}}
)

// describeHoisting serves a step whose results, if any, may stand anywhere in the function.
func describeHoisting(f transform.Flow, op *payload.Op) {
	f.Hoists()
	for _, result := range op.Results() {
		f.Near(result, op.Operand(0))
	}
}

// describeReplacement serves a step that makes all of its results where its target was.
func describeReplacement(f transform.Flow, op *payload.Op) {
	for _, result := range op.Results() {
		f.Beside(result, op.Operand(0))
	}
}

// describeRenewal serves a step whose first result is its target, or a successor of the same kind.
func describeRenewal(f transform.Flow, op *payload.Op) {
	describeReplacement(f, op)
	f.Like(op.Result(0), op.Operand(0))
}

func becomes(f transform.Flow, op *payload.Op, kind *transform.Kind) {
	describeReplacement(f, op)
	if op.NumResults() > 0 {
		f.Is(op.Result(0), kind)
	}
}

func loopsMadeBy(op *payload.Op) *transform.Kind {
	if op.HasAttr("use_forall") && op.Flag("use_forall") {
		return &forallKind
	}
	return &forKind
}

// describeNest places loops, outermost first, where the target was.
func describeNest(f transform.Flow, target *payload.Value, loops []*payload.Value, kind *transform.Kind) {
	for i, loop := range loops {
		f.Is(loop, kind)
		f.Beside(loop, target)
		if i > 0 {
			f.Inside(loop, loops[i-1])
		}
	}
}

func describeTiling(f transform.Flow, op *payload.Op, loops []*payload.Value, kind *transform.Kind) {
	describeNest(f, op.Operand(0), loops, kind)
	f.Like(op.Result(0), op.Operand(0))
	f.Beside(op.Result(0), op.Operand(0))
	if len(loops) > 0 {
		f.Inside(op.Result(0), loops[len(loops)-1])
	}
}

func describePartialReduction(f transform.Flow, op *payload.Op, kind *transform.Kind) {
	describeReplacement(f, op)
	loop := op.Result(op.NumResults() - 1)
	f.Is(loop, kind)
	if op.NumResults() == len(op.Def().Results) { // With more, the merging ops have a handle each.
		for _, made := range op.Results()[:op.NumResults()-1] {
			f.Is(made, &structuredKind)
		}
		f.Inside(op.Result(1), loop)
	}
}

// checkPass reports a pass or an option that does not exist. A pass of MLIR's own may be meant for --mlir-opt.
func checkPass(f transform.Flow, op *payload.Op) {
	name := op.Text("pass_name")
	pass := f.Context().Pass(name)
	if pass == nil {
		if _, err := pipeline.NewStage(f.Context(), name, ""); err != nil && !pipeline.IsUpstream(name) {
			f.Misnamed(name, payload.AsDiagnostic(err, op.Loc()))
		}
		return
	}
	for _, option := range passOptions(op) {
		isDeclared := slices.ContainsFunc(pass.Options, func(declared payload.PassOption) bool { return declared.Name == option.Name })
		isComputed := false
		setting := passSetting(option, func(int) []payload.Attr {
			isComputed = true
			return nil
		})
		if _, err := pipeline.NewStage(f.Context(), name, setting); err != nil && (!isComputed || !isDeclared) {
			f.Misnamed(option.Name, payload.AsDiagnostic(err, op.Loc()))
		}
	}
}

// The facts of the steps that only find ops.
var (
	joins = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) { f.Joins(op.Result(0), op.Operands()...) }}
	picks = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) {
		for _, result := range op.Results() {
			f.Picks(result, op.Operand(0))
		}
	}}
	replicates = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) {
		for i, result := range op.Results() {
			f.Joins(result, op.Operand(i+1))
		}
	}}
	selects = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) {
		f.Picks(op.Result(0), op.Operand(0))
		f.Is(op.Result(0), kindNamed(f, op.Attr("op_name")))
	}}
	testsName = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) {
		f.Is(op.Operand(0), kindNamed(f, op.Elems("op_names")...))
	}}
	findsNeighbours = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) { f.Near(op.Result(0), op.Operand(0)) }}
	findsResults    = transform.Facts{Describe: func(f transform.Flow, op *payload.Op) { f.Inside(op.Result(0), op.Operand(0)) }}
	findsParent     = transform.Facts{Describe: describeParent}
	findsMatches    = transform.Facts{Describe: describeMatch}
)

// kindNamed is the kind of the ops with these names. It reports those that match nothing.
func kindNamed(f transform.Flow, names ...payload.Attr) *transform.Kind {
	kind := &transform.Kind{}
	for _, attr := range names {
		name := string(attr.(payload.StringAttr))
		kind.Ops = append(kind.Ops, name)
		if problem, hint := unknownOpName(f.Context(), name); problem != "" {
			finding := payload.Warningf(payload.Loc{}, "%s", problem)
			finding.Help = strings.TrimPrefix(hint, "; ")
			f.Misnamed(name, finding)
		}
	}
	return kind
}

func describeParent(f transform.Flow, op *payload.Op) {
	parent := op.Result(0)
	if !op.Flag("allow_empty_results") {
		f.Inside(op.Operand(0), parent)
	}
	if op.Flag("isolated_from_above") {
		f.Is(parent, &isolatedKind)
	}
	if !op.HasAttr("op_name") {
		return
	}
	f.Is(parent, kindNamed(f, op.Attr("op_name")))
	if def := f.Context().Def(op.Text("op_name")); def != nil && !definesIsolated(def) {
		f.Near(parent, op.Operand(0))
	}
}

func describeMatch(f transform.Flow, op *payload.Op) {
	found := op.Result(0)
	f.Inside(found, op.Operand(0))
	byInterface := map[string]*transform.Kind{"LinalgOp": &structuredKind, "TilingInterface": &tileableKind, "LoopLikeInterface": &loopKind}
	switch {
	case op.HasAttr("ops"):
		f.Is(found, kindNamed(f, op.Elems("ops")...))
	case op.HasAttr("interface"):
		f.Is(found, byInterface[op.Text("interface")])
	default:
		return
	}
	isNarrowed := slices.ContainsFunc([]string{"op_attrs", "filter_result_type", "filter_operand_types"}, op.HasAttr)
	if !isNarrowed && op.HasAttr("ops") != op.HasAttr("interface") {
		f.Finds(found, op.Operand(0))
	}
}
