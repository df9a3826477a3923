package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tinytile/tinytile/internal/support/atomicfile"
	"github.com/tinytile/tinytile/internal/support/heap"
	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// oneFile returns the one operand that most commands take.
func (s *session) oneFile(args []string) (string, error) {
	if len(args) == 1 && (strings.ContainsAny(args[0], "./-") || s.command.name != "") {
		return args[0], nil
	}
	if len(args) == 0 {
		return "", usagef("name an input file, or - for standard input")
	}
	var names []string
	for _, c := range s.subcommands {
		names = append(names, c.name)
	}
	if _, missing := os.Stat(args[0]); missing != nil && spell.Nearest(args[0], names) != "" {
		return "", usagef("%q is not a command; did you mean %s?", args[0], spell.Nearest(args[0], names))
	}
	if len(args) == 1 {
		return args[0], nil
	}
	return "", usagef("there must be one input file, not %d: %q", len(args), args)
}

// readSource reads a file, or standard input for "-".
func (s *session) readSource(path string) (*payload.Source, error) {
	if source := s.sources[path]; source != nil {
		return source, nil
	}
	source, err := s.decodeSource(path)
	if err != nil {
		return nil, err
	}
	heap.ExpectInput(len(source.Text()))
	if s.sources == nil {
		s.sources = map[string]*payload.Source{}
	}
	s.sources[path] = source
	return source, nil
}

func (s *session) decodeSource(path string) (*payload.Source, error) {
	if path == "-" {
		data, err := inputfile.ReadStream(s.stdin)
		if err != nil {
			return nil, fmt.Errorf("cannot read standard input: %w", err)
		}
		return s.decode("<stdin>", data)
	}
	data, err := inputfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return s.decode(path, data)
}

// writeOutput writes to standard output for "" or "-", and otherwise replaces a file atomically.
func (s *session) writeOutput(path string, write func(io.Writer) error) error {
	if err := s.strict.failure(); err != nil {
		return err
	}
	if path == "" || path == "-" {
		return write(s.stdout)
	}
	return atomicfile.WriteFunc(path, func(w io.Writer) error { return errors.Join(write(w), s.ctx.Err()) })
}
