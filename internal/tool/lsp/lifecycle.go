package lsp

import (
	"context"
	"maps"
	"strings"

	"go.lsp.dev/protocol"
)

func (s *server) initialize(ctx context.Context, data []byte) (any, error) {
	// Only these parts are read, since older clients send others in forms that the protocol no longer has.
	params, err := decode[struct {
		RootURI          string `json:"rootUri"`
		WorkspaceFolders []struct {
			URI string `json:"uri"`
		} `json:"workspaceFolders"`
		ClientInfo struct {
			Name string `json:"name"`
		} `json:"clientInfo"`
		Capabilities protocol.LSPAny `json:"capabilities"`
	}](data)
	if err != nil {
		return nil, err
	}
	s.client = abilities{
		snippets:       offers(params.Capabilities, "textDocument", "completion", "completionItem", "snippetSupport"),
		showsDocuments: offers(params.Capabilities, "window", "showDocument", "support"),
		refreshesHints: offers(params.Capabilities, "workspace", "inlayHint", "refreshSupport"),
	}
	if params.ClientInfo.Name == "helix" { // It shows documents without saying so, and only one line of a message.
		s.client.showsDocuments = true
	}
	s.disk = &disk{}
	s.disk.addRoot(params.RootURI)
	for _, folder := range params.WorkspaceFolders {
		s.disk.addRoot(folder.URI)
	}
	s.current = newSnapshot(ctx, s, map[string]*document{}, nil)
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tinytile-interp"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
			},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{"%", "@", `"`, ".", "!"}},
			RenameProvider:         &protocol.RenameOptions{PrepareProvider: new(true)},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{showPayload, showDiff}},
			HoverProvider:          yes, InlayHintProvider: yes, CodeActionProvider: yes, DocumentFormattingProvider: yes,
			DefinitionProvider: yes, ImplementationProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes,
			DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes,
		},
	}, nil
}

// offers reports whether the capability at a path of names is true.
func offers(capabilities protocol.LSPAny, path ...string) bool {
	for _, name := range path {
		var members protocol.LSPObject
		if protocol.Unmarshal(capabilities, &members) != nil {
			return false
		}
		capabilities = members[name]
	}
	return string(capabilities) == "true"
}

// notified applies a notification. Those that it does not know need no answer.
func (s *server) notified(method string, data []byte) error {
	if s.current == nil {
		return nil
	}
	switch method {
	case protocol.MethodTextDocumentDidOpen:
		params, err := decode[protocol.DidOpenTextDocumentParams](data)
		if err != nil {
			return err
		}
		opened := params.TextDocument
		s.update(s.nameOf(opened.URI), newDocument(opened.URI, s.nameOf(opened.URI), opened.Version, opened.Text))
	case protocol.MethodTextDocumentDidChange:
		params, err := decode[protocol.DidChangeTextDocumentParams](data)
		if err != nil {
			return err
		}
		return s.change(params)
	case protocol.MethodTextDocumentDidClose:
		params, err := decode[protocol.DidCloseTextDocumentParams](data)
		if err != nil {
			return err
		}
		s.update(s.nameOf(params.TextDocument.URI), nil)
	case protocol.MethodTextDocumentDidSave, protocol.MethodWorkspaceDidChangeWatchedFiles:
		s.disk.expire()
		s.update("", nil)
	}
	return nil
}

func (s *server) change(params *protocol.DidChangeTextDocumentParams) error {
	doc, err := s.current.document(params.TextDocument.URI)
	if err != nil {
		return err
	}
	for _, change := range params.ContentChanges {
		var text string
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			start := offsetOf(doc.text(), change.Range.Start)
			end := max(offsetOf(doc.text(), change.Range.End), start)
			text = strings.Join([]string{doc.text()[:start], change.Text, doc.text()[end:]}, "")
		}
		doc = newDocument(doc.uri, doc.source.Name(), params.TextDocument.Version, text)
	}
	s.update(doc.source.Name(), doc)
	return nil
}

// update puts a document under a name, or none, and starts over.
func (s *server) update(name string, doc *document) {
	old := s.current
	old.cancel()
	open := maps.Clone(old.open)
	delete(open, name)
	if doc != nil {
		open[name] = doc
	}
	s.current = newSnapshot(old.lifetime, s, open, doc)
	select {
	case <-s.edited:
	default:
	}
	s.edited <- s.current
}
