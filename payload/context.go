package payload

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Extension is a set of ops and passes, to be added to a context.
type Extension struct {
	Ops    []*OpDef
	Passes []*Pass
	// Dialects has, by the name of a dialect, what lists its ops. A context calls that when it is first
	// asked for one of them, so a dialect that is not used costs nothing. An op in any Ops wins over these.
	Dialects map[string]func() []*OpDef
}

// Context holds the known ops and passes, and receives warnings and remarks.
// Goroutines may share one.
type Context struct {
	*registry
	report func(*Diagnostic)
}

type registry struct {
	ops          map[string]*OpDef                   // Those of Extension.Ops.
	dialects     map[string]func() map[string]*OpDef // Every dialect, with its other ops.
	recent       [256]atomic.Pointer[OpDef]          // By recentSlot. Every op that is built is looked up.
	names        func() []string
	passes       []*Pass
	unregistered internTable[OpDef]
}

// NewContext returns a context that knows the extensions. Of two ops or passes with one name,
// the later wins. Until WithReporter is used, warnings and remarks are dropped.
func NewContext(extensions ...Extension) *Context {
	r := &registry{ops: map[string]*OpDef{}, dialects: map[string]func() map[string]*OpDef{}}
	listers := map[string][]func() []*OpDef{}
	for _, extension := range extensions {
		for _, def := range extension.Ops {
			r.ops[def.Name] = def
			r.dialects[dialectOf(def.Name)] = func() map[string]*OpDef { return nil }
		}
		for dialect, list := range extension.Dialects {
			listers[dialect] = append(listers[dialect], list)
		}
		r.passes = append(r.passes, extension.Passes...)
	}
	for dialect, lists := range listers {
		r.dialects[dialect] = sync.OnceValue(func() map[string]*OpDef { return indexOps(lists) })
	}
	r.names = sync.OnceValue(r.listNames)
	return &Context{registry: r}
}

func indexOps(lists []func() []*OpDef) map[string]*OpDef {
	var defs []*OpDef
	for _, list := range lists {
		defs = append(defs, list()...)
	}
	byName := make(map[string]*OpDef, len(defs))
	for _, def := range defs {
		byName[def.Name] = def
	}
	return byName
}

func dialectOf(name string) string {
	dialect, _, _ := strings.Cut(name, ".")
	return dialect
}

// WithReporter returns a context with the same ops and passes, whose diagnostics go to report.
func (c *Context) WithReporter(report func(*Diagnostic)) *Context {
	return &Context{c.registry, report}
}

// Report passes on a diagnostic that does not stop the work: a warning or a remark.
func (c *Context) Report(d *Diagnostic) {
	if c.report != nil {
		c.report(d)
	}
}

// Def returns the definition of an op, or nil.
func (c *Context) Def(name string) *OpDef {
	if name == "" {
		return nil
	}
	slot := c.recentSlot(name)
	if def := slot.Load(); def != nil && def.Name == name {
		return def
	}
	def := c.ops[name]
	if def == nil && c.HasDialect(dialectOf(name)) {
		def = c.dialects[dialectOf(name)]()[name]
	}
	if def != nil {
		slot.Store(def)
	}
	return def
}

// recentSlot reads only a few letters, which takes less time than hashing the name.
func (r *registry) recentSlot(name string) *atomic.Pointer[OpDef] {
	n := len(name)
	letters := uint64(name[0])<<24 | uint64(name[n*3/4])<<16 | uint64(name[n-1])<<8
	return &r.recent[mix(letters, uint64(n))%uint64(len(r.recent))]
}

// HasDialect reports whether any op of a dialect is defined.
func (c *Context) HasDialect(name string) bool { return c.dialects[name] != nil }

// OpNames lists the defined ops, sorted.
func (c *Context) OpNames() []string { return slices.Clone(c.names()) }

func (r *registry) listNames() []string {
	names := slices.Collect(maps.Keys(r.ops))
	for _, ops := range r.dialects {
		names = slices.AppendSeq(names, maps.Keys(ops()))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// UnregisteredDef returns the stand-in definition for an op that no dialect defines.
func (c *Context) UnregisteredDef(name string) *OpDef {
	return c.unregistered.get(mixValue(0, name), func(def *OpDef) bool { return def.Name == name }, func() *OpDef {
		return &OpDef{
			Name: name, Traits: Unregistered,
			Operands: []Slot{{Name: "operands", Arity: Variadic}}, Results: []Slot{{Name: "results", Arity: Variadic}},
		}
	})
}

// Pass returns a pass by name, or nil.
func (c *Context) Pass(name string) *Pass {
	for _, pass := range slices.Backward(c.passes) {
		if pass.Name == name {
			return pass
		}
	}
	return nil
}

// PassNames lists the passes, sorted.
func (c *Context) PassNames() []string {
	names := make([]string, len(c.passes))
	for i, pass := range c.passes {
		names[i] = pass.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}
