// Package closure helps to move code into a function of its own, without hiding from it what it could see before.
package closure

import (
	"strconv"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// A longer chain of ops is cut, so that many closures do not each copy all of it.
const longestChain = 6

// Closure is the body of a function in the making.
type Closure struct {
	Body *payload.Block
	// Args are what a call must pass, after the parameters that the body began with.
	Args []*payload.Value
	// Mapping gives the body's own value for each that was captured.
	Mapping payload.Mapping
	rw      *payload.Rewriter
}

// New starts a body with some parameters.
func New(rw *payload.Rewriter, parameters ...*payload.Type) *Closure {
	return &Closure{Body: payload.NewBlock(parameters...), Mapping: payload.Mapping{}, rw: rw}
}

// Builder adds to the end of the body.
func (c *Closure) Builder() *payload.Builder { return c.rw.At(payload.AtEnd(c.Body)) }

// Capture makes values available in the body. Constants, masks, views and other pure ops are computed again there, since
// a parameter would hide that a number is known, a mask a box, or a vector a broadcast. Anything else becomes a parameter.
func (c *Closure) Capture(values ...*payload.Value) {
	for _, v := range values {
		c.capture(v, longestChain)
	}
}

func (c *Closure) capture(v *payload.Value, reach int) {
	if c.Mapping[v] != nil {
		return
	}
	source := v.Op()
	if source == nil || !isRepeatable(source) || reach <= 0 && source.NumOperands() > 0 {
		c.Mapping[v] = c.rw.AddArg(c.Body, v.Type())
		c.Args = append(c.Args, v)
		return
	}
	for _, operand := range source.Operands() {
		c.capture(operand, reach-1)
	}
	c.Mapping[v] = c.Builder().Clone(source, c.Mapping).Result(v.Index())
}

// A global stays a parameter, so that code which differs only in its weights is the same code.
func isRepeatable(op *payload.Op) bool {
	return len(op.Regions()) == 0 && op.IsSpeculatable() && !trait.Has[trait.Global](op)
}

// Define ends the body, and makes it a private function before host, with a unit attribute that says what it is.
func (c *Closure) Define(host *payload.Op, name, marker string) {
	c.Builder().Create("func.return", payload.Spec{})
	c.rw.At(payload.Before(host)).Create("func.func", payload.Spec{
		Regions: []*payload.Region{payload.NewRegion(c.Body)},
		Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(name)},
			{Name: "sym_visibility", Value: payload.StringAttr("private")},
			{Name: "function_type", Value: payload.FunctionOf(payload.TypesOf(c.Body.Args()), nil)},
			{Name: marker, Value: payload.UnitAttr{}},
		},
	})
}

// Discard erases the ops of a body that no function needs.
func (c *Closure) Discard() {
	for c.Body.Last() != nil {
		c.rw.Erase(c.Body.Last())
	}
}

// Call calls a function that has this body, or an equal one.
func (c *Closure) Call(b *payload.Builder, name string, leading ...*payload.Value) {
	callee := payload.NamedAttr{Name: "callee", Value: payload.SymbolRefAttr{Name: name}}
	b.Create("func.call", payload.Spec{Args: append(leading, c.Args...), Attrs: []payload.NamedAttr{callee}})
}

// Namer names the functions that are taken out of others, as in @host_task0.
type Namer struct {
	symbols payload.Symbols
	tried   map[*payload.Op]int // How many names each host has used up.
}

// Next returns a name that is free beside host.
func (n *Namer) Next(host *payload.Op, kind string) string {
	if n.tried == nil {
		n.tried = map[*payload.Op]int{}
	}
	for {
		name := host.SymbolName() + "_" + kind + strconv.Itoa(n.tried[host])
		n.tried[host]++
		if n.symbols.In(host.SymbolTable(), name) == nil {
			return name
		}
	}
}
