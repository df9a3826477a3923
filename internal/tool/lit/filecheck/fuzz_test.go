package filecheck

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Any pattern is refused or judged, and one that matches must then fail as a CHECK-NOT.
func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{"scf.for {{.*}} step", "[[X:%.+]] = [[X]]", "[[#%x,N:]] [[#N+1]]", "{{[[:<:]]a{2}|b}}", "[[@LINE+1]]"} {
		f.Add(pattern, kernel)
	}
	f.Fuzz(func(t *testing.T, pattern, output string) {
		matches := Check("checks", "CHECK: "+pattern, output, Options{}) == nil
		if matches && !strings.ContainsAny(pattern, "\r\n") {
			require.Error(t, Check("checks", "CHECK-NOT: "+pattern, output, Options{}))
		}
	})
}
