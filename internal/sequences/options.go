package sequences

import (
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// A Typo is an attribute of no meaning whose name is near that of an option.
type Typo struct{ Written, Meant string }

// MisspeltOptions finds the typos of a step. Any op may carry attributes of no meaning, so nothing else would notice them.
func MisspeltOptions(step *payload.Op) (typos []Typo) {
	for _, attr := range step.ExtraAttrs() {
		if strings.Contains(attr.Name, ".") {
			continue
		}
		if nearest := spell.Nearest(attr.Name, Options(step)); nearest != "" {
			typos = append(typos, Typo{attr.Name, nearest})
		}
	}
	return typos
}

// Options names the attributes that a step declares.
func Options(step *payload.Op) []string {
	return lists.Map(step.Def().Attrs, func(slot payload.AttrSlot) string { return slot.Name })
}
