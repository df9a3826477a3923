package tests

import (
	"testing"

	"github.com/tinytile/tinytile/internal/support/audit"
)

func TestMain(m *testing.M) {
	audit.Enable()
	m.Run()
}
