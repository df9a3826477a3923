package grammar

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/payload"
)

// alias is a name such as #map1 that is defined at the top of the output or, if deferred, at the end.
type alias struct {
	attr     payload.Attr
	name     string
	depth    int // One more than that of the deepest alias inside it.
	deferred bool
}

// aliasTable names attributes in the order in which they are first printed. That is final for
// maps and sets; anything else has to be sorted after a survey, which is a print that is discarded.
type aliasTable struct {
	enabled, surveying, settled bool
	needsSurvey                 bool
	byAttr                      map[payload.Attr]*alias
	list                        []*alias
	counts                      map[string]int
	// innerDepth is that of the deepest alias met within the one being visited.
	innerDepth int
	deferring  bool
	// frozen looks aliases up without adding any.
	frozen bool

	distinct  map[payload.DistinctAttr]int64
	resources []*payload.Resource
	isListed  map[*payload.Resource]bool
}

func aliasPrefix(attr payload.Attr) string {
	const longestPlainTuple = 16
	switch attr := attr.(type) {
	case *payload.Type:
		if attr.IsTuple() && len(attr.Inputs()) > longestPlainTuple {
			return "!tuple"
		}
	case *payload.AffineMap:
		return "#map"
	case *payload.IntegerSet:
		return "#set"
	case payload.LocationAttr:
		return "#loc"
	case payload.DistinctAttr:
		if attr.Of != (payload.UnitAttr{}) {
			return "#distinct"
		}
	}
	return ""
}

// spelling is the Speller's Alias hook.
func (p *Printer) spelling(attr payload.Attr) string {
	t := &p.aliases
	if prefix := aliasPrefix(attr); prefix != "" && t.enabled {
		if a := p.aliasOf(attr, prefix); a != nil {
			return a.name
		}
	}
	switch attr := attr.(type) {
	case payload.DistinctAttr:
		return string(p.speller.AppendFull(nil, t.renumbered(attr)))
	case payload.ResourceAttr:
		t.noteResource(attr.Resource)
	}
	return ""
}

func (t *aliasTable) renumbered(attr payload.DistinctAttr) payload.DistinctAttr {
	if _, ok := t.distinct[attr]; !ok {
		t.distinct[attr] = int64(len(t.distinct))
	}
	attr.ID = t.distinct[attr]
	return attr
}

func (t *aliasTable) noteResource(resource *payload.Resource) {
	if !t.isListed[resource] && resource.Alignment != 0 {
		t.isListed[resource] = true
		t.resources = append(t.resources, resource)
	}
}

func (p *Printer) aliasOf(attr payload.Attr, prefix string) *alias {
	t := &p.aliases
	a := t.byAttr[attr]
	if t.settled || t.frozen {
		t.needsSurvey = t.needsSurvey || a == nil && !t.surveying
		return a
	}
	isNew := a == nil
	if isNew {
		a = &alias{attr: attr, name: t.nextName(prefix), deferred: t.deferring}
		t.byAttr[attr] = a
		t.list = append(t.list, a)
		t.needsSurvey = t.needsSurvey || prefix != "#map" && prefix != "#set"
	}
	if t.surveying && (isNew || a.deferred && !t.deferring) {
		outer := t.innerDepth
		t.innerDepth = 0
		a.deferred = t.deferring
		p.speller.AppendFull(nil, attr)
		a.depth = t.innerDepth + 1
		t.innerDepth = outer
	}
	t.innerDepth = max(t.innerDepth, a.depth)
	return a
}

func (t *aliasTable) nextName(prefix string) string {
	t.counts[prefix]++
	if t.counts[prefix] == 1 {
		return prefix
	}
	return prefix + strconv.Itoa(t.counts[prefix]-1)
}

// settle sorts the aliases so that each is defined before it is used, and numbers them in that order.
func (t *aliasTable) settle() {
	slices.SortStableFunc(t.list, func(a, b *alias) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(aliasPrefix(a.attr), aliasPrefix(b.attr)))
	})
	clear(t.counts)
	for _, a := range t.list {
		a.name = t.nextName(aliasPrefix(a.attr))
	}
	t.surveying = false
	t.settled = true
}

func (p *Printer) appendAliases(out []byte, deferred bool) []byte {
	for _, a := range p.aliases.list {
		if a.deferred != deferred {
			continue
		}
		attr := a.attr
		if distinct, ok := attr.(payload.DistinctAttr); ok {
			attr = p.aliases.renumbered(distinct)
		}
		out = append(p.speller.AppendFull(append(append(out, a.name...), " = "...), attr), '\n')
	}
	return out
}

func (t *aliasTable) appendResources(out []byte) []byte {
	if len(t.resources) == 0 {
		return out
	}
	out = append(out, "\n{-#\n  dialect_resources: {\n    builtin: {"...)
	for i, resource := range t.resources {
		if i > 0 {
			out = append(out, ',')
		}
		out = payload.AppendName(append(out, "\n      "...), resource.Name)
		out = fmt.Appendf(out, `: "0x%X%X"`, binary.LittleEndian.AppendUint32(nil, resource.Alignment), resource.Data)
	}
	return append(out, "\n    }\n  }\n#-}\n"...)
}
