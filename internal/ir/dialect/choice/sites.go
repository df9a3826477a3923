package choice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// A step that runs sequences may name its call site. It then gets its own copy of each sequence that leads to a choice,
// and the choices in those copies carry the site's name. All that follows (--set, the space, the tuned schedule) just sees
// more choices. Steps that name the same site share its copies, and sites within sites join their names with dots.
//
// 	include @gemm {tinytile.site = "first"}  =>  include @gemm.first,  in which  knob<"mc"> {tinytile.site = "first"}

// SiteAttr names a call site and, on a choice, the site that it belongs to.
const SiteAttr = "tinytile.site"

// Nested sites multiply the copies.
const mostSiteCopies = 10_000

// FullName is the name of a choice's op, after that of its site.
func FullName(op *payload.Op) string { return joined(op.Text(SiteAttr), op.Text("name")) }

func joined(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

type siteCopy struct {
	sequence *payload.Op
	site     string
}

type separator struct {
	rw      *payload.Rewriter
	symbols payload.Symbols
	// pristine has each sequence as it was before any of its steps was pointed at a copy.
	pristine map[*payload.Op]*payload.Op
	chooses  map[*payload.Op]bool
	names    map[siteCopy]string
	taken    map[string]bool
	pending  []siteCopy
}

// SeparateSites gives each named call site that an entry reaches its own choices. The schedule must be linked.
func SeparateSites(rw *payload.Rewriter, entry *payload.Op) error {
	hasSites := false
	entry.Parent().Walk(func(op *payload.Op) { hasSites = hasSites || op.HasAttr(SiteAttr) })
	if !hasSites {
		return nil
	}
	s := separator{
		rw: rw, pristine: map[*payload.Op]*payload.Op{}, chooses: map[*payload.Op]bool{},
		names: map[siteCopy]string{}, taken: map[string]bool{},
	}
	for sequence := range entry.Parent().Body().Ops() {
		s.taken[sequence.SymbolName()] = true
	}
	for _, sequence := range Reachable(entry) {
		s.pristine[sequence] = rw.At(payload.Point{}).Clone(sequence, nil)
		s.chooses[sequence] = len(All(sequence)) > 0
		s.pending = append(s.pending, siteCopy{sequence, ""})
	}
	var err error
	for i := 0; i < len(s.pending) && err == nil; i++ {
		s.pending[i].sequence.Walk(func(op *payload.Op) {
			if err == nil {
				err = s.separate(op, s.pending[i].site)
			}
		})
	}
	return err
}

// separate adapts one op of a sequence that belongs to a site, or to none.
func (s *separator) separate(op *payload.Op, outer string) error {
	if op.HasAttr(SiteAttr) {
		name, _ := op.Attr(SiteAttr).(payload.StringAttr)
		if name == "" || strings.ContainsAny(string(name), "=# ") {
			return op.Errorf("%s must be a name without spaces, = or #, such as \"first\"", SiteAttr)
		}
		if !op.Is(KnobName, AlternativesName) && op.Def().VerifySymbols == nil {
			return op.Errorf("%s belongs on a step that runs a named sequence, such as transform.include", SiteAttr)
		}
	}
	site := joined(outer, op.Text(SiteAttr))
	if site == "" {
		return nil
	}
	if op.Is(KnobName, AlternativesName) {
		s.rw.SetAttr(op, SiteAttr, payload.StringAttr(site))
		return nil
	}
	if len(s.names) > mostSiteCopies {
		return op.Errorf("the call sites need more than %d copies of sequences; does one lead back to itself?", mostSiteCopies)
	}
	s.rw.SetAttr(op, SiteAttr, nil)
	for _, attr := range op.Attrs() {
		if now := s.retargeted(op, attr.Value, site); now != attr.Value {
			s.rw.SetAttr(op, attr.Name, now)
		}
	}
	return nil
}

func (s *separator) retargeted(op *payload.Op, attr payload.Attr, site string) payload.Attr {
	callees := Callees(op, attr, &s.symbols)
	if len(callees) == 0 {
		return attr
	}
	if array, isArray := attr.(*payload.ArrayAttr); isArray {
		elems := slices.Clone(array.Elems())
		for i, elem := range elems {
			elems[i] = s.retargeted(op, elem, site)
		}
		return payload.Array(elems...)
	}
	if !s.chooses[callees[0]] {
		return attr
	}
	return payload.SymbolRefAttr{Name: s.copyFor(callees[0], site)}
}

func (s *separator) copyFor(sequence *payload.Op, site string) string {
	key := siteCopy{sequence, site}
	if name, known := s.names[key]; known {
		return name
	}
	name := joined(sequence.SymbolName(), site)
	for n := 2; s.taken[name]; n++ {
		name = fmt.Sprint(joined(sequence.SymbolName(), site), "_", n)
	}
	copied := s.rw.At(payload.AtEnd(sequence.Block())).Clone(s.pristine[sequence], nil)
	s.rw.SetAttr(copied, "sym_name", payload.StringAttr(name))
	s.taken[name] = true
	s.names[key] = name
	s.pending = append(s.pending, siteCopy{copied, site})
	return name
}
