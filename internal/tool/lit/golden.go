package lit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/atomicfile"
	"github.com/tinytile/tinytile/internal/support/textdiff"
)

// isGolden reports whether a file's name marks it as expected output. No other file is ever rewritten.
func isGolden(path string) bool {
	name := filepath.Base(path) + "."
	return strings.Contains(name, ".golden.") || strings.Contains(name, ".expected.")
}

// golden compares its standard input with a golden file, by default the test's name and ".golden".
func (c *call) golden() (int, error) {
	path := append(c.args, c.abs+".golden")[1]
	if len(c.args) > 2 || !isGolden(path) {
		return c.fault(errors.New("name at most one file, with .golden or .expected in its name"))
	}
	output, err := c.read("-")
	if err != nil {
		return c.fault(err)
	}
	return c.compareWithGolden(path, output, nil)
}

func (c *call) diff() (int, error) {
	c.args = slices.DeleteFunc(c.args, func(arg string) bool { return arg == "--strip-trailing-cr" })
	flags, paths, ok := c.split("buw")
	if !ok || len(paths) != 2 {
		return 0, errNotBuiltIn
	}
	var key func(string) string
	if flags.has("w") {
		key = func(line string) string { return strings.Join(strings.Fields(line), "") }
	} else if flags.has("b") {
		key = func(line string) string { return strings.Join(strings.Fields("."+line), " ") }
	}
	stored := func(path string) bool { return isGolden(path) && !strings.HasPrefix(path, c.tempDir) }
	if stored(paths[1]) && !stored(paths[0]) {
		slices.Reverse(paths)
	}
	second, err := c.read(paths[1])
	if err != nil {
		return c.fault(err)
	}
	if stored(paths[0]) && !stored(paths[1]) {
		return c.compareWithGolden(paths[0], second, key)
	}
	first, err := c.read(paths[0])
	if err != nil {
		return c.fault(err)
	}
	changes := textdiff.Unified(plainText(first), plainText(second), textdiff.Options{OldName: paths[0], NewName: paths[1], Key: key})
	if changes == "" {
		return 0, nil
	}
	fmt.Fprint(c.stdout, changes)
	return 1, nil
}

// plainText undoes what editors and version control do to a file unasked.
func plainText(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

func (c *call) compareWithGolden(path, output string, key func(string) string) (int, error) {
	stored, err := c.read(path)
	absent := errors.Is(err, fs.ErrNotExist)
	if err != nil && !absent {
		return c.fault(err)
	}
	// If two commands share a golden file, the second has to agree with the first.
	shared := slices.Contains(c.compared, path)
	c.compared = append(c.compared, path)
	output = c.portable(plainText(output), true)
	changes := textdiff.Unified(plainText(stored), output, textdiff.Options{OldName: path, NewName: "the output", Key: key})
	switch {
	case !absent && changes == "":
		return 0, nil
	case absent && !c.update:
		return c.fault(fmt.Errorf("there is no file %s; --update writes it", path))
	case shared:
		fmt.Fprintf(c.stderr, "error: the output differs from %s, which an earlier command of this test matched\n%s", path, changes)
		return 1, nil
	case !c.update:
		fmt.Fprintf(c.stderr, "error: the output differs from %s; if it is right, --update rewrites the file\n%s", path, changes)
		return 1, nil
	}
	if strings.Contains(stored, "\r\n") {
		output = strings.ReplaceAll(output, "\n", "\r\n")
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), atomicfile.Write(path, []byte(output))); err != nil {
		return c.fault(err)
	}
	c.updated = append(c.updated, c.portable(path, false))
	return 0, nil
}
