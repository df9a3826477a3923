package upstream

import (
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
)

// diagnostics reads what mlir-opt says, and places it in the payload.
func (p *parcel) diagnostics(messages string) (list []*payload.Diagnostic) {
	severities := []string{
		payload.SeverityError:   "error",
		payload.SeverityWarning: "warning",
		payload.SeverityRemark:  "remark",
		payload.SeverityNote:    "note",
	}
	pattern := regexp.MustCompile(`(?m)^(?:([^:\n]*):(\d+)(?::\d+)?: )?(error|warning|remark|note): (.*)`)
	for _, match := range pattern.FindAllStringSubmatch(messages, -1) {
		d := &payload.Diagnostic{
			Severity: payload.Severity(slices.Index(severities, match[3])),
			Loc:      p.target.Loc(),
			Message:  strings.TrimSpace(match[4]),
		}
		if line, err := strconv.Atoi(match[2]); err == nil && match[1] == inputName {
			d.Loc = p.at(line)
		}
		if last := len(list) - 1; d.Severity == payload.SeverityNote && last >= 0 {
			list[last].Notes = append(list[last].Notes, d)
		} else {
			list = append(list, d)
		}
	}
	return list
}

// failure is the error for a run that did not succeed.
func (p *parcel) failure(path string, exit *exec.ExitError, messages string) error {
	list := p.diagnostics(messages)
	first := slices.IndexFunc(list, func(d *payload.Diagnostic) bool { return d.Severity == payload.SeverityError })
	switch {
	case !exit.Exited() || strings.Contains(messages, "Stack dump:"):
		crash := payload.Errorf(p.target.Loc(), "%s crashed on this %s (%v)", path, p.target.Name(), exit)
		if reason := regexp.MustCompile(`(?m)^.*(Assertion|LLVM ERROR|UNREACHABLE).*$`).FindString(messages); reason != "" {
			crash.Note(p.target.Loc(), "it said: %s", reason)
		}
		return crash
	case strings.Contains(messages, "failed to add `") || strings.Contains(messages, "PassPipeline Parser"):
		line, _, _ := strings.Cut(strings.TrimSpace(messages), "\n")
		if _, reason, found := strings.Cut(line, "error: "); found {
			line = reason
		}
		return pipeline.Unrunnable{Err: errors.New(path + " refuses it: " + strings.TrimPrefix(line, "<Pass-Options-Parser>: "))}
	case first < 0:
		line, _, _ := strings.Cut(strings.TrimSpace(messages), "\n")
		return payload.Errorf(p.target.Loc(), "%s", strings.TrimSuffix(path+" ended with "+exit.Error()+": "+line, ": "))
	}
	failure := list[first]
	for _, other := range list[first+1:] {
		failure.Note(other.Loc, "and: %s", other.Message)
	}
	failure.Message = path + ": " + failure.Message
	return failure
}
