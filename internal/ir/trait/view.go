package trait

import "github.com/tinytile/tinytile/payload"

// View is the trait of an op whose memref results show the memory of its operands: result i that of operand i.
type View struct{}

// ViewSource returns the memref whose memory v shows, one op back; or nil.
func ViewSource(v *payload.Value) *payload.Value {
	if !Has[View](v.Op()) || !v.Type().IsMemRef() {
		return nil
	}
	return v.Op().Operand(v.Index())
}

// Global is the trait of an op that gives the buffer of a symbol: the same one, wherever the op stands.
type Global struct {
	// Symbol names the attribute that holds the reference.
	Symbol string
}

// GlobalOf returns the reference to the symbol whose buffer v is, or nil.
func GlobalOf(v *payload.Value) payload.Attr {
	global := Of[Global](v.Op())
	if global == nil {
		return nil
	}
	return v.Op().Attr(global.Symbol)
}

// Hint is the trait of an op that declares memory effects only to keep its place. It changes no element.
type Hint struct{}
