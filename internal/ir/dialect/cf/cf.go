// Package cf is the dialect of branches between blocks.
package cf

import (
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef {
	return []*payload.OpDef{&assertDef, &branchDef, &condBranchDef, &switchDef}
}

// Edge is a way out of a block.
type Edge struct {
	Block *payload.Block
	Args  []*payload.Value
}

// Equal reports whether two edges pass the same values to the same block.
func (e Edge) Equal(other Edge) bool {
	return e.Block == other.Block && slices.Equal(e.Args, other.Args)
}

// Print writes ^block, with any arguments.
func (e Edge) Print(p *grammar.Printer) {
	p.Print(e.Block)
	if len(e.Args) > 0 {
		p.Print("(", e.Args, " : ", payload.TypesOf(e.Args), ")")
	}
}

// Edges returns those of a cf.br, cf.cond_br or cf.switch, or of an op with the same slots, in the order of its successors.
func Edges(op *payload.Op) []Edge {
	groups := op.Groups()
	if len(groups) > 1 { // The first chooses among the edges.
		groups = groups[1:]
	}
	if op.HasAttr("case_operand_segments") {
		cases := groups[1]
		groups = groups[:1]
		for _, size := range op.Ints("case_operand_segments") {
			groups = append(groups, cases[:size:size])
			cases = cases[size:]
		}
	}
	edges := make([]Edge, len(groups))
	for i := range edges {
		edges[i] = Edge{op.Successors()[i], groups[i]}
	}
	return edges
}

// BranchSpec describes a cf.br.
func BranchSpec(to Edge) payload.Spec {
	return payload.Spec{Operands: [][]*payload.Value{to.Args}, Successors: []*payload.Block{to.Block}}
}

// Redirected describes a branch like op, with other edges.
func Redirected(op *payload.Op, edges []Edge) payload.Spec {
	if op.Is("cf.br") {
		return BranchSpec(edges[0])
	}
	spec := op.Spec()
	sizes := []int64{}
	spec.Operands[1] = edges[0].Args
	spec.Operands[2] = nil
	spec.Successors = []*payload.Block{edges[0].Block}
	for _, edge := range edges[1:] {
		spec.Operands[2] = append(spec.Operands[2], edge.Args...)
		spec.Successors = append(spec.Successors, edge.Block)
		sizes = append(sizes, int64(len(edge.Args)))
	}
	if op.Is("cf.switch") {
		spec.Attrs = append(spec.Attrs, payload.NamedAttr{Name: "case_operand_segments", Value: payload.DenseInts(payload.I32, sizes)})
	}
	return spec
}

// VerifyEdges checks that a branch passes what its targets take.
func VerifyEdges(op *payload.Op) error {
	for _, edge := range Edges(op) {
		if err := fn.MatchTypes(op, "arguments", payload.TypesOf(edge.Args), "the block", payload.TypesOf(edge.Block.Args())); err != nil {
			return err
		}
	}
	return nil
}

var assertDef = payload.OpDef{
	Name:     "cf.assert",
	Doc:      "Stops the program with a message unless a condition holds.",
	Operands: []payload.Slot{{Name: "arg", Type: payload.BoolOnly}},
	Attrs:    []payload.AttrSlot{{Name: "msg", Kind: payload.AnyString}},
	Format:   "$arg `,` $msg attr-dict",
}

// The formats of the two plain branches.
const (
	BranchFormat     = "$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict"
	CondBranchFormat = "$condition (`weights` `(` $branch_weights^ `)`)? `,`" +
		" $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`" +
		" $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict"
)

var branchDef = payload.OpDef{
	Name:       "cf.br",
	Doc:        "Branches to a block.",
	Operands:   []payload.Slot{{Name: "destOperands", Arity: payload.Variadic}},
	Successors: []payload.Slot{{Name: "dest"}},
	Format:     BranchFormat,
	Traits:     payload.Terminator,
	Effects:    payload.Pure,
	Verify:     VerifyEdges,
}

var condBranchDef = payload.OpDef{
	Name: "cf.cond_br",
	Doc:  "Branches to one of two blocks.",
	Operands: []payload.Slot{
		{Name: "condition", Type: payload.BoolOnly},
		{Name: "trueDestOperands", Arity: payload.Variadic}, {Name: "falseDestOperands", Arity: payload.Variadic},
	},
	Attrs:      []payload.AttrSlot{{Name: "branch_weights", Kind: payload.DenseI32s, Optional: true}},
	Successors: []payload.Slot{{Name: "trueDest"}, {Name: "falseDest"}},
	Format:     CondBranchFormat,
	Traits:     payload.Terminator,
	Effects:    payload.Pure,
	Verify:     VerifyCondBranch,
}

// VerifyCondBranch checks an op with the slots of cf.cond_br.
func VerifyCondBranch(op *payload.Op) error {
	if weights := op.Ints("branch_weights"); len(weights) != 0 && len(weights) != 2 {
		return op.Errorf("it takes 2 weights, and has %d", len(weights))
	}
	return VerifyEdges(op)
}

var switchDef = payload.OpDef{
	Name: "cf.switch",
	Doc:  "Branches to the block whose case equals an integer, or else to the default.",
	Operands: []payload.Slot{
		{Name: "flag", Type: &payload.Constraint{Name: "an integer", Match: (*payload.Type).IsInt}},
		{Name: "defaultOperands", Arity: payload.Variadic}, {Name: "caseOperands", Arity: payload.Variadic},
	},
	Attrs:      []payload.AttrSlot{{Name: "case_values", Optional: true}, {Name: "case_operand_segments", Kind: payload.DenseI32s}},
	Successors: []payload.Slot{{Name: "defaultDestination"}, {Name: "caseDestinations", Arity: payload.Variadic}},
	Format:     "$flag `:` type($flag) `,` `[` `\\n` custom<Cases>($case_values, $case_operand_segments) `` `]` attr-dict",
	Traits:     payload.Terminator,
	Effects:    payload.Pure,
	Impls:      []any{&grammar.Syntax{Directives: []grammar.Directive{{Name: "Cases", Parse: parseCases, Print: printCases}}}},
	Verify:     VerifySwitch,
}

// VerifySwitch checks an op with the slots of cf.switch.
func VerifySwitch(op *payload.Op) error {
	cases := len(op.Successors()) - 1
	sizes := op.Ints("case_operand_segments")
	total := int64(0)
	for _, size := range sizes {
		total += size
	}
	if len(sizes) != cases || total != int64(len(op.Group("caseOperands"))) || cases > 0 && slices.Min(sizes) < 0 {
		return op.Errorf("'case_operand_segments' must divide its %d case operands among %d cases", len(op.Group("caseOperands")), cases)
	}
	if values, ok := op.Attr("case_values").(payload.DenseAttr); (cases > 0 || op.HasAttr("case_values")) &&
		(!ok || values.Len() != cases || values.Type().Elem() != op.Operand(0).Type()) {
		return op.Errorf("'case_values' must hold %d values of type %v", cases, op.Operand(0).Type())
	}
	return VerifyEdges(op)
}

// ParseEdge reads what Edge.Print writes, adds the arguments to a slot, and returns their number.
func ParseEdge(p *grammar.Parser, d *grammar.Draft, slot string) int64 {
	d.Successors = append(d.Successors, p.Successor())
	if !p.Accept("(") {
		return 0
	}
	loc := p.Loc()
	refs := p.Refs()
	p.Expect(":")
	types := p.Types()
	p.Expect(")")
	if len(types) != len(refs) {
		p.Failf(loc, "the number of values is %d, but that of types is %d", len(refs), len(types))
	}
	d.AddOperands(slot, refs...)
	d.SetTypes(slot, append(d.Types(slot), types...)...)
	return int64(len(refs))
}

// CaseAttrs is the attributes of a switch whose cases have these values, and pass so many arguments each.
func CaseAttrs(values []payload.Attr, sizes []int64) []payload.NamedAttr {
	attrs := []payload.NamedAttr{{Name: "case_operand_segments", Value: payload.DenseInts(payload.I32, sizes)}}
	if len(values) == 0 {
		return attrs
	}
	t := payload.VectorOf([]int64{int64(len(values))}, payload.TypeOfAttr(values[0]))
	return append(attrs, payload.NamedAttr{Name: "case_values", Value: payload.Dense(t, values...)})
}

func parseCases(p *grammar.Parser, d *grammar.Draft, _ []string) {
	flag := d.Type("flag")
	if !flag.IsInt() {
		p.Failf(d.Loc(), "cf.switch: its flag must be an integer, but is %v", flag)
	}
	p.Expect("default", ":")
	ParseEdge(p, d, "defaultOperands")
	var values []payload.Attr
	var sizes []int64
	for p.Accept(",") {
		values = append(values, payload.Int(flag, p.Int()))
		p.Expect(":")
		sizes = append(sizes, ParseEdge(p, d, "caseOperands"))
	}
	for _, attr := range CaseAttrs(values, sizes) {
		d.SetAttr(attr.Name, attr.Value)
	}
}

func printCases(p *grammar.Printer, op *payload.Op, _ []string) {
	values := op.Ints("case_values")
	for i, edge := range Edges(op) {
		if i == 0 {
			p.Print("  default")
		} else {
			p.Print(",")
			p.Newline(2)
			p.Print(strconv.FormatUint(arith.Word(values[i-1]).Unsigned(min(op.Operand(0).Type().Width(), 64)), 10))
		}
		p.Print(": ")
		edge.Print(p)
	}
	if len(values) > 0 {
		p.Newline(0)
	}
}
