package fusion

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

const configAttr = "lowering_config"

// The levels of a lowering_config, which are also its keys.
const (
	ParallelLevel  = "parallel"
	ReductionLevel = "reduction"
)

// ByConfig tiles each op in root whose lowering_config has sizes for a level, fuses into the new
// loops, and takes the level out of the config. An op with sizes of its own is never fused.
func ByConfig(rw *payload.Rewriter, root *payload.Op, level string, judge legality.Judge) error {
	var configured []*payload.Op
	var err error
	root.Walk(func(op *payload.Op) {
		if op.HasAttr(configAttr) && err == nil {
			err = checkConfig(op)
			if hasLevel(op, level) {
				configured = append(configured, op)
			}
		}
	})
	for _, op := range slices.Backward(configured) {
		if err != nil {
			break
		}
		loc := op.Loc()
		if !op.IsErased() {
			err = tileByConfig(rw, op, level, judge)
			if err != nil {
				err = payload.AsDiagnostic(err, loc)
			}
		}
	}
	return err
}

func configOf(op *payload.Op) *payload.DictAttr {
	config, _ := op.Attr(configAttr).(*payload.DictAttr)
	return config
}

func hasLevel(op *payload.Op, level string) bool {
	return slices.ContainsFunc(payload.IntsOf(configOf(op).Get(level)), func(size int64) bool { return size != 0 })
}

func checkConfig(op *payload.Op) error {
	if configOf(op) == nil {
		return op.Errorf("its lowering_config is %v, and must be a dictionary such as {parallel = [8, 8], reduction = [0, 0, 4]}",
			op.Attr(configAttr))
	}
	for _, entry := range configOf(op).Entries() {
		switch entry.Name {
		case ParallelLevel, ReductionLevel:
			if payload.IntsOf(entry.Value) == nil {
				return op.Errorf("'%s' in its lowering_config is %v, and must be a list of tile sizes", entry.Name, entry.Value)
			}
		case "mapping":
			if !scf.Mapping.Allows(entry.Value) {
				return op.Errorf("'mapping' in its lowering_config is %v, and must be %s", entry.Value, scf.Mapping.Name)
			}
		default:
			fault := op.Errorf("its lowering_config has the key '%s'; the keys are parallel, reduction and mapping", entry.Name)
			if nearest := spell.Nearest(entry.Name, []string{ParallelLevel, ReductionLevel, "mapping"}); nearest != "" {
				return fault.Helpf("did you mean '%s'?", nearest)
			}
			return fault
		}
	}
	return nil
}

func tileByConfig(rw *payload.Rewriter, op *payload.Op, level string, judge legality.Judge) error {
	config := configOf(op)
	g := Greedy{
		Options:    tiling.Options{Sizes: shaped.Statics(payload.IntsOf(config.Get(level))), Judge: judge},
		InputsOnly: level == ReductionLevel,
		Allow:      func(other *payload.Op) bool { return !hasLevel(other, level) },
	}
	spent := []payload.NamedAttr{{Name: level}}
	if level == ParallelLevel {
		g.Form = tiling.Forall
		g.Mapping = config.Get("mapping")
		spent = append(spent, payload.NamedAttr{Name: "mapping"})
	}
	done, err := g.Run(rw, op)
	if err != nil {
		return err
	}
	var rest payload.Attr
	config = payload.Dict(slices.Concat(config.Entries(), spent)...)
	if len(config.Entries()) > 0 {
		rest = config
	}
	rw.SetAttr(done.Op, configAttr, rest)
	return nil
}
