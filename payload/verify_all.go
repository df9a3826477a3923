package payload

// VerifyAll is Verify for a tool that shows every fault: it reports the first of each op. An op for which
// damaged holds, because the parser could read only part of it, is not checked, though those inside it are.
func VerifyAll(root *Op, damaged func(*Op) bool) []*Diagnostic {
	v := fullVerifier{damaged: damaged}
	v.visit(root)
	for _, op := range v.symbolUsers {
		v.check(op, func(op *Op) error { return op.def.VerifySymbols(op, &v.symbols) })
	}
	return v.faults
}

type fullVerifier struct {
	verifier
	damaged    func(*Op) bool
	sawDamaged bool
	faults     []*Diagnostic
}

// check runs one check, and reports whether it passed. Hooks may rely on the ops around theirs,
// so one that panics beside a fault is only another sign of that fault.
func (v *fullVerifier) check(op *Op, run func(*Op) error) (passed bool) {
	if v.sawDamaged || len(v.faults) > 0 {
		defer func() { _ = recover() }()
	}
	err := run(op)
	if err != nil {
		v.faults = append(v.faults, AsDiagnostic(err, op.loc))
	}
	return err == nil
}

// visit reports whether an op has the shape that its definition declares.
func (v *fullVerifier) visit(op *Op) bool {
	shaped := !v.damaged(op)
	v.sawDamaged = v.sawDamaged || !shaped
	if !op.Has(Unregistered) {
		for _, declared := range [...]func(*Op) error{verifyPlace, verifySlots, verifyAttrs, verifyRegionSlots, verifyElementwise} {
			shaped = shaped && v.check(op, declared)
		}
	}
	outer := v.isolated
	if op.Has(Isolated) {
		v.isolated = op
	}
	childrenShaped := true
	for _, region := range op.Regions() {
		for _, block := range region.blocks {
			for child := block.first; child != nil; child = child.next {
				childrenShaped = v.visit(child) && childrenShaped
			}
			if shaped && childrenShaped {
				childrenShaped = v.check(op, func(op *Op) error {
					_, err := countOpsOfSoundBlock(op, block)
					return err
				})
			}
		}
	}
	v.isolated = outer
	if !shaped {
		return false
	}
	if op.def.VerifySymbols != nil {
		v.symbolUsers = append(v.symbolUsers, op)
	}
	if op.Has(SymbolTable) {
		v.check(op, v.symbolTable)
	}
	if v.check(op, v.definedOperands) && childrenShaped && op.def.Verify != nil {
		v.check(op, op.def.Verify)
	}
	return true
}

// definedOperands checks the scopes of an op's operands, unless one stands in for a name that the parser did not find.
func (v *fullVerifier) definedOperands(op *Op) error {
	if len(op.operands) == 0 || op.block == nil {
		return nil
	}
	for i := range op.operands {
		if value := op.Operand(i); value.Block() == nil || value.Block().region == nil {
			return nil
		}
	}
	return v.operands(op, v.isolated, v.dominance.IsReachable(op.block))
}
