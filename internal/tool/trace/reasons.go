package trace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// Why a step did nothing: its handle was empty, it found nothing, or its matchers turned the candidates down.

// mostNamesShown bounds the list of what a scope holds.
const mostNamesShown = 8

// emptyTarget says that a step's first handle is empty, or is "".
func emptyTarget(op *payload.Op, table *handles.Table) string {
	if op.NumOperands() == 0 || !transform.OpOrValueHandle.Allows(op.Operand(0).Type()) || table.Get(op.Operand(0)).Len() > 0 {
		return ""
	}
	return handleName(op.Operand(0)) + " is empty"
}

// findings explains a step that has ended, if it ran matchers or found nothing.
func (n *node) findings(table *handles.Table) []string {
	if n.op.HasAttr("matcher") || n.op.HasAttr("matchers") {
		return n.verdicts()
	}
	if n.failure != nil || len(n.children) > 0 || declaresWrites(n.op) || n.op.NumResults() == 0 {
		return nil
	}
	for _, result := range n.op.Results() {
		if !transform.OpOrValueHandle.Allows(result.Type()) || table.Get(result).Len() > 0 {
			return nil
		}
	}
	reason := n.emptyTarget
	if reason == "" && n.op.Is("transform.structured.match") {
		reason = whyNoMatch(n.op, table.Get(n.op.Operand(0)).Ops()[0])
	}
	return []string{strings.TrimSuffix("finds nothing: "+reason, ": ")}
}

// whyNoMatch tells a match whose names are absent from one whose other filters are too strict.
func whyNoMatch(match, scope *payload.Op) string {
	counts := map[string]int{}
	scope.Walk(func(op *payload.Op) { counts[op.Name()]++ })
	named := 0
	var dialects, filters []string
	for _, attr := range match.Elems("ops") {
		name := string(attr.(payload.StringAttr))
		dialect, _, _ := strings.Cut(name, ".")
		named += counts[name]
		dialects = append(dialects, dialect)
	}
	if match.HasAttr("interface") {
		filters = append(filters, "the interface "+match.Text("interface"))
	}
	for _, filter := range [][2]string{
		{"op_attrs", "the attributes"}, {"filter_result_type", "the result type"}, {"filter_operand_types", "the operand types"},
	} {
		if match.HasAttr(filter[0]) {
			filters = append(filters, fmt.Sprint(filter[1], " ", match.Attr(filter[0])))
		}
	}
	if named > 0 {
		return printable(fmt.Sprintf("%s has %s of %v, but none with %s", title(scope), spell.Counted(named, "op"), match.Attr("ops"),
			strings.Join(filters, " and ")))
	}
	wanted := "with " + strings.Join(filters, " and ")
	if match.HasAttr("ops") {
		wanted = fmt.Sprint("of ", match.Attr("ops"))
	}
	return printable(fmt.Sprintf("%s has no op %s; it holds %s", title(scope), wanted, census(counts, dialects)))
}

// census lists ops by name, those of the wanted dialects first.
func census(counts map[string]int, dialects []string) string {
	names := slices.Sorted(maps.Keys(counts))
	remoteness := func(name string) int {
		dialect, _, _ := strings.Cut(name, ".")
		if slices.Contains(dialects, dialect) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(remoteness(a), remoteness(b)) })
	var parts []string
	for _, name := range names[:min(len(names), mostNamesShown)] {
		parts = append(parts, fmt.Sprint(counts[name], " ", name))
	}
	if len(names) > mostNamesShown {
		parts = append(parts, "and "+spell.Counted(len(names)-mostNamesShown, "other kind"))
	}
	return strings.Join(parts, ", ")
}

// verdicts says for each matcher how many ops it accepted, and which predicate turned each of the others down.
func (n *node) verdicts() (lines []string) {
	matchers, rounds := grouped(slices.DeleteFunc(slices.Clone(n.children), func(round *node) bool { return !round.isMatcher() }),
		func(round *node) *payload.Op { return round.op })
	for _, matcher := range matchers {
		declined := slices.DeleteFunc(slices.Clone(rounds[matcher]), func(round *node) bool { return round.outcome != rejected })
		tried := len(rounds[matcher])
		lines = append(lines, fmt.Sprintf("%s accepts %d of %s", title(matcher), tried-len(declined), spell.Counted(tried, "op")))
		predicates, stopped := grouped(declined, func(round *node) *payload.Op { return round.origin().op })
		for _, predicate := range predicates {
			lines = append(lines, fmt.Sprintf("  %s at %s turns down", title(predicate), place(predicate)))
			lines = append(lines, rejections(stopped[predicate])...)
		}
	}
	if len(n.children) == 0 && n.failure == nil {
		return []string{"finds nothing: " + cmp.Or(n.emptyTarget, "there is no op to try")}
	}
	return lines
}

// rejections has a line for each kind of candidate and reason.
func rejections(rounds []*node) (lines []string) {
	type kind struct{ name, reason string }
	kinds, alike := grouped(rounds, func(round *node) kind { return kind{round.target.Name(), round.failure.Message} })
	for _, k := range kinds {
		others := ""
		if count := len(alike[k]); count > 1 {
			others = fmt.Sprintf(" and %d more", count-1)
		}
		lines = append(lines, printable(fmt.Sprintf("    %s at %s%s: %s", k.name, place(alike[k][0].target), others, k.reason)))
	}
	return lines
}

// grouped sorts nodes by a key, and lists the keys in the order in which they first occur.
func grouped[K comparable](nodes []*node, keyOf func(*node) K) (keys []K, groups map[K][]*node) {
	groups = map[K][]*node{}
	for _, n := range nodes {
		key := keyOf(n)
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], n)
	}
	return keys, groups
}

// origin is the step in which a node's failure arose.
func (n *node) origin() *node {
	for _, child := range slices.Backward(n.children) {
		if child.failure != nil && child.failure.Error() == n.failure.Error() {
			return child.origin()
		}
	}
	return n
}
