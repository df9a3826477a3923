package payload

import "strconv"

// Append spells e. If leaf is not nil, it spells each dimension and symbol.
func (e *AffineExpr) Append(out []byte, leaf func(out []byte, e *AffineExpr) []byte) []byte {
	if leaf == nil {
		leaf = appendLeaf
	}
	return e.appendBound(out, false, leaf)
}

func (e *AffineExpr) String() string { return string(e.Append(nil, nil)) }

func appendLeaf(out []byte, e *AffineExpr) []byte {
	return strconv.AppendInt(append(out, "ds"[e.kind-AffineDim]), e.value, 10)
}

// appendBound spells e, in parentheses if it has an operator and tight is set.
func (e *AffineExpr) appendBound(out []byte, tight bool, leaf func([]byte, *AffineExpr) []byte) []byte {
	switch {
	case e.kind == AffineConst:
		return strconv.AppendInt(out, e.value, 10)
	case e.lhs == nil:
		return leaf(out, e)
	case tight:
		return append(e.appendBound(append(out, '('), false, leaf), ')')
	}
	if negated, factor, _ := e.byConst(AffineMul); factor == -1 {
		return negated.appendBound(append(out, '-'), true, leaf)
	}
	if e.kind != AffineAdd {
		out = append(e.lhs.appendBound(out, true, leaf), [...]string{"", " * ", " mod ", " floordiv ", " ceildiv "}[e.kind]...)
		return e.rhs.appendBound(out, true, leaf)
	}
	out = e.lhs.appendBound(out, false, leaf)
	switch term, factor, _ := e.rhs.byConst(AffineMul); {
	case factor == -1:
		return term.appendBound(append(out, " - "...), term.kind == AffineAdd, leaf)
	case factor < -1:
		out = term.appendBound(append(out, " - "...), true, leaf)
		return strconv.AppendUint(append(out, " * "...), uint64(-factor), 10)
	case e.rhs.kind == AffineConst && e.rhs.value < 0:
		return strconv.AppendUint(append(out, " - "...), uint64(-e.rhs.value), 10)
	}
	return e.rhs.appendBound(append(out, " + "...), false, leaf)
}

func (m *AffineMap) appendInputs(out []byte) []byte {
	out = append(out, '(')
	for i := range m.dims {
		out = strconv.AppendInt(append(comma(out, i), 'd'), int64(i), 10)
	}
	out = append(out, ')')
	if m.symbols == 0 {
		return out
	}
	out = append(out, '[')
	for i := range m.symbols {
		out = strconv.AppendInt(append(comma(out, i), 's'), int64(i), 10)
	}
	return append(out, ']')
}

func (m *AffineMap) spell(_ *Speller, out []byte) []byte {
	out = append(m.appendInputs(append(out, "affine_map<"...)), " -> ("...)
	for i, result := range m.results {
		out = result.Append(comma(out, i), nil)
	}
	return append(out, ")>"...)
}

func (s *IntegerSet) spell(_ *Speller, out []byte) []byte {
	out = append(s.constraints.appendInputs(append(out, "affine_set<"...)), " : ("...)
	for i, constraint := range s.constraints.results {
		out = constraint.Append(comma(out, i), nil)
		if s.equalities[i] {
			out = append(out, " == 0"...)
		} else {
			out = append(out, " >= 0"...)
		}
	}
	return append(out, ")>"...)
}
