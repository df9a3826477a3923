package bufferize

import (
	"maps"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

func HasModel(def *payload.OpDef) bool { return modelOf(models(), def) != nil }

func ModelledNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(models())), func(name string) bool { return name == structuredOps })
}
