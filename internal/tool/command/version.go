package command

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

const (
	modulePath  = "github.com/tinytile/tinytile"
	mlirRelease = "22"
)

// release is set by the Makefile. Other builds take their version from what Go records.
var release string

var versionCommand = command{
	name:     "version",
	summary:  "Says what was built: the version, the commit, the platform and any extensions.",
	examples: []string{""},
	declare: func(s *session, _ *pflag.FlagSet) func([]string) error {
		return func(args []string) error {
			if len(args) > 0 {
				return usagef("version takes no arguments, but is given %q", args)
			}
			info, _ := debug.ReadBuildInfo()
			return s.print(s.tool.describeBuild(cmp.Or(info, &debug.BuildInfo{})), nil)
		}
	},
}

func (t Tool) describeBuild(info *debug.BuildInfo) string {
	version := info.Main.Version
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	for _, dependency := range info.Deps {
		if dependency.Path == modulePath { // A user's own binary, whose commit is not ours.
			version = cmp.Or(dependency.Replace, dependency).Version
			clear(settings)
		}
	}
	text := fmt.Sprintf("%s %s\n", program, cmp.Or(release, strings.Trim(version, "()"), "devel"))
	if commit := settings["vcs.revision"]; commit != "" {
		changes := ""
		if settings["vcs.modified"] == "true" {
			changes = ", with changes"
		}
		text += fmt.Sprintf("commit:     %s, of %s%s\n", commit, settings["vcs.time"], changes)
	}
	text += fmt.Sprintf("built with: %s for %s/%s\nreads:      MLIR %s\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, mlirRelease)
	var added []string
	for _, extension := range t.Extensions {
		for _, def := range extension.Ops {
			added = append(added, def.Name)
		}
		for _, pass := range extension.Passes {
			added = append(added, "--"+pass.Name)
		}
	}
	if added != nil {
		text += "adds:       " + strings.Join(added, ", ") + "\n"
	}
	return text
}
