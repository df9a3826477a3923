package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/command"
)

func TestEveryFlagIsInTheManual(t *testing.T) {
	pages, err := filepath.Glob(checkout + "/docs/*.md")
	require.NoError(t, err)
	var manual strings.Builder
	for _, path := range pages {
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		manual.Write(page)
	}
	help := func(name string) string {
		var text strings.Builder
		require.Zero(t, command.Tool{}.Run(t.Context(), strings.Fields(name+" --help"), nil, &text, &text))
		return text.String()
	}
	_, others, _ := strings.Cut(help(""), "Other commands")
	names := regexp.MustCompile(`(?m)^  \w+`).FindAllString(others, -1)
	require.NotEmpty(t, names)
	for _, name := range append(names, "") {
		for _, flag := range regexp.MustCompile(`(?m)^  (?:(-\w), )?(--[\w-]+)`).FindAllStringSubmatch(help(name), -1) {
			named := regexp.MustCompile(flag[2]+`[^\w-]`).MatchString(manual.String()) ||
				flag[1] != "" && strings.Contains(manual.String(), "`"+flag[1])
			assert.True(t, named, "no page mentions %s %s", name, flag[2])
		}
	}
}
