package lint

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// sort is what is known of the kind of some of a handle's ops.
type sort struct {
	// kind is nil if nothing is.
	kind *transform.Kind
	// cause is where the ops got that kind.
	cause payload.Loc
	// argument, if set, is the sequence's argument whose kind they share.
	argument *payload.Value
}

// mostSorts bounds the sorts that are kept for a merged handle.
const mostSorts = 8

// kinds compares sets of kinds of op.
type kinds struct {
	context *payload.Context
	members map[*transform.Kind][]*payload.OpDef
	typed   map[*payload.Type]*transform.Kind
}

// defs lists the ops of a kind. It is nil if one of them is not defined here, so that nothing is known of it.
func (k *kinds) defs(kind *transform.Kind) []*payload.OpDef {
	if kind == nil {
		return nil
	}
	found, known := k.members[kind]
	if known {
		return found
	}
	for _, name := range kind.Ops {
		found = append(found, k.context.Def(name))
	}
	if slices.Contains(found, nil) {
		return nil
	}
	if kind.Match != nil {
		for _, name := range k.context.OpNames() {
			if def := k.context.Def(name); kind.Match(def) {
				found = append(found, def)
			}
		}
	}
	k.members[kind] = found
	return found
}

func belongs(def *payload.OpDef, kind *transform.Kind) bool {
	return slices.Contains(kind.Ops, def.Name) || kind.Match != nil && kind.Match(def)
}

// excludes reports whether no op of the kind that a handle has can be of the kind that is wanted.
func (k *kinds) excludes(has, wanted *transform.Kind) bool {
	defs := k.defs(has)
	if defs == nil || wanted.Match == nil && k.defs(wanted) == nil {
		return false
	}
	return !slices.ContainsFunc(defs, func(def *payload.OpDef) bool { return belongs(def, wanted) })
}

// all reports whether every op of a kind is known, and passes a test.
func (k *kinds) all(kind *transform.Kind, test func(*payload.OpDef) bool) bool {
	defs := k.defs(kind)
	return defs != nil && !slices.ContainsFunc(defs, func(def *payload.OpDef) bool { return !test(def) })
}

// ofType is the kind that a type such as !transform.op<"scf.for"> names, or nil.
func (k *kinds) ofType(t *payload.Type) *transform.Kind {
	name, body := t.Dialect()
	if name != "transform.op" {
		return nil
	}
	if k.typed[t] == nil {
		k.typed[t] = &transform.Kind{Ops: []string{strings.Trim(body, `" `)}}
	}
	return k.typed[t]
}

func describeKind(kind *transform.Kind) string {
	if kind.Name != "" {
		return kind.Name
	}
	return strings.Join(kind.Ops, " or ")
}
