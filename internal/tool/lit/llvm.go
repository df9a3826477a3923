package lit

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// UseLLVM gives tests what MLIR's own lit configuration does, from the installation that holds the program mlirOpt:
// its other tools under their plain names, and the substitutions for its libraries.
func (o *Options) UseLLVM(mlirOpt string) error {
	path, err := exec.LookPath(mlirOpt)
	if err != nil {
		return err
	}
	path, err = filepath.Abs(withoutLinks(path))
	o.ToolDir = filepath.Dir(path)
	libraries := filepath.Join(filepath.Dir(o.ToolDir), "lib")
	extension := ".so"
	if runtime.GOOS == "darwin" {
		extension = ".dylib"
	}
	names := map[string]string{"%shlibext": extension, "%mlir_lib_dir": libraries, "%llvm_lib_dir": libraries}
	for _, name := range []string{"mlir_runner_utils", "mlir_c_runner_utils", "mlir_async_runtime", "mlir_float16_utils"} {
		found, _ := filepath.Glob(filepath.Join(libraries, "lib"+name+extension+"*")) // Debian adds the version.
		if found != nil {
			names["%"+name] = found[0]
		}
	}
	for name, text := range names {
		o.substitute(name, text)
	}
	return err
}

// substitute adds a substitution, unless there is one of that name.
func (o *Options) substitute(name, text string) {
	if o.Substitutions == nil {
		o.Substitutions = map[string]string{}
	}
	if _, given := o.Substitutions[name]; !given {
		o.Substitutions[name] = text
	}
}

// findProgram is the path to run for a command's name.
func (o *Options) findProgram(name string) string {
	if _, err := exec.LookPath(name); err == nil || o.ToolDir == "" {
		return name
	}
	if path, err := exec.LookPath(filepath.Join(o.ToolDir, name)); err == nil {
		return path
	}
	return name
}

var excludesSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^config\.excludes(?: *\+?= *|\.(?:add|append|extend|update)\()([\[{][^\]}]*|["'][^)]*)`)
})

// excludedIn lists the names that a folder's lit configuration leaves out. The configuration is Python, of which
// only unconditional statements that give config.excludes literal names are understood.
func excludedIn(folder string) (names []string) {
	for _, config := range []string{"lit.local.cfg", "lit.cfg", "lit.cfg.py"} {
		text, _ := os.ReadFile(filepath.Join(folder, config)) // Most folders have none.
		for _, statement := range excludesSyntax().FindAllStringSubmatch(string(text), -1) {
			pieces := strings.Split(strings.ReplaceAll(statement[1], "'", `"`), `"`)
			for i := 1; i < len(pieces); i += 2 {
				names = append(names, pieces[i])
			}
		}
	}
	return names
}
