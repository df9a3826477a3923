package filecheck

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A format says how a number is written, as "%#.8x" does. The zero format is "not said".
type format struct {
	verb      byte // u, d, x or X.
	digits    int
	hexPrefix bool
}

func parseFormat(spec string) (f format, err error) {
	rest, ok := strings.CutPrefix(spec, "%")
	rest, f.hexPrefix = strings.CutPrefix(rest, "#")
	if n := len(rest) - 1; n >= 0 && strings.IndexByte("udxX", rest[n]) >= 0 {
		f.verb = rest[n]
		rest = rest[:n]
	}
	if digits, found := strings.CutPrefix(rest, "."); found {
		f.digits, err = strconv.Atoi(digits)
		rest = ""
	}
	if !ok || err != nil || rest != "" || f.digits < 0 || f.digits > 1000 || f.hexPrefix && f.base() != 16 {
		return f, fmt.Errorf("%q is not a number format such as %%u, %%d, %%x, %%X or %%#.8x", spec)
	}
	return f, nil
}

func (f format) base() int {
	if f.verb == 'x' || f.verb == 'X' {
		return 16
	}
	return 10
}

func (f format) prefix() string {
	if f.hexPrefix {
		return "0x"
	}
	return ""
}

func (f format) regex() string {
	lead := f.prefix()
	letters := ""
	switch f.verb {
	case 'd':
		lead = "-?"
	case 'x':
		letters = "a-f"
	case 'X':
		letters = "A-F"
	}
	if f.digits == 0 {
		return fmt.Sprintf("%s[0-9%s]+", lead, letters)
	}
	return fmt.Sprintf("%s(?:[1-9%[2]s][0-9%[2]s]*)?[0-9%[2]s]{%d}", lead, letters, f.digits)
}

// parse reads text that regex matched.
func (f format) parse(text string) *big.Int {
	value, _ := new(big.Int).SetString(text[len(f.prefix()):], f.base())
	return value
}

func (f format) spell(value *big.Int) (string, error) {
	digits, negative := strings.CutPrefix(value.Text(f.base()), "-")
	if f.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	digits = f.prefix() + strings.Repeat("0", max(0, f.digits-len(digits))) + digits
	switch {
	case !negative:
		return digits, nil
	case f.verb == 'd':
		return "-" + digits, nil
	}
	return "", fmt.Errorf("%v is negative, which only the format %%d can match", value)
}

type expression func(*variables) (*big.Int, error)

// parseNumeric reads the inside of [[#FORMAT, NAME: == EXPRESSION]], each part of which is optional.
func parseNumeric(body string, line int, vars *variables) (p piece, err error) {
	if spec, rest, found := strings.Cut(body, ","); found && !strings.Contains(spec, "(") {
		if p.format, err = parseFormat(strings.TrimSpace(spec)); err != nil {
			return p, err
		}
		body = rest
	}
	name, rest, defines := strings.Cut(body, ":")
	if !defines {
		rest = body
	}
	parser := expressionParser{rest: rest, line: line, vars: vars}
	if constrained := parser.accept("=="); constrained || strings.TrimSpace(rest) != "" {
		if p.number, err = parser.sum(); err != nil {
			return p, err
		}
		if extra := strings.TrimSpace(parser.rest); extra != "" {
			return p, fmt.Errorf("expected '+', '-' or the end of the expression at %q", extra)
		}
	}
	if p.format.verb == 0 {
		if parser.formatsDiffer {
			return p, errors.New("the variables of this expression have different formats; choose one, as in [[#%u, ...]]")
		}
		p.format = cmp.Or(parser.format, format{verb: 'u', digits: p.format.digits})
	}
	if p.number == nil {
		p.regex = p.format.regex()
	}
	if defines {
		p.define = strings.TrimSpace(name)
		p.numeric = true
		err = vars.declareNumber(p.define, p.format, line)
	}
	return p, err
}

