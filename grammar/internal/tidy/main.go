// Command tidy finishes the code that ANTLR generated in a folder: it removes the side files and
// the unreachable statements that go vet reports, and refuses a grammar that is not LL(1).
package main

import (
	"bytes"
	"errors"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

func main() {
	if err := tidy(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func tidy(folder string) error {
	for _, name := range []string{"Closed.interp", "Closed.tokens"} {
		if err := os.Remove(filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	path := filepath.Join(folder, "closed_parser.go")
	code, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if bytes.Contains(code, []byte("AdaptivePredict")) {
		return errors.New("the grammar needs more than one token of lookahead")
	}
	code = regexp.MustCompile(`(?m)^\s*goto errorExit // Trick.*\n`).ReplaceAll(code, nil)
	code = regexp.MustCompile(`(?ms)^func .*?^}$`).ReplaceAllFunc(code, func(function []byte) []byte {
		if bytes.Contains(function, []byte("goto errorExit")) {
			return function
		}
		return bytes.Replace(function, []byte("errorExit:"), nil, 1)
	})
	if code, err = format.Source(code); err != nil {
		return err
	}
	return os.WriteFile(path, code, 0o644)
}
