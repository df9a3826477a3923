package gpu

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

var (
	axisKind    = &payload.AttrKind{Name: "an axis, such as #gpu<dim x>", Dialect: "gpu", Cases: []string{"dim x", "dim y", "dim z"}}
	upperBound  = payload.AttrSlot{Name: "upper_bound", Kind: payload.IndexInt, Optional: true}
	indexResult = []payload.Slot{{Name: "result", Type: payload.IndexOnly}}
)

// AxisOf returns 0, 1 or 2 for an op that asks about x, y or z.
func AxisOf(op *payload.Op) int { return slices.Index(axisKind.Cases, op.Text("dimension")) }

// ID makes an op that gives an id or a size along one axis.
func ID(b *payload.Builder, name string, axis int) *payload.Value {
	attrs := []payload.NamedAttr{{Name: "dimension", Value: axisKind.Case(axisKind.Cases[axis])}}
	return b.Create(name, payload.Spec{Attrs: attrs}).Result(0)
}

// IDs applies ID to each axis.
func IDs(b *payload.Builder, name string) []*payload.Value {
	ids := make([]*payload.Value, Axes)
	for axis := range ids {
		ids[axis] = ID(b, name, axis)
	}
	return ids
}

// PerThread is the trait of an op whose results may differ between the threads of a block, even where its operands do not.
type PerThread struct{}

const boundFormat = "(`upper_bound` $upper_bound^)? attr-dict"

var axisSyntax = grammar.Syntax{
	Directives: []grammar.Directive{keywordDirective},
	ResultName: func(result *payload.Value) string {
		return strings.TrimPrefix(result.Op().Name(), "gpu.") + "_" + Keyword(result.Op(), "dimension")
	},
}

func idOps() []*payload.OpDef {
	whole := func(name, doc, format string, traits ...any) *payload.OpDef {
		return &payload.OpDef{
			Name: name, Doc: doc, Attrs: []payload.AttrSlot{upperBound}, Results: indexResult,
			Format: format, Effects: payload.Pure, Impls: traits,
		}
	}
	alongAxis := func(name, doc string, traits ...any) *payload.OpDef {
		def := whole(name, doc, "custom<Keyword>($dimension) "+boundFormat, append(traits, &axisSyntax)...)
		def.Attrs = []payload.AttrSlot{{Name: "dimension", Kind: axisKind}, upperBound}
		return def
	}
	const typed = boundFormat + " `:` type($result)"
	return []*payload.OpDef{
		alongAxis(ThreadIDName, "Gives the thread's position in its block, along one axis.", &PerThread{}),
		alongAxis(BlockIDName, "Gives the block's position in the grid, along one axis."),
		alongAxis(GlobalIDName, "Gives the thread's position among all threads, along one axis.", &PerThread{}),
		alongAxis(BlockDimName, "Gives the number of threads in a block, along one axis."),
		alongAxis(GridDimName, "Gives the number of blocks in the grid, along one axis."),
		alongAxis("gpu.cluster_id", "Gives the cluster's position in the grid, along one axis."),
		alongAxis("gpu.cluster_dim", "Gives the number of clusters in the grid, along one axis."),
		alongAxis("gpu.cluster_block_id", "Gives the block's position in its cluster, along one axis."),
		alongAxis("gpu.cluster_dim_blocks", "Gives the number of blocks in a cluster, along one axis."),
		whole(LaneIDName, "Gives the thread's position in its subgroup.", boundFormat, &PerThread{}),
		whole(SubgroupIDName, "Gives the subgroup's position in its block.", typed, &PerThread{}),
		whole(SubgroupSizeName, "Gives the number of threads in a full subgroup.", typed),
		whole(NumSubgroupsName, "Gives the number of subgroups in a block.", typed),
	}
}
