package manual

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/textdiff"
	"github.com/tinytile/tinytile/internal/tool/command"
)

//go:generate go test -run TestReferenceIsCurrent -update

var update = flag.Bool("update", false, "write the generated pages")

func TestReferenceIsCurrent(t *testing.T) {
	for name, want := range (command.Tool{}).ReferencePages() {
		path := filepath.Join(checkout, "docs", name)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
		}
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		if diff := textdiff.Unified(string(page), want, textdiff.Options{}); diff != "" {
			t.Errorf("docs/%s is out of date; run `go generate ./tests/manual`:\n%s", name, diff)
		}
	}
}
