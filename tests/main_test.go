package tests

import (
	"slices"
	"testing"

	"github.com/tinytile/tinytile/internal/support/audit"
)

// harmlessReads are where shared code reads from one op what its siblings declare, and wants the zero value.
var harmlessReads = []string{
	"transform.named_sequence declares no attribute named failure_propagation_mode",
	"cf.br declares no attribute named case_values",
	"cf.cond_br declares no attribute named case_values",
	"tensor.gather declares no attribute named scatter_dims",
	"tensor.scatter declares no attribute named gather_dims",
}

func TestMain(m *testing.M) {
	audit.OnFault = func(fault string) {
		if !slices.Contains(harmlessReads, fault) {
			panic(fault)
		}
	}
	m.Run()
}
