package filecheck

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// Run is the FileCheck command: args name the file of checks and the flags, with one dash or two.
func Run(args []string, stdin io.Reader) error {
	var opts Options
	flags := pflag.NewFlagSet("FileCheck", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var morePrefixes []string
	flags.StringSliceVar(&opts.Prefixes, "check-prefix", nil, "")
	flags.StringSliceVar(&morePrefixes, "check-prefixes", nil, "")
	flags.StringSliceVar(&opts.CommentPrefixes, "comment-prefixes", nil, "")
	flags.StringArrayVarP(&opts.Defines, "define", "D", nil, "")
	flags.StringArrayVar(&opts.ImplicitNot, "implicit-check-not", nil, "")
	flags.BoolVar(&opts.AllowDAGOverlap, "allow-deprecated-dag-overlap", false, "")
	flags.BoolVar(&opts.AllowEmpty, "allow-empty", false, "")
	flags.BoolVar(&opts.AllowUnusedPrefixes, "allow-unused-prefixes", false, "")
	flags.BoolVar(&opts.IgnoreCase, "ignore-case", false, "")
	flags.BoolVar(&opts.MatchFullLines, "match-full-lines", false, "")
	flags.BoolVar(&opts.ScopeVariables, "enable-var-scope", false, "")
	flags.BoolVar(&opts.StrictWhitespace, "strict-whitespace", false, "")
	flags.IntVar(&opts.Context, "dump-input-context", 0, "")
	inputFile := flags.String("input-file", "-", "")
	// These choose among LLVM's ways to show a failure, and change no verdict.
	flags.String("dump-input", "", "")
	flags.String("dump-input-filter", "", "")
	flags.Bool("color", false, "")
	flags.Bool("v", false, "")
	flags.Bool("vv", false, "")

	if err := flags.Parse(withTwoDashes(args, flags)); err != nil {
		return fmt.Errorf("FileCheck: %w", err)
	}
	if flags.NArg() != 1 {
		return errors.New("FileCheck takes one file of checks, usually %s")
	}
	opts.Prefixes = append(opts.Prefixes, morePrefixes...)
	checks, err := os.ReadFile(flags.Arg(0))
	if err != nil {
		return fmt.Errorf("FileCheck: %w", err)
	}
	var output []byte
	if *inputFile == "-" {
		output, err = io.ReadAll(stdin)
	} else {
		output, err = os.ReadFile(*inputFile)
	}
	if err != nil {
		return fmt.Errorf("FileCheck: %w", err)
	}
	return Check(flags.Arg(0), string(checks), string(output), opts)
}

func withTwoDashes(args []string, flags *pflag.FlagSet) []string {
	out := make([]string, len(args))
	isValue := false
	for i, arg := range args {
		out[i] = arg
		if isValue || len(arg) < 2 || arg[0] != '-' {
			isValue = false
			continue
		}
		bare := strings.TrimLeft(arg, "-")
		if strings.HasPrefix(bare, "D") {
			out[i] = "-" + bare
			continue
		}
		out[i] = "--" + bare
		flag := flags.Lookup(bare)
		isValue = flag != nil && flag.NoOptDefVal == ""
	}
	return out
}
