package upstream

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
)

// A reply is what mlir-opt wrote to standard error about a text.
type reply struct {
	messages string
	whole    *payload.Op                        // What the text stands for, if that is an op.
	at       func(line, column int) payload.Loc // Where a place in the text is for the user.
}

func (r reply) loc() payload.Loc {
	if r.whole == nil {
		return payload.Loc{}
	}
	return r.whole.Loc()
}

// diagnostics places the messages in the user's file, and returns the text that belongs to none.
func (r reply) diagnostics() (list []*payload.Diagnostic, printed string) {
	severities := []string{
		payload.SeverityError:   "error",
		payload.SeverityWarning: "warning",
		payload.SeverityRemark:  "remark",
		payload.SeverityNote:    "note",
	}
	// A message may be followed by a line of source, and one that points into that.
	pattern := regexp.MustCompile(`(?m)^(?:([^:\n]*):(\d+)(?::(\d+))?: )?(error|warning|remark|note): (.*)(?:\n.*\n[ \t~]*\^.*)?\n?`)
	for _, match := range pattern.FindAllStringSubmatch(r.messages, -1) {
		file := match[1]
		severity := payload.Severity(slices.Index(severities, match[4]))
		message := match[5]
		d := &payload.Diagnostic{Severity: severity, Loc: r.loc(), Message: strings.TrimSpace(message)}
		if line, _ := strconv.Atoi(match[2]); line > 0 && file == inputName {
			column, _ := strconv.Atoi(match[3])
			d.Loc = r.at(line, column)
		}
		if last := len(list) - 1; d.Severity == payload.SeverityNote && last >= 0 {
			list[last].Notes = append(list[last].Notes, d)
		} else {
			list = append(list, d)
		}
	}
	return list, pattern.ReplaceAllString(r.messages, "")
}

// failure is the error for a run that did not succeed.
func (t *Tool) failure(err error, r reply) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	list, _ := r.diagnostics()
	first := slices.IndexFunc(list, func(d *payload.Diagnostic) bool { return d.Severity == payload.SeverityError })
	headline, _, _ := strings.Cut(strings.TrimSpace(r.messages), "\n")
	says := func(text string) bool { return strings.Contains(r.messages, text) }
	switch {
	case t.ctx.Err() != nil || errors.As(err, new(pipeline.Unrunnable)):
		return err
	case !exited:
		return pipeline.Unrunnable{Err: fmt.Errorf("%s cannot be run: %w", t.path, err)}
	case !exit.Exited() || says("Stack dump:"):
		subject := "input"
		if r.whole != nil {
			subject = r.whole.Name()
		}
		crash := payload.Errorf(r.loc(), "%s crashed on this %s (%v)", t.path, subject, exit)
		if reason := regexp.MustCompile(`(?m)^.*(Assertion|LLVM ERROR|UNREACHABLE).*$`).FindString(r.messages); reason != "" {
			crash.Note(r.loc(), "it said: %s", reason)
		}
		return crash
	case says("failed to add `") || says("PassPipeline Parser") || r.whole != nil && says("unregistered operation '"):
		if _, reason, found := strings.Cut(headline, "error: "); found {
			headline = reason
		}
		return pipeline.Unrunnable{Err: errors.New(t.path + " refuses it: " + strings.TrimPrefix(headline, "<Pass-Options-Parser>: "))}
	case first < 0:
		return payload.Errorf(r.loc(), "%s", strings.TrimSuffix(t.path+" ended with "+exit.Error()+": "+headline, ": "))
	}
	failure := list[first]
	for _, other := range list[first+1:] {
		failure.Note(other.Loc, "and: %s", other.Message)
	}
	failure.Message += " (says " + t.path + ")"
	return failure
}
