package trait

import "github.com/tinytile/tinytile/payload"

// DestinationPassing is the trait of an op that writes into some of its operands, the inits. Extensions declare it too.
type DestinationPassing = payload.DestinationPassing

// InitRange returns the positions of an op's inits, and false if it does not pass destinations.
func InitRange(op *payload.Op) (start, end int, ok bool) {
	if op == nil {
		return 0, 0, false
	}
	if passing := payload.Impl[DestinationPassing](op.Def()); passing != nil {
		for slot := range op.Def().Operands {
			if op.Def().Operands[slot].Name == passing.Inits {
				start, end = op.GroupRange(slot)
				return start, end, true
			}
		}
	}
	return 0, 0, false
}

// PassesDestinations reports whether op, which may be nil, has the DestinationPassing trait.
func PassesDestinations(op *payload.Op) bool {
	_, _, ok := InitRange(op)
	return ok
}

// Inits returns an op's inits; none if it does not pass destinations.
func Inits(op *payload.Op) []*payload.Value {
	start, end, _ := InitRange(op)
	return op.Operands()[start:end]
}

// IsInit reports whether a use is an init.
func IsInit(use *payload.Use) bool {
	start, end, _ := InitRange(use.Owner())
	return start <= use.Index() && use.Index() < end
}

// TiedInit returns the init whose new value v is, or nil.
func TiedInit(v *payload.Value) *payload.Use {
	if start, end, _ := InitRange(v.Op()); start+v.Index() < end {
		return v.Op().Use(start + v.Index())
	}
	return nil
}

// TiedResult returns the new value of an init, or nil.
func TiedResult(use *payload.Use) *payload.Value {
	op := use.Owner()
	start, end, _ := InitRange(op)
	if i := use.Index(); start <= i && i < end && i-start < op.NumResults() {
		return op.Result(i - start)
	}
	return nil
}
