package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// patience is how long the linter's findings wait for those of the run. If they always came first, the run's would flicker.
const patience = 20 * time.Millisecond

// publishDiagnostics follows the edits until ctx ends. Where they come faster than it works, it skips to the latest.
func (s *server) publishDiagnostics(ctx context.Context) {
	shown := map[uri.URI]*protocol.PublishDiagnosticsParams{}
	for {
		select {
		case <-ctx.Done():
			return
		case latest := <-s.edited:
			latest.publishAll(shown)
		}
	}
}

func (s *snapshot) publishAll(shown map[uri.URI]*protocol.PublishDiagnosticsParams) {
	for location := range shown {
		if s.open[s.nameOf(location)] == nil {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: location})
			delete(shown, location)
		}
	}
	docs := slices.DeleteFunc(slices.Collect(maps.Values(s.open)), func(doc *document) bool { return doc == s.latest })
	if s.latest != nil {
		docs = slices.Insert(docs, 0, s.latest)
	}
	for _, doc := range docs {
		if s.ctx.Err() == nil {
			s.logIfFails(func() error { return s.publish(doc, shown) })
		}
	}
	if s.client.refreshesHints && s.ctx.Err() == nil && (len(docs) > 1 || s.latest == nil) {
		s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
}

func (s *snapshot) publish(doc *document, shown map[uri.URI]*protocol.PublishDiagnosticsParams) error {
	send := func(findings []*payload.Diagnostic) {
		params := &protocol.PublishDiagnosticsParams{URI: doc.uri, Version: protocol.NewOptional(doc.version)}
		for _, finding := range findings {
			params.Diagnostics = append(params.Diagnostics, s.diagnostic(finding))
		}
		if s.ctx.Err() == nil && !reflect.DeepEqual(shown[doc.uri], params) {
			shown[doc.uri] = params
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
		}
	}
	s.working.Go(func() { // The run reads the text for itself, so it need not wait for the linter.
		s.logIfFails(func() error {
			_, _ = s.runsFor(doc.source)
			return nil
		})
	})
	complete := make(chan []*payload.Diagnostic, 1)
	s.working.Go(func() {
		defer close(complete)
		s.logIfFails(func() error {
			complete <- s.findings(doc.source)
			return nil
		})
	})
	timer := time.NewTimer(patience)
	defer timer.Stop()
	var findings []*payload.Diagnostic
	select {
	case findings = <-complete:
	case <-timer.C:
		if old := shown[doc.uri]; old == nil || old.Version != protocol.NewOptional(doc.version) {
			send(s.staticFindings(doc.source))
		}
		findings = <-complete
	}
	send(findings)
	return nil
}

// staticFindings is what the parser, the verifier and the linter say of a file.
func (s *snapshot) staticFindings(source *payload.Source) (findings []*payload.Diagnostic) {
	if _, isScratch := s.scratch.relative(source.Name()); isScratch {
		return nil
	}
	imports := occurrences(source, 0, len(source.Text()), library.ImportsAttr)
	for _, part := range s.check(source) {
		for _, finding := range part.Findings {
			switch {
			case finding.Loc.Source() == part.Source:
				findings = append(findings, finding)
			case finding.Loc.Source() == nil:
				findings = append(findings, moved(finding, source.At(0)))
			case len(imports) > 0:
				inLibrary := moved(finding, imports[0])
				inLibrary.Message = fmt.Sprintf("in %s: %s", filepath.Base(finding.Loc.Source().Name()), finding.Message)
				findings = append(findings, inLibrary)
			}
		}
	}
	return lint.Distinct(findings)
}

// moved shows a diagnostic at another place, with a note at its own.
func moved(d *payload.Diagnostic, to payload.Loc) *payload.Diagnostic {
	shown := &payload.Diagnostic{Severity: d.Severity, Loc: to, Message: d.Message, Help: d.Help}
	if d.Loc.Source() != nil && placeOf(d.Loc) != placeOf(to) {
		shown.Note(d.Loc, "it arises here")
	}
	shown.Notes = append(shown.Notes, d.Notes...)
	return shown
}

// findings adds what the runs say, each at its step. A step that the linter objects to has been explained.
func (s *snapshot) findings(source *payload.Source) []*payload.Diagnostic {
	findings := s.staticFindings(source)
	explained := map[int]bool{}
	isBroken := false
	for _, finding := range findings {
		isBroken = isBroken || finding.Severity == payload.SeverityError
		op := s.checkAt(source, finding.Loc.Offset()).opAt(finding.Loc.Offset())
		if op != nil && finding.Severity <= payload.SeverityWarning {
			explained[op.Loc().Offset()] = true
		}
	}
	runs, _ := s.runsFor(source) // Findings that are out of date are not sent.
	for _, r := range runs {
		if fault := r.loadError; fault != nil && !isBroken && placeOf(fault.Loc).file == source.Name() {
			findings = append(findings, moved(fault, source.At(fault.Loc.Offset())))
		}
		for _, said := range r.reports {
			inFile := slices.IndexFunc(said.path, func(loc payload.Loc) bool { return placeOf(loc).file == source.Name() })
			switch {
			case inFile >= 0 && !explained[said.path[inFile].Offset()]:
				findings = append(findings, moved(said.Diagnostic, source.At(said.path[inFile].Offset())))
			case inFile < 0 && r.plan.payload == source.Name() && said.Severity <= payload.SeverityWarning:
				findings = append(findings, moved(said.Diagnostic, targetIn(source, said.Diagnostic)))
			}
		}
	}
	return lint.Distinct(findings)
}

// targetIn is where a payload shows the failure of a schedule that stands elsewhere.
func targetIn(source *payload.Source, d *payload.Diagnostic) payload.Loc {
	for _, note := range d.Notes {
		if placeOf(note.Loc).file == source.Name() {
			return source.At(note.Loc.Offset())
		}
	}
	return source.At(0)
}

func (s *snapshot) diagnostic(d *payload.Diagnostic) protocol.Diagnostic {
	severities := [...]protocol.DiagnosticSeverity{
		payload.SeverityError: protocol.DiagnosticSeverityError, payload.SeverityWarning: protocol.DiagnosticSeverityWarning,
		payload.SeverityRemark: protocol.DiagnosticSeverityInformation, payload.SeverityNote: protocol.DiagnosticSeverityHint,
	}
	shown := protocol.Diagnostic{Range: rangeOf(d.Loc), Severity: severities[d.Severity], Source: protocol.NewOptional("tinytile")}
	message := d.Message
	for _, note := range d.Notes {
		if location, ok := s.location(note.Loc); ok {
			related := protocol.DiagnosticRelatedInformation{Location: location, Message: validText(note.Message)}
			shown.RelatedInformation = append(shown.RelatedInformation, related)
		} else {
			message += "\nnote: " + note.Message
		}
	}
	if d.Help != "" {
		message += "\nhelp: " + d.Help
	}
	shown.Message = protocol.String(validText(message))
	return shown
}

// validText makes text fit for JSON. A string in a schedule may hold any bytes.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