type expressionParser struct {
	rest          string
	line          int
	vars          *variables
	format        format // Of the variables read.
	formatsDiffer bool
}

func (p *expressionParser) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimLeft(p.rest, " \t"), token)
	return ok
}

func (p *expressionParser) expect(token string) error {
	if !p.accept(token) {
		return fmt.Errorf("expected '%s' at %q", token, p.rest)
	}
	return nil
}

func (p *expressionParser) sum() (expression, error) {
	left, err := p.operand()
	for err == nil {
		function := "add"
		if p.accept("-") {
			function = "sub"
		} else if !p.accept("+") {
			return left, nil
		}
		var right expression
		if right, err = p.operand(); err == nil {
			left, err = call(function, left, right)
		}
	}
	return nil, err
}

func (p *expressionParser) operand() (expression, error) {
	if p.accept("(") {
		return p.sumUpTo(")")
	}
	if p.line > 0 && p.accept("@LINE") {
		p.noteFormat(format{verb: 'u'})
		return constant(big.NewInt(int64(p.line))), nil
	}
	if n := nameLength(p.rest); n > 0 {
		name := p.rest[:n]
		p.rest = p.rest[n:]
		if !p.accept("(") {
			return p.variable(name)
		}
		left, err := p.sumUpTo(",")
		if err != nil {
			return nil, err
		}
		right, err := p.sumUpTo(")")
		if err != nil {
			return nil, err
		}
		return call(name, left, right)
	}
	n := len(p.rest) - len(strings.TrimPrefix(p.rest, "-"))
	for n < len(p.rest) && isNameByte(p.rest[n]) {
		n++
	}
	value, ok := new(big.Int).SetString(p.rest[:n], 0)
	if !ok {
		return nil, fmt.Errorf("expected a number or a variable at %q", p.rest)
	}
	p.rest = p.rest[n:]
	return constant(value), nil
}

func (p *expressionParser) sumUpTo(token string) (expression, error) {
	e, err := p.sum()
	if err != nil {
		return nil, err
	}
	return e, p.expect(token)
}

func (p *expressionParser) variable(name string) (expression, error) {
	declared := p.vars.numeric[name]
	if p.line > 0 && declared.line == p.line {
		return nil, fmt.Errorf("the number %s is defined on this line, and can be used from the next one on", name)
	}
	p.noteFormat(cmp.Or(declared.format, format{verb: 'u'}))
	return func(vars *variables) (*big.Int, error) {
		if value := vars.numbers[name]; value != nil {
			return value, nil
		}
		return nil, vars.undefined(name)
	}, nil
}

func (p *expressionParser) noteFormat(f format) {
	p.formatsDiffer = p.formatsDiffer || p.format.verb != 0 && p.format != f
	p.format = f
}

func constant(value *big.Int) expression {
	return func(*variables) (*big.Int, error) { return value, nil }
}

func call(function string, left, right expression) (expression, error) {
	var apply func(result, a, b *big.Int) *big.Int
	switch function {
	case "add":
		apply = (*big.Int).Add
	case "sub":
		apply = (*big.Int).Sub
	case "mul":
		apply = (*big.Int).Mul
	case "div":
		apply = (*big.Int).Quo
	case "min", "max":
		apply = func(_, a, b *big.Int) *big.Int {
			if (a.Cmp(b) < 0) == (function == "min") {
				return a
			}
			return b
		}
	default:
		return nil, fmt.Errorf("there is no function %s; there are add, sub, mul, div, min and max", function)
	}
	return func(vars *variables) (*big.Int, error) {
		a, errA := left(vars)
		b, errB := right(vars)
		if err := cmp.Or(errA, errB); err != nil {
			return nil, err
		}
		if function == "div" && b.Sign() == 0 {
			return nil, fmt.Errorf("%v is divided by zero", a)
		}
		return apply(new(big.Int), a, b), nil
	}, nil
}
