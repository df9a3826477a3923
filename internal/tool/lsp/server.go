// Package lsp is the language server. It answers with the parser, the linter and the interpreter of the command line.
//
// Each edit makes a new snapshot of the open files, and cancels the one before. One goroutine reads messages and applies
// edits in order; each request then runs in a goroutine of its own, on the snapshot of its time. What is derived from a
// snapshot is computed on demand, at most once, and is dropped with it.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tinytile/tinytile/internal/support/longlived"
	"github.com/tinytile/tinytile/payload"
)

// Options configures a server. A limit that is 0 has its default.
type Options struct {
	// Context has the ops and passes.
	Context *payload.Context
	// TimeLimit bounds a run of a schedule, and OpLimit the ops that it may create.
	TimeLimit time.Duration
	OpLimit   int
}

// ErrNoShutdown says that the client left without asking the server to shut down.
var ErrNoShutdown = errors.New("the client left without a shutdown request")

type server struct {
	Options
	stream  jsonrpc2.Stream
	calls   atomic.Int64
	working sync.WaitGroup
	catalog *catalog
	scratch *scratch
	// runners has a token for each run in progress.
	runners chan struct{}
	// edited holds the latest snapshot whose diagnostics are still due.
	edited chan *snapshot

	// The goroutine that reads messages owns these. Others read the first two only after initialization.
	client     abilities
	disk       *disk
	current    *snapshot
	isShutDown bool
}

// abilities is what the client can do.
type abilities struct {
	snippets, showsDocuments, refreshesHints bool
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

// Serve talks to one client until that leaves or ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	longlived.TurnOn()
	s := &server{
		Options: options, stream: jsonrpc2.NewStream(pipes{in, out}), catalog: newCatalog(options.Context), scratch: &scratch{},
		runners: make(chan struct{}, mostRunners), edited: make(chan *snapshot, 1),
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, s.scratch.remove) // A signal does not end a read.
	s.working.Go(func() { s.publishDiagnostics(ctx) })
	err := s.read(ctx)
	cancel()
	s.working.Wait()
	s.scratch.remove()
	return err
}

// read has a loop of its own, since the library's connection ends at the first message that is malformed.
func (s *server) read(ctx context.Context) error {
	for {
		message, _, err := s.stream.Read(ctx)
		if errors.Is(err, jsonrpc2.ErrInvalidHeader) {
			err = jsonrpc2.NewError(jsonrpc2.ParseError, "the message has no valid Content-Length header")
		}
		switch {
		case errors.As(err, new(*jsonrpc2.Error)):
			s.reply(jsonrpc2.ID{}, nil, err)
		case errors.Is(err, io.EOF):
			return s.exitStatus()
		case err != nil:
			return err
		}
		switch message := message.(type) {
		case *jsonrpc2.Call:
			s.call(ctx, message)
		case *jsonrpc2.Notification:
			if message.Method() == protocol.MethodExit {
				return s.exitStatus()
			}
			s.logIfFails(func() error { return s.notified(message.Method(), message.Params()) })
		}
	}
}

func (s *server) exitStatus() error {
	if s.isShutDown {
		return nil
	}
	return ErrNoShutdown
}

// A handler reads a request's parameters, and returns the work that answers it.
type handler func(params []byte) (func(*snapshot) (any, error), error)

func handle[P any](answer func(*snapshot, *P) (any, error)) handler {
	return func(data []byte) (func(*snapshot) (any, error), error) {
		params, err := decode[P](data)
		return func(s *snapshot) (any, error) { return answer(s, params) }, err
	}
}

func decode[P any](data []byte) (*P, error) {
	params := new(P)
	if err := protocol.Unmarshal(append([]byte(nil), data...), params); err != nil { // The stream reuses its buffer.
		return nil, invalidf("the parameters are malformed: %v", err)
	}
	return params, nil
}

func invalidf(format string, args ...any) error {
	return jsonrpc2.NewError(jsonrpc2.InvalidParams, fmt.Sprintf(format, args...))
}

