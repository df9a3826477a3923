package payload

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Extension is a set of ops and passes, to be added to a context.
type Extension struct {
	Ops    []*OpDef
	Passes []*Pass
}

// Context holds the known ops and passes, and receives warnings and remarks.
// Goroutines may share one.
type Context struct {
	*registry
	report func(*Diagnostic)
}

type registry struct {
	ops          map[string]*OpDef
	passes       []*Pass
	dialects     func() map[string]bool
	unregistered internTable[OpDef]
}

// NewContext returns a context that knows the extensions. Of two ops or passes with one name,
// the later wins. Until WithReporter is used, warnings and remarks are dropped.
func NewContext(extensions ...Extension) *Context {
	count := 0
	for _, extension := range extensions {
		count += len(extension.Ops)
	}
	r := &registry{ops: make(map[string]*OpDef, count)}
	for _, extension := range extensions {
		for _, def := range extension.Ops {
			r.ops[def.Name] = def
		}
		r.passes = append(r.passes, extension.Passes...)
	}
	r.dialects = sync.OnceValue(func() map[string]bool {
		dialects := map[string]bool{}
		for name := range r.ops {
			dialect, _, _ := strings.Cut(name, ".")
			dialects[dialect] = true
		}
		return dialects
	})
	return &Context{registry: r}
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
func (c *Context) Def(name string) *OpDef { return c.ops[name] }

// HasDialect reports whether any op of a dialect is defined.
func (c *Context) HasDialect(name string) bool { return c.dialects()[name] }

// OpNames lists the defined ops, sorted.
func (c *Context) OpNames() []string { return slices.Sorted(maps.Keys(c.ops)) }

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
