package trait

// Arithmetic is the trait of a binary op on integers that the analyses of indices can follow.
type Arithmetic struct {
	Operator Operator
}

// Operator is an operation on signed integers that do not overflow.
type Operator uint8

// The operators.
const (
	Add Operator = iota
	Sub
	Mul
	FloorDiv
	CeilDiv
	Min
	Max
)

// IsPolynomial reports whether the op adds, subtracts or multiplies.
func (a *Arithmetic) IsPolynomial() bool { return a.Operator <= Mul }

// Divides is the trait of an op that is undefined where its second operand is 0.
type Divides struct{}

// GivesDim is the trait of an op that gives the size of its first operand, in the dimension that its second one says.
type GivesDim struct{}
