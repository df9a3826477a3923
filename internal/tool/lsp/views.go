package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/textdiff"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// The commands. Each takes a file and a position in a step, as a hover does, and returns its text.
const (
	showPayload = "tinytile.showPayload"
	showDiff    = "tinytile.showDiff"
)

// viewActions offers the commands for the step at an offset.
func (s *snapshot) viewActions(doc *document, offset int) (actions []protocol.CodeAction) {
	step := s.checkAt(doc.source, offset).stepAt(offset)
	if step == nil || s.plansFor(doc.source) == nil {
		return nil
	}
	argument, _ := protocol.Marshal(&protocol.TextDocumentPositionParams{ // It is a plain value.
		TextDocument: protocol.TextDocumentIdentifier{URI: doc.uri}, Position: rangeOf(step.Loc()).Start,
	})
	for _, view := range [][2]string{{showPayload, "Show the payload after this step"}, {showDiff, "Show what this step changes"}} {
		command := protocol.Command{Title: view[1], Command: view[0], Arguments: []protocol.LSPAny{argument}}
		actions = append(actions, protocol.CodeAction{Title: view[1], Command: command})
	}
	return actions
}

func (s *snapshot) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	if params.Command != showPayload && params.Command != showDiff || len(params.Arguments) != 1 {
		return nil, invalidf("the commands are %s and %s, and each takes one argument", showPayload, showDiff)
	}
	at, err := decode[protocol.TextDocumentPositionParams](params.Arguments[0])
	if err != nil {
		return nil, err
	}
	source, offset, err := s.cursor(*at)
	if err != nil {
		return nil, err
	}
	step := s.checkAt(source, offset).stepAt(offset)
	if step == nil {
		return nil, invalidf("there is no step at this position")
	}
	text, err := s.view(step, params.Command == showDiff)
	if err != nil {
		return nil, err
	}
	text = validText(text)
	if !s.client.showsDocuments {
		s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: text})
		return text, nil
	}
	stem := strings.TrimSuffix(filepath.Base(source.Name()), ".mlir")
	suffix := map[string]string{showPayload: "mlir", showDiff: "diff"}[params.Command]
	path, err := s.scratch.write(fmt.Sprintf("%s-after-line-%d.%s", stem, step.Loc().Line(), suffix), text)
	if err != nil {
		return nil, err
	}
	s.ask(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)})
	return text, nil
}

// view runs the schedule again, up to the end of a step's first run.
func (s *snapshot) view(step *payload.Op, asDiff bool) (string, error) {
	for _, p := range s.plansFor(step.Loc().Source()) {
		found := make(chan string, 1)
		s.execute(p, func(program *interp.Program) interp.Observer {
			return stepPrinter(program, placeOf(step.Loc()), asDiff, found)
		})
		if len(found) > 0 {
			return <-found, nil
		}
	}
	return "", cmp.Or(s.ctx.Err(), fmt.Errorf("no run gets past the step on line %d", step.Loc().Line()))
}

// stepPrinter prints the payload at a step, and then ends the run.
func stepPrinter(program *interp.Program, at place, asDiff bool, found chan<- string) interp.Observer {
	var options grammar.PrintOptions
	if asDiff { // Values keep their names, so that one new op does not renumber all that follows.
		names := map[*payload.Value]string{}
		options.LocalScope = true
		options.ValueName = func(v *payload.Value) string {
			if names[v] == "" {
				names[v] = fmt.Sprint("v", len(names))
			}
			return names[v]
		}
	}
	subject := program.Payload
	before := ""
	return interp.Observer{
		Before: func(step *interp.Step) error {
			if placeOf(step.Op.Loc()) != at {
				return nil
			}
			subject = cmp.Or(outermostTarget(step), subject)
			if asDiff {
				before = grammar.Text(subject, options) + "\n"
			}
			return nil
		},
		After: func(step *interp.Step, _ error) error {
			if placeOf(step.Op.Loc()) != at {
				return nil
			}
			text := grammar.Text(subject, options)
			if asDiff {
				unindented := func(line string) string { return strings.TrimLeft(line, " ") }
				text = textdiff.Unified(before, text+"\n", textdiff.Options{OldName: "before", NewName: "after", Key: unindented})
			}
			select {
			case found <- cmp.Or(text, "This step changes nothing.\n"):
			default:
			}
			return context.Canceled
		},
	}
}

// outermostTarget is the payload that a step works on, which in transform.alternatives is a copy; or nil.
func outermostTarget(step *interp.Step) *payload.Op {
	if step.Op.NumOperands() == 0 || len(step.Handles.Get(step.Op.Operand(0)).Ops()) == 0 {
		return nil
	}
	op := step.Handles.Get(step.Op.Operand(0)).Ops()[0]
	for op.Parent() != nil {
		op = op.Parent()
	}
	return op
}
