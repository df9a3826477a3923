package command

import (
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/payload"
)

func TestEveryCommandHasHelpWithExamplesThatParse(t *testing.T) {
	word := regexp.MustCompile(`(?:'[^']*'|\S)+`)
	for _, c := range append(subcommands(), &applyCommand) {
		help := invoke(t.Context(), Tool{}, "", strings.Fields(c.name+" --help")...)
		require.Equal(t, outcome{0, help.stdout, ""}, help, c.name)
		assert.Equal(t, help, invoke(t.Context(), Tool{}, "", strings.Fields("help "+c.name)...))
		_, examples, found := strings.Cut(help.stdout, "\nExamples:\n")
		require.True(t, found, c.name)
		examples, _, _ = strings.Cut(examples, "\n\n")
		require.Contains(t, examples, c.invocation())
		for example := range strings.Lines(examples) {
			args := word.FindAllString(example, -1)[1:]
			assert.Equal(t, help, invoke(t.Context(), Tool{}, "", append(args, "--help")...), example)
		}
	}
}

func TestOwnBinaryGoesByItsOwnName(t *testing.T) {
	assert.Contains(t, invoke(t.Context(), Tool{Name: "mine", Extensions: []payload.Extension{{}}}, "", "run", "-h").stdout,
		"Usage: mine run ")
}

func TestVersionSaysWhatWasBuilt(t *testing.T) {
	info := &debug.BuildInfo{
		Main: debug.Module{Version: "v1.2.3"},
		Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "abc"}, {Key: "vcs.time", Value: "noon"},
			{Key: "vcs.modified", Value: "true"}},
	}
	assert.Contains(t, Tool{}.describeBuild(info), "tinytile-interp v1.2.3\ncommit:     abc, of noon, with changes\n")

	info.Deps = []*debug.Module{{Path: modulePath, Version: "v0.4.0"}}
	own := Tool{Extensions: []payload.Extension{{Ops: []*payload.OpDef{{Name: "my.op"}}}}}.describeBuild(info)
	assert.Contains(t, own, "tinytile-interp v0.4.0\nbuilt with:")
	assert.Contains(t, own, "adds:       my.op\n")
}
