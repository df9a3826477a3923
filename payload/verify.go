package payload

import (
	"slices"
	"strings"
)

// Verify checks an op and all that is nested in it against their definitions, and checks
// dominance, isolation and symbol references. It returns the first fault, as a *Diagnostic.
func Verify(root *Op) error { return new(Symbols).Verify(root) }

// Verify is the function of that name with s to look up symbols, for checking many functions of one module in linear time.
func (s *Symbols) Verify(root *Op) error {
	v := verifier{}
	if err := v.op(root); err != nil {
		return err
	}
	if v.scopesInDoubt {
		if err := v.scopes(root, nil); err != nil {
			return err
		}
	}
	for _, op := range v.symbolUsers {
		if err := op.def.VerifySymbols(op, s); err != nil {
			return AsDiagnostic(err, op.loc)
		}
	}
	return nil
}

type verifier struct {
	symbols     Symbols
	dominance   Dominance
	symbolUsers []*Op
	isolated    *Op // The nearest such op around the one that is being checked.
	// scopesInDoubt asks for a walk of its own, once all else holds: an operand seems not to be
	// visible, or there are branches, which must be sound before dominance can follow them.
	scopesInDoubt bool
	isHelper      bool // It checks one stretch of a long block, beside others.
}

// op checks declarations on the way down and calls hooks on the way up, so that a hook may rely
// on the declared shape of its op's parent and on the validity of its op's children.
func (v *verifier) op(op *Op) error {
	if !op.Has(Unregistered) {
		for _, check := range [...]func(*Op) error{verifyPlace, verifySlots, verifyAttrs, verifyRegionSlots, verifyElementwise} {
			if err := check(op); err != nil {
				return err
			}
		}
	}
	outer := v.isolated
	outerInDoubt := v.scopesInDoubt
	if op.Has(Isolated) {
		v.isolated = op
		v.scopesInDoubt = false
	}
	for _, region := range op.Regions() {
		v.scopesInDoubt = v.scopesInDoubt || len(region.blocks) > 1
		for _, block := range region.blocks {
			if err := v.block(op, block); err != nil {
				return err
			}
		}
	}
	v.isolated = outer
	if op.Has(Isolated) {
		// A function's own doubt is settled here, on this thread and while it is in the cache. A fault waits for its turn.
		v.scopesInDoubt = outerInDoubt || v.scopesInDoubt && new(verifier).scopes(op, nil) != nil
	}
	if op.Has(SymbolTable) {
		if err := v.symbolTable(op); err != nil {
			return err
		}
	}
	if op.def.VerifySymbols != nil {
		v.symbolUsers = append(v.symbolUsers, op)
	}
	if op.def.Verify != nil {
		if err := op.def.Verify(op); err != nil {
			return AsDiagnostic(err, op.loc)
		}
	}
	return nil
}

func (v *verifier) block(parent *Op, block *Block) error {
	count, err := countOpsOfSoundBlock(parent, block)
	if err != nil {
		return err
	}
	if count >= 2*leastOpsPerThread && !v.isHelper {
		return v.inParallel(block, count)
	}
	return v.ops(block.first, nil)
}

// countOpsOfSoundBlock checks that a block ends as it should, and nowhere else.
func countOpsOfSoundBlock(parent *Op, block *Block) (count int, err error) {
	for op := block.first; op != nil; op = op.next {
		count++
		if op.next != nil && (op.Has(Terminator) || len(op.Successors()) > 0) {
			return 0, op.Errorf("it ends a block, but %s follows it", op.next.Name())
		}
		for _, successor := range op.Successors() {
			if successor.region != block.region {
				return 0, op.Errorf("it branches to a block of another region")
			}
			if successor == block.region.blocks[0] {
				return 0, op.Errorf("it branches to the entry block, which cannot be a target").Note(parent.loc, "in this %s", parent.Name())
			}
		}
	}
	if parent.def.Traits&(NoTerminator|Unregistered) == 0 || len(block.region.blocks) > 1 {
		if block.last == nil {
			return 0, parent.Errorf("it has an empty block, where at least a terminator is needed")
		}
		if block.last.def.Traits&(Terminator|Unregistered) == 0 {
			return 0, block.last.Errorf("it is the last op of its block, but is not a terminator").Note(parent.loc, "in this %s", parent.Name())
		}
	}
	return count, nil
}

