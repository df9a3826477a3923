package payload

// SymbolName is the name of an op that is a symbol, or "".
func (op *Op) SymbolName() string {
	name, _ := findAttr(op.attrs, "sym_name").(StringAttr)
	return string(name)
}

// Symbols resolves references, indexing each symbol table when it is first searched.
// The zero value is ready to use. It does not see later changes to a table.
type Symbols struct {
	tables map[*Op]map[string]*Op
}

// In returns the symbol that is a direct child of table, or nil.
func (s *Symbols) In(table *Op, name string) *Op {
	index, ok := s.tables[table]
	if !ok && table.Body() != nil {
		index = map[string]*Op{}
		for op := table.Body().last; op != nil; op = op.prev {
			if symbol := op.SymbolName(); symbol != "" {
				index[symbol] = op
			}
		}
		if s.tables == nil {
			s.tables = map[*Op]map[string]*Op{}
		}
		s.tables[table] = index
	}
	return index[name]
}

// Resolve looks a reference up in the nearest symbol table around from. It returns nil if there is no such symbol.
func (s *Symbols) Resolve(from *Op, ref Attr) *Op {
	symbol, ok := ref.(SymbolRefAttr)
	table := from.SymbolTable()
	if !ok || table == nil {
		return nil
	}
	found := s.In(table, symbol.Name)
	for _, name := range symbol.Nested.Elems() {
		if found == nil || !found.Has(SymbolTable) {
			return nil
		}
		found = s.In(found, string(name.(StringAttr)))
	}
	return found
}

// SymbolTable is the nearest symbol table that is the op or holds it, or nil.
func (op *Op) SymbolTable() *Op {
	for op != nil && !op.Has(SymbolTable) {
		op = op.Parent()
	}
	return op
}
