package solver

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
)

var smtOperators = [...]string{
	opAdd: "+", opSub: "-", opMul: "*", opDiv: "div", opMod: "mod", opAbs: "abs", opIte: "ite",
	opLe: "<=", opLt: "<", opEq: "=", opNot: "not", opAnd: "and", opOr: "or",
}

const smtPrelude = "(set-option :produce-models true)\n(set-logic QF_NIA)\n"

// SMTLIB is a script in SMT-LIB 2 that asks whether the problem has a solution.
func (p Problem) SMTLIB() string {
	script, _ := p.assertions(nil)
	return smtPrelude + script + "(check-sat)\n"
}

// assertions returns the declarations and assertions, and the symbol of each variable. Fixed ones are constants.
func (p Problem) assertions(fixed map[*Var]int64) (script string, symbols map[*Var]string) {
	var out strings.Builder
	comment := func(text string) {
		if text != "" {
			fmt.Fprintf(&out, "; %s\n", strings.Join(strings.Fields(text), " "))
		}
	}
	symbols = map[*Var]string{}
	taken := map[string]bool{}
	for _, v := range p.Vars {
		symbols[v] = symbol(v.Name, taken)
		comment(v.Comment)
		if value, is := fixed[v]; is {
			fmt.Fprintf(&out, "(define-fun %s () Int %s)\n", symbols[v], numeral(big.NewInt(value)))
			continue
		}
		fmt.Fprintf(&out, "(declare-const %s Int)\n(assert %s)\n", symbols[v], v.domain(symbols[v]))
	}
	uses := map[*Term]int{}
	spelled := map[*Term]string{}
	walk(p.terms(), func(t *Term) {
		for _, arg := range t.args {
			uses[arg]++
		}
	})
	const longestRepeated = 40
	walk(p.terms(), func(t *Term) {
		switch {
		case t.op == opVar:
			spelled[t] = symbols[t.variable]
		case t.op == opConst && t.boolean:
			spelled[t] = fmt.Sprint(t.Is(true))
		case t.op == opConst:
			spelled[t] = numeral(t.value)
		default:
			spelled[t] = fmt.Sprintf("(%s %s)",
				smtOperators[t.op], strings.Join(lists.Map(t.args, func(arg *Term) string { return spelled[arg] }), " "))
		}
		if uses[t] > 1 && len(spelled[t]) > longestRepeated {
			name := symbol(fmt.Sprint("shared", len(taken)), taken)
			sort := "Int"
			if t.boolean {
				sort = "Bool"
			}
			fmt.Fprintf(&out, "(define-fun %s () %s %s)\n", name, sort, spelled[t])
			spelled[t] = name
		}
	})
	for _, c := range p.Constraints {
		comment(c.Comment)
		fmt.Fprintf(&out, "(assert %s)\n", spelled[c.Holds])
	}
	return out.String(), symbols
}

func numeral(n *big.Int) string {
	if n.Sign() < 0 {
		return fmt.Sprintf("(- %v)", new(big.Int).Neg(n))
	}
	return n.String()
}

func equals(symbol string, value int64) string {
	return fmt.Sprintf("(= %s %s)", symbol, numeral(big.NewInt(value)))
}

func (v *Var) domain(symbol string) string {
	if v.Len() == 1 {
		return equals(symbol, v.At(0))
	}
	if v.Values != nil {
		return "(or " + strings.Join(lists.Map(v.Values, func(value int64) string { return equals(symbol, value) }), " ") + ")"
	}
	first := numeral(big.NewInt(v.First))
	bounds := fmt.Sprintf("(<= %s %s %s)", first, symbol, numeral(big.NewInt(v.At(v.Size-1))))
	if v.Step == 1 {
		return bounds
	}
	return fmt.Sprintf("(and %s (= (mod (- %s %s) %d) 0))", bounds, symbol, first, v.Step)
}

// symbol returns an unused name that needs no quotes, which would not keep it apart from a built-in one anyway.
func symbol(name string, taken map[string]bool) string {
	const reserved = "_ as let exists forall match par true false not and or xor ite distinct div mod rem abs divisible iand is_int to_int to_real " +
		"assert echo exit pop push reset include simplify lambda implies iff if Int Bool BINARY DECIMAL HEXADECIMAL NUMERAL STRING"
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' {
		name = "v" + name
	}
	for taken[name] || slices.Contains(strings.Fields(reserved), name) {
		name += "_"
	}
	taken[name] = true
	return name
}