// ops checks the ops from first up to end.
func (v *verifier) ops(first, end *Op) error {
	for op := first; op != end; op = op.next {
		if err := v.op(op); err != nil {
			return err
		}
		v.scopesInDoubt = v.scopesInDoubt || v.operands(op, v.isolated, true) != nil
	}
	return nil
}

func (v *verifier) symbolTable(table *Op) error {
	if table.Body() == nil {
		return nil
	}
	for op := range table.Body().Ops() {
		if name := op.SymbolName(); name != "" && v.symbols.In(table, name) != op {
			return Errorf(op.loc, "@%s is defined twice", name).Note(v.symbols.In(table, name).loc, "the first definition is here")
		}
	}
	return nil
}

// scopes checks that each operand is visible. isolated is the nearest isolated op around parent.
func (v *verifier) scopes(parent, isolated *Op) error {
	if parent.Has(Isolated) {
		isolated = parent
	}
	for _, region := range parent.Regions() {
		for _, block := range region.blocks {
			reachable := v.dominance.IsReachable(block)
			for op := block.first; op != nil; op = op.next {
				if err := v.operands(op, isolated, reachable); err != nil {
					return err
				}
				if err := v.scopes(op, isolated); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (v *verifier) operands(op, isolated *Op, reachable bool) error {
	for i := range op.operands {
		switch value := op.Operand(i); {
		case value.op != nil && value.op.erased:
			return op.Errorf("operand %d is the result of an erased %s", i, value.op.Name())
		case isolated != nil && value.Block() != op.block && !value.IsInside(isolated):
			return op.Errorf("operand %d is defined outside the enclosing %s, which cannot use outer values", i, isolated.Name()).
				Note(value.Loc(), "it is defined here")
		case reachable && !v.dominance.Dominates(value, op):
			return op.Errorf("operand %d is used where its definition does not reach", i).Note(value.Loc(), "it is defined here")
		}
	}
	return nil
}

func verifyPlace(op *Op) error {
	parent := op.Parent()
	if len(op.def.Parents) > 0 && !parent.Is(op.def.Parents...) {
		return op.Errorf("it must stand directly in %s", strings.Join(op.def.Parents, " or "))
	}
	if op.Has(Symbol) && op.SymbolName() != "" && parent != nil && parent.def.Traits&(SymbolTable|Unregistered) == 0 {
		return op.Errorf("it defines a symbol, but %s is not a symbol table", parent.Name())
	}
	if op.Has(Symbol) && op.Attr("sym_visibility") != nil &&
		!slices.Contains([]string{"public", "private", "nested"}, op.Text("sym_visibility")) {
		return op.Errorf("its visibility is %v, not public, private or nested", op.Attr("sym_visibility"))
	}
	return verifyCount(op, "successors", op.def.Successors, len(op.Successors()))
}

func verifyCount(op *Op, what string, slots []Slot, count int) error {
	least := 0
	most := 0
	for i := range slots {
		switch slots[i].Arity {
		case One:
			least++
			most++
		case Optional:
			most++
		case Variadic:
			most += count
		}
	}
	switch {
	case count >= least && count <= most:
		return nil
	case numVarying(slots) == 0:
		return op.Errorf("the number of %s is %d, and must be %d", what, count, least)
	case count < least:
		return op.Errorf("the number of %s is %d, and must be at least %d", what, count, least)
	}
	return op.Errorf("the number of %s is %d, and must be at most %d", what, count, most)
}

func verifySlots(op *Op) error {
	for i := range op.operands {
		if op.Operand(i) == nil {
			return op.Errorf("operand %d is missing", i)
		}
	}
	if err := verifyCount(op, "operands", op.def.Operands, len(op.operands)); err != nil {
		return err
	}
	if err := verifyCount(op, "results", op.def.Results, len(op.results)); err != nil {
		return err
	}
	if err := verifyTypes(op, "operand", op.def.Operands, op.GroupRange, op.Operand); err != nil {
		return err
	}
	return verifyTypes(op, "result", op.def.Results, op.ResultRange, op.Result)
}

func verifyTypes(op *Op, what string, slots []Slot, span func(int) (int, int), at func(int) *Value) error {
	for i := range slots {
		slot := &slots[i]
		start, end := span(i)
		if slot.Arity == One && end-start != 1 || slot.Arity == Optional && end-start > 1 {
			return op.Errorf("%s '%s' takes one value, and has %d", what, slot.Name, end-start)
		}
		for position := start; position < end; position++ {
			t := at(position).typ
			if !slot.Type.Allows(t) {
				return op.Errorf("%s '%s' must be %s, but is %v", what, slot.Name, slot.Type.Name, t)
			}
			if slot.SameAs == "" {
				continue
			}
			if want := op.impliedType(slot); want != nil && want != t {
				return op.Errorf("%s '%s' is %v, but '%s' requires %v", what, slot.Name, t, slot.SameAs, want)
			}
		}
	}
	return nil
}

func verifyAttrs(op *Op) error {
	for i := range op.def.Attrs {
		slot := &op.def.Attrs[i]
		attr := findAttr(op.attrs, slot.Name)
		if attr == nil && !slot.Optional && slot.Default == nil && slot.Kind != Unit {
			return op.Errorf("it needs the attribute '%s'", slot.Name)
		}
		if attr == nil || slot.Kind.Allows(attr) {
			continue
		}
		if slot.Kind.Cases != nil {
			cases := slices.DeleteFunc(slices.Clone(slot.Kind.Cases), func(keyword string) bool { return keyword == "" })
			return op.Errorf("attribute '%s' must be one of %s, but is %v", slot.Name, strings.Join(cases, ", "), attr)
		}
		return op.Errorf("attribute '%s' must be %s, but is %v", slot.Name, slot.Kind.Name, attr)
	}
	return nil
}

func verifyRegionSlots(op *Op) error {
	slots, regions := op.def.Regions, op.Regions()
	variadic := len(slots) > 0 && slots[len(slots)-1].Arity == Variadic
	if len(regions) != len(slots) && (!variadic || len(regions) < len(slots)-1) {
		return op.Errorf("the number of regions is %d, and must be %d", len(regions), len(slots))
	}
	for i, region := range regions {
		slot := &slots[min(i, len(slots)-1)]
		if n := len(region.blocks); slot.Blocks == One && n == 0 || slot.Blocks != Variadic && n > 1 {
			return op.Errorf("region '%s' takes one block, and has %d", slot.Name, n)
		}
		for _, block := range region.blocks {
			if slot.Terminator != "" && block.last != nil && !block.last.Is(slot.Terminator) {
				return op.Errorf("region '%s' must end with %s", slot.Name, slot.Terminator).Note(block.last.loc, "it ends with %s", block.last.Name())
			}
		}
	}
	return nil
}

func verifyElementwise(op *Op) error {
	if !op.Has(Elementwise) {
		return nil
	}
	var first *Type
	for i := range len(op.operands) + len(op.results) {
		var t *Type
		isResult := i >= len(op.operands)
		if isResult {
			t = op.results[i-len(op.operands)].typ
		} else {
			t = op.Operand(i).typ
		}
		switch mapped := t.IsVector() || t.IsTensor(); {
		case isResult && mapped != (first != nil):
			return op.Errorf("its result is %v, but is a vector or tensor only when an operand is", t)
		case mapped && first == nil:
			first = t
		case mapped && (t.kind != first.kind || !slices.Equal(t.scalable, first.scalable) || !CompatibleShapes(t, first)):
			return op.Errorf("it works element by element, but %v and %v differ in shape", first, t)
		}
	}
	return nil
}

// CompatibleShapes reports whether two types could have the same shape at run time.
func CompatibleShapes(a, b *Type) bool {
	if !a.IsRanked() || !b.IsRanked() {
		return a.IsShaped() == b.IsShaped()
	}
	return slices.EqualFunc(a.shape, b.shape, func(x, y int64) bool { return x == y || x == Dynamic || y == Dynamic })
}
