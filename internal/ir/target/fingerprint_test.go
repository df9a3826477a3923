package target

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestModelTellsProcessorsApartButNotTheirClocks(t *testing.T) {
	const zen = "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu MHz\t\t: 2450.0\nflags\t\t: avx2 sse4a\n\nprocessor\t: 1\n"
	model := func(old, replacement string) string {
		return modelIn(strings.NewReader(strings.Replace(zen, old, replacement, 1)))
	}
	assert.Equal(t, model("", ""), model("2450.0", "3100.5"))
	assert.NotEqual(t, model("", ""), model("AuthenticAMD", "GenuineIntel"))
	assert.NotEqual(t, model("", ""), model(" sse4a", ""))
	assert.True(t, strings.HasSuffix(Fingerprint(), readModel()))
}
