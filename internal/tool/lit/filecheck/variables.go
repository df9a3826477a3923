package filecheck

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/spell"
)

type variables struct {
	// Declarations, made while the checks are read.
	isString map[string]bool
	numeric  map[string]numericDeclaration
	// Values, set while they are matched.
	texts   map[string]string
	numbers map[string]*big.Int
}

type numericDeclaration struct {
	format format
	line   int
}

func newVariables(defines []string) (*variables, error) {
	v := &variables{map[string]bool{}, map[string]numericDeclaration{}, map[string]string{}, map[string]*big.Int{}}
	for _, define := range defines {
		if err := v.define(define); err != nil {
			return nil, fmt.Errorf("-D%s: error: %w", define, err)
		}
	}
	return v, nil
}

func (v *variables) define(assignment string) error {
	name, value, ok := strings.Cut(assignment, "=")
	if ok && isName(name) {
		v.texts[name] = value
		return v.declareString(name)
	}
	if !ok || !strings.HasPrefix(name, "#") || strings.TrimSpace(value) == "" {
		return fmt.Errorf("write -DNAME=TEXT or -D#NAME=NUMBER")
	}
	p, err := parseNumeric(name[1:]+":"+value, 0, v)
	if err == nil {
		v.numbers[p.define], err = p.number(v)
	}
	return err
}

func (v *variables) declareString(name string) error {
	if _, taken := v.numeric[name]; taken {
		return fmt.Errorf("%s is already a numeric variable", name)
	}
	v.isString[name] = true
	return nil
}

func (v *variables) declareNumber(name string, f format, line int) error {
	switch earlier, known := v.numeric[name]; {
	case !isName(name):
		return fmt.Errorf("%q is not a variable name", name)
	case v.isString[name]:
		return fmt.Errorf("%s is already a string variable", name)
	case known && earlier.format != f:
		return fmt.Errorf("%s was defined with another format", name)
	}
	v.numeric[name] = numericDeclaration{f, line}
	return nil
}

func (v *variables) forgetLocals() {
	maps.DeleteFunc(v.texts, func(name, _ string) bool { return name[0] != '$' })
	maps.DeleteFunc(v.numbers, func(name string, _ *big.Int) bool { return name[0] != '$' })
}

func (v *variables) undefined(name string) error {
	known := slices.AppendSeq(slices.Collect(maps.Keys(v.texts)), maps.Keys(v.numbers))
	if near := spell.Nearest(name, known); near != "" {
		return fmt.Errorf("the variable %s has no value here; did you mean %s?", name, near)
	}
	return fmt.Errorf("the variable %s has no value here", name)
}

// nameLength measures the variable name at the start of s.
func nameLength(s string) int {
	first := len(s) - len(strings.TrimPrefix(s, "$"))
	n := first
	for n < len(s) && isNameByte(s[n]) {
		n++
	}
	if n == first || isDigit(s[first]) {
		return 0
	}
	return n
}

func isName(s string) bool { return s != "" && nameLength(s) == len(s) }
