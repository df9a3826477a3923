package lit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A filePart is what follows a line such as "//--- NAME" or "#--- NAME".
type filePart struct {
	name string
	line int // Of the separator.
	body []byte
}

// splitFile writes each part of a file to its name in a folder.
func (c *call) splitFile() (int, error) {
	keepLineNumbers := false
	var paths []string
	for _, arg := range c.args[1:] {
		switch arg {
		case "--leading-lines", "-leading-lines":
			keepLineNumbers = true
		case "--no-leading-lines", "-no-leading-lines":
			keepLineNumbers = false
		default:
			paths = append(paths, arg)
		}
	}
	if len(paths) != 2 {
		return c.fault(errors.New("write split-file [--leading-lines] FILE FOLDER"))
	}
	text, err := c.read(paths[0])
	if err != nil {
		return c.fault(err)
	}
	parts, err := cutParts(strings.TrimPrefix(text, "\ufeff"))
	if err != nil {
		return c.exit(err)
	}
	if err := c.writeParts(parts, paths[1], keepLineNumbers); err != nil {
		return c.fault(err)
	}
	return 0, nil
}

func cutParts(text string) ([]filePart, error) {
	var parts []filePart
	number := 0
	for line := range strings.Lines(text) {
		number++
		comment := 1
		if strings.HasPrefix(line, "//") {
			comment = len("//")
		}
		name, separates := strings.CutPrefix(line[comment:], "--- ")
		name = strings.TrimSpace(name)
		switch {
		case !separates && parts != nil:
			last := &parts[len(parts)-1]
			last.body = append(last.body, line...)
		case !separates:
		case !filepath.IsLocal(name):
			return nil, fmt.Errorf("the part %q on line %d must be named by a path inside the folder", name, number)
		case slices.ContainsFunc(parts, func(earlier filePart) bool { return earlier.name == name }):
			return nil, fmt.Errorf("the part %q on line %d has the name of an earlier one", name, number)
		default:
			parts = append(parts, filePart{name: name, line: number})
		}
	}
	return parts, nil
}

func (c *call) writeParts(parts []filePart, folder string, keepLineNumbers bool) error {
	// An earlier line may have used %t as a file.
	if info, err := os.Lstat(folder); err == nil && info.Mode().IsRegular() && strings.HasPrefix(folder, c.tempDir) {
		if err := os.Remove(folder); err != nil {
			return err
		}
	}
	for _, part := range parts {
		if keepLineNumbers {
			part.body = append([]byte(strings.Repeat("\n", part.line)), part.body...)
		}
		path := filepath.Join(folder, part.name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, part.body, 0o666)); err != nil {
			return err
		}
	}
	return nil
}
