package lsp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/internal/tool/lsp"
	"github.com/tinytile/tinytile/interp"
)

// The client has its own framing and types, so that the tests hold the server to the wire format and not to its library.

type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string
	Range span
}

type textEdit struct {
	Range   span
	NewText string
}

type workspaceEdit struct{ Changes map[string][]textEdit }

type diagnostic struct {
	Range              span
	Severity           int
	Message            string
	RelatedInformation []struct {
		Location location
		Message  string
	}
}

type failure struct {
	Code    int
	Message string
}

type message struct {
	ID     any
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *failure
}

type client struct {
	testing.TB
	root     string
	in       io.WriteCloser
	messages chan message
	// unread holds what the server sent of its own accord.
	unread   []message
	texts    map[string]string
	versions map[string]int
	requests int
	ended    chan error
}

var modernEditor = object{
	"textDocument": object{"completion": object{"completionItem": object{"snippetSupport": true}}},
	"window":       object{"showDocument": object{"support": true}},
}

// connect starts a server on a new folder with the files.
func connect(t testing.TB, options lsp.Options, files map[string]string) *client {
	if options.Context == nil {
		options.Context = interp.NewContext()
	}
	if options.TimeLimit == 0 {
		options.TimeLimit = time.Minute
	}
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	c := &client{
		TB: t, root: t.TempDir(), in: in, messages: make(chan message, 1000), ended: make(chan error, 1),
		texts: map[string]string{}, versions: map[string]int{},
	}
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(c.root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(c.root, name), []byte(text), 0o644))
		c.texts[name] = text
	}
	go func() {
		c.ended <- lsp.Serve(t.Context(), serverIn, serverOut, options)
		close(c.ended)
		_ = serverOut.Close()
	}()
	go c.receive(bufio.NewReader(out))
	t.Cleanup(func() {
		_ = in.Close()
		<-c.ended
	})
	return c
}

func start(t testing.TB, files map[string]string) *client {
	return connect(t, lsp.Options{}, files).initialize(modernEditor)
}

func (c *client) initialize(capabilities object) *client {
	c.call("initialize", object{"rootUri": uri.File(c.root), "capabilities": capabilities}, nil)
	c.notify("initialized", object{})
	return c
}

func (c *client) receive(out *bufio.Reader) {
	defer close(c.messages)
	for {
		var length int
		if _, err := fmt.Fscanf(out, "Content-Length: %d\r\n\r\n", &length); err != nil {
			return
		}
		var m message
		body := make([]byte, length)
		if _, err := io.ReadFull(out, body); err != nil || json.Unmarshal(body, &m) != nil {
			return
		}
		c.messages <- m
	}
}

func (c *client) sendRaw(body string) {
	_, err := fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	require.NoError(c, err)
}

func (c *client) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	require.NoError(c, err)
	c.sendRaw(string(body))
}

func (c *client) notify(method string, params any) {
	c.send(object{"method": method, "params": params})
}

// await returns the first message that passes a test.
func (c *client) await(wanted func(message) bool) message {
	c.Helper()
	for {
		if i := slices.IndexFunc(c.unread, wanted); i >= 0 {
			m := c.unread[i]
			c.unread = slices.Delete(c.unread, i, i+1)
			return m
		}
		timeout := time.NewTimer(30 * time.Second)
		select {
		case m, ok := <-c.messages:
			timeout.Stop()
			require.True(c, ok, "the server has ended")
			c.unread = append(c.unread, m)
		case <-timeout.C:
			for _, m := range c.unread {
				c.Logf("unread: %s %s", m.Method, m.Params)
			}
			c.Fatal("the message did not come")
		}
	}
}

func (c *client) begin(method string, params any) (id int) {
	c.requests++
	c.send(object{"id": c.requests, "method": method, "params": params})
	return c.requests
}

func (c *client) response(id int) message {
	c.Helper()
	return c.await(func(m message) bool { return m.Method == "" && m.ID == float64(id) })
}

func (c *client) call(method string, params, result any) {
	c.Helper()
	m := c.response(c.begin(method, params))
	require.Nil(c, m.Error)
	if result != nil {
		require.NoError(c, json.Unmarshal(m.Result, result), string(m.Result))
	}
}

func (c *client) refusal(method string, params any) failure {
	c.Helper()
	m := c.response(c.begin(method, params))
	require.NotNil(c, m.Error, string(m.Result))
	return *m.Error
}

func (c *client) uri(name string) string { return string(uri.File(filepath.Join(c.root, name))) }