func handlerOf(method string) handler {
	return map[string]handler{
		protocol.MethodTextDocumentHover:             handle((*snapshot).hover),
		protocol.MethodTextDocumentInlayHint:         handle((*snapshot).inlayHints),
		protocol.MethodTextDocumentDefinition:        handle((*snapshot).definition),
		protocol.MethodTextDocumentImplementation:    handle((*snapshot).implementation),
		protocol.MethodTextDocumentReferences:        handle((*snapshot).references),
		protocol.MethodTextDocumentDocumentHighlight: handle((*snapshot).highlights),
		protocol.MethodTextDocumentPrepareRename:     handle((*snapshot).prepareRename),
		protocol.MethodTextDocumentRename:            handle((*snapshot).rename),
		protocol.MethodTextDocumentDocumentSymbol:    handle((*snapshot).documentSymbols),
		protocol.MethodWorkspaceSymbol:               handle((*snapshot).workspaceSymbols),
		protocol.MethodTextDocumentCompletion:        handle((*snapshot).complete),
		protocol.MethodTextDocumentCodeAction:        handle((*snapshot).codeActions),
		protocol.MethodTextDocumentFormatting:        handle((*snapshot).format),
		protocol.MethodWorkspaceExecuteCommand:       handle((*snapshot).executeCommand),
	}[method]
}

func (s *server) call(ctx context.Context, call *jsonrpc2.Call) {
	id := call.ID()
	if name, isString := id.StringValue(); isString {
		id = jsonrpc2.NewStringID(string([]byte(name))) // The stream reuses its buffer.
	}
	method := call.Method()
	switch read := handlerOf(method); {
	case method == protocol.MethodInitialize && s.current == nil:
		s.answer(id, func() (any, error) { return s.initialize(ctx, call.Params()) })
	case s.current == nil:
		s.reply(id, nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server is not yet initialized"))
	case s.isShutDown || method == protocol.MethodInitialize:
		s.reply(id, nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "it is too late for this request"))
	case method == protocol.MethodShutdown:
		s.isShutDown = true
		s.reply(id, nil, nil)
	case read == nil:
		s.reply(id, nil, jsonrpc2.NewError(jsonrpc2.MethodNotFound, "this server does not offer "+method))
	default:
		work, err := read(call.Params())
		if err != nil {
			s.reply(id, nil, err)
			return
		}
		snapshot := s.current
		s.working.Go(func() { s.answer(id, func() (any, error) { return work(snapshot) }) })
	}
}

// guarded turns a panic, which is a bug here or in an extension, into an error.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = jsonrpc2.NewError(jsonrpc2.InternalError, fmt.Sprintf("internal error: %v", cause))
		}
	}()
	return work()
}

func (s *server) answer(id jsonrpc2.ID, work func() (any, error)) {
	var result any
	err := guarded(func() (err error) {
		result, err = work()
		return err
	})
	s.reply(id, result, err)
}

func (s *server) logIfFails(work func() error) {
	if err := guarded(work); err != nil {
		s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
	}
}

func (s *server) reply(id jsonrpc2.ID, result any, err error) {
	var data []byte
	if err == nil {
		data, err = protocol.Marshal(result)
	}
	if errors.Is(err, context.Canceled) {
		err = protocol.ErrContentModified
	}
	if err != nil && !errors.As(err, new(*jsonrpc2.Error)) {
		err = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
	}
	s.send(jsonrpc2.NewResponse(id, data, err))
}

func (s *server) notify(method string, params any) {
	if data, err := protocol.Marshal(params); err == nil {
		s.send(jsonrpc2.NewNotification(method, data))
	}
}

// ask sends a request whose answer does not matter. params is nil for one that takes none.
func (s *server) ask(method string, params any) {
	var data []byte
	if params != nil {
		data, _ = protocol.Marshal(params) // They are plain values.
	}
	s.send(jsonrpc2.NewCall(jsonrpc2.NewNumberID(s.calls.Add(1)), method, data))
}

func (s *server) send(message jsonrpc2.Message) {
	_, _ = s.stream.Write(context.Background(), message) // If the client is gone, the next read says so.
}