func (c *client) file(name string) object { return object{"uri": c.uri(name)} }

func (c *client) open(name string) {
	c.versions[name]++
	c.notify("textDocument/didOpen", object{"textDocument": object{
		"uri": c.uri(name), "languageId": "mlir", "version": c.versions[name], "text": c.texts[name],
	}})
}

// find gives the position of the | in a piece of a file's text.
func (c *client) find(name, marked string) position {
	c.Helper()
	before, after, _ := strings.Cut(marked, "|")
	offset := strings.Index(c.texts[name], before+after)
	require.GreaterOrEqual(c, offset, 0, marked)
	lines := strings.Split(c.texts[name][:offset+len(before)], "\n")
	return position{len(lines) - 1, len(utf16.Encode([]rune(lines[len(lines)-1])))}
}

func (c *client) at(name, marked string) object {
	c.Helper()
	return object{"textDocument": c.file(name), "position": c.find(name, marked)}
}

// edit replaces the first occurrence of a text, and sends just that change.
func (c *client) edit(name, old, text string) {
	c.Helper()
	changed := span{c.find(name, "|"+old), c.find(name, old+"|")}
	c.texts[name] = strings.Replace(c.texts[name], old, text, 1)
	c.versions[name]++
	c.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": c.uri(name), "version": c.versions[name]},
		"contentChanges": []object{{"range": changed, "text": text}},
	})
}

// diagnostics waits for that many on the latest version of a file. The linter's may come ahead of the run's.
func (c *client) diagnostics(name string, count int) []diagnostic {
	c.Helper()
	var published struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
	c.await(func(m message) bool {
		published.Diagnostics = nil
		return m.Method == "textDocument/publishDiagnostics" && json.Unmarshal(m.Params, &published) == nil &&
			published.Diagnostics != nil &&
			published.URI == c.uri(name) && published.Version == c.versions[name] && len(published.Diagnostics) == count
	})
	return published.Diagnostics
}

func offsetIn(text string, at position) int {
	lines := strings.SplitAfter(text, "\n")
	units := utf16.Encode([]rune(lines[at.Line]))
	return len(strings.Join(lines[:at.Line], "")) + len(string(utf16.Decode(units[:at.Character])))
}

func textIn(text string, s span) string { return text[offsetIn(text, s.Start):offsetIn(text, s.End)] }

func applied(text string, edits []textEdit) string {
	edits = slices.Clone(edits)
	slices.SortFunc(edits, func(a, b textEdit) int { return offsetIn(text, b.Range.Start) - offsetIn(text, a.Range.Start) })
	for _, e := range edits {
		text = text[:offsetIn(text, e.Range.Start)] + e.NewText + text[offsetIn(text, e.Range.End):]
	}
	return text
}

func (c *client) hover(name, marked string) string {
	c.Helper()
	var hover struct{ Contents struct{ Value string } }
	c.call("textDocument/hover", c.at(name, marked), &hover)
	return hover.Contents.Value
}

// places asks for locations, and gives each as FILE:LINE:TEXT.
func (c *client) places(method string, params object) (found []string) {
	c.Helper()
	var locations []location
	c.call(method, params, &locations)
	for _, l := range locations {
		path := uri.URI(l.URI).FsPath()
		text, isKnown := c.texts[strings.TrimPrefix(filepath.ToSlash(path), filepath.ToSlash(c.root)+"/")]
		if !isKnown {
			data, err := os.ReadFile(path)
			require.NoError(c, err)
			text = string(data)
		}
		found = append(found, fmt.Sprintf("%s:%d:%s", filepath.Base(path), l.Range.Start.Line+1, textIn(text, l.Range)))
	}
	return found
}

type action struct {
	Title   string
	Edit    workspaceEdit
	Command object
}

func (c *client) actions(name, marked string) (actions []action) {
	c.Helper()
	at := c.find(name, marked)
	params := object{"textDocument": c.file(name), "range": span{at, at}, "context": object{"diagnostics": []int{}}}
	c.call("textDocument/codeAction", params, &actions)
	return actions
}

type item struct {
	Label, Detail       string
	TextEdit            textEdit
	AdditionalTextEdits []textEdit
}

func (c *client) complete(name, marked string) map[string]item {
	c.Helper()
	var list struct{ Items []item }
	c.call("textDocument/completion", c.at(name, marked), &list)
	items := map[string]item{}
	for _, i := range list.Items {
		items[i.Label] = i
	}
	return items
}
