package lsp_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/tool/lsp"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// The error codes of JSON-RPC and of the protocol.
const (
	parseError      = -32700
	invalidRequest  = -32600
	methodNotFound  = -32601
	invalidParams   = -32602
	internalError   = -32603
	notInitialized  = -32002
	contentModified = -32801
)

// withStep serves the step transform.mine.step, and opens a schedule that ends with it.
func withStep(t *testing.T, options lsp.Options, apply func(transform.State), impls ...any) *client {
	def := &payload.OpDef{Name: "transform.mine.step", Doc: "A step of my own.", Format: "attr-dict", Impls: append(impls,
		&transform.Semantics{Apply: func(s transform.State, _ *payload.Op) ([]handles.Binding, error) {
			apply(s)
			return nil, nil
		}})}
	options.Context = interp.NewContext(payload.Extension{Ops: []*payload.OpDef{def}})
	c := connect(t, options, map[string]string{mainFile: strings.Replace(schedule, "// more", "transform.mine.step", 1)})
	c.initialize(modernEditor).open(mainFile)
	return c
}

// churn rewrites the payload for ever.
func churn(s transform.State) {
	for {
		s.Rewriter().SetAttr(s.Root(), "busy", payload.UnitAttr{})
		s.Rewriter().SetAttr(s.Root(), "busy", nil)
	}
}

func TestLifecycle(t *testing.T) {
	c := connect(t, lsp.Options{}, map[string]string{mainFile: schedule})
	assert.Equal(t, notInitialized, c.refusal("textDocument/hover", c.at(mainFile, "|%ops")).Code)
	c.initialize(modernEditor).call("shutdown", nil, nil)
	assert.Equal(t, invalidRequest, c.refusal("textDocument/hover", c.at(mainFile, "|%ops")).Code)
	c.notify("exit", nil)
	assert.NoError(t, <-c.ended)

	c = start(t, nil)
	c.notify("exit", nil)
	assert.ErrorIs(t, <-c.ended, lsp.ErrNoShutdown)
}

func TestMalformedMessagesGetErrors(t *testing.T) {
	c := openSchedule(t)
	for body, code := range map[string]int{`{"id": 1, "method"`: parseError, `[1, 2]`: invalidRequest} {
		c.sendRaw(body)
		assert.Equal(t, code, c.await(func(m message) bool { return m.Error != nil }).Error.Code, body)
	}
	_, err := fmt.Fprint(c.in, "Content-Type: none\r\n\r\n")
	require.NoError(t, err)
	assert.Equal(t, parseError, c.await(func(m message) bool { return m.Error != nil }).Error.Code)
	assert.Equal(t, methodNotFound, c.refusal("textDocument/unheardOf", object{}).Code)
	assert.Equal(t, invalidParams, c.refusal("textDocument/hover", object{"position": "here"}).Code)
	assert.Equal(t, invalidParams, c.refusal("textDocument/hover", object{"textDocument": c.file("closed.mlir")}).Code)
	assert.Equal(t, invalidParams, c.refusal("workspace/executeCommand", object{"command": "other"}).Code)
	c.notify("textDocument/didChange", object{"contentChanges": 3})
	c.call("textDocument/hover", object{"textDocument": c.file(mainFile), "position": position{999, 999}}, nil)
	assert.Contains(t, c.hover(mainFile, "|%ops"), "linalg.matmul")
}

// Every request is answered without an internal error, at every place of a text that is cut short or has a hole.
func TestRequestsOnBrokenText(t *testing.T) {
	c := openSchedule(t)
	for cut := strings.Index(schedule, "  transform.named"); cut < len(schedule); cut += 5 {
		for _, text := range []string{schedule[:cut], schedule[:cut] + schedule[min(cut+9, len(schedule)):]} {
			c.edit(mainFile, c.texts[mainFile], text)
			params := c.at(mainFile, schedule[:cut]+"|")
			params["range"] = span{End: position{Line: 99}}
			for _, method := range strings.Fields("hover completion definition references codeAction inlayHint documentSymbol") {
				require.Nil(t, c.response(c.begin("textDocument/"+method, params)).Error, "%s on\n%s", method, text)
			}
		}
	}
	for _, m := range c.unread {
		assert.NotEqual(t, "window/logMessage", m.Method, string(m.Params))
	}
}

func TestPanicsAreSurvived(t *testing.T) {
	c := withStep(t, lsp.Options{}, func(transform.State) { panic("a bug") })
	found := c.diagnostics(mainFile, 1)
	assert.Equal(t, "internal error: a bug", found[0].Message)
	assert.Equal(t, "transform.mine.step", textIn(c.texts[mainFile], found[0].Range))
	assert.Contains(t, c.hover(mainFile, "mine.s|tep"), "A step of my own.")

	c = withStep(t, lsp.Options{}, func(transform.State) {},
		&transform.Facts{Describe: func(transform.Flow, *payload.Op) { panic("a bug") }})
	assert.Equal(t, internalError, c.refusal("textDocument/hover", c.at(mainFile, "|%ops")).Code)
	c.edit(mainFile, "transform.mine.step", "")
	assert.Contains(t, c.hover(mainFile, "|%ops"), "linalg.matmul")
}

func TestAnEditCancelsTheRun(t *testing.T) {
	started := make(chan bool, 1)
	ended := make(chan bool, 1)
	c := withStep(t, lsp.Options{TimeLimit: time.Hour}, func(s transform.State) {
		defer close(ended)
		close(started)
		churn(s)
	})
	<-started
	c.diagnostics(mainFile, 0) // The linter's do not wait for the run.
	waiting := c.begin("textDocument/hover", c.at(mainFile, "|%ops"))
	c.edit(mainFile, "transform.mine.step", "")
	<-ended
	assert.Equal(t, contentModified, c.response(waiting).Error.Code)
	assert.Contains(t, c.hover(mainFile, "|%ops"), "linalg.matmul")
}

func TestLimits(t *testing.T) {
	released := make(chan bool)
	defer close(released)
	for _, step := range []func(transform.State){churn, func(transform.State) { <-released }} {
		c := withStep(t, lsp.Options{TimeLimit: 300 * time.Millisecond}, step)
		assert.Contains(t, c.diagnostics(mainFile, 1)[0].Message, "stops a run after 300ms")
	}

	c := connect(t, lsp.Options{OpLimit: 100}, map[string]string{mainFile: schedule}).initialize(modernEditor)
	c.open(mainFile)
	c.edit(mainFile, "// more", "transform.loop.unroll %loops#0 {factor = 8} : !h")
	found := c.diagnostics(mainFile, 1)
	assert.Contains(t, found[0].Message, "makes this many ops")
	assert.Equal(t, "transform.loop.unroll", textIn(c.texts[mainFile], found[0].Range))

	squares := "%h0 = transform.merge_handles %tile, %tile : !h\n"
	for i := range 8 {
		squares += fmt.Sprintf("%%h%d = transform.replicate num(%%h%d) %%h%[2]d : !h, !h\n", i+1, i)
	}
	c = openSchedule(t)
	c.edit(mainFile, "// more", squares)
	assert.Contains(t, c.diagnostics(mainFile, 1)[0].Message, "handles grow this long")
}

// The folder's RUN lines and the environment name a program, which would leave a mark.
func TestItRunsNothingAndWritesNothingInTheFolder(t *testing.T) {
	text := "// RUN: tinytile-interp %s --mlir-opt=%S/tool -o %S/out.mlir --trace=%S/trace.html\n// RUN: %S/tool\n" +
		strings.Replace(schedule, "// more", `transform.include @cleanup failures(propagate) (%root) : (!h) -> ()
    %f = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %g = transform.apply_registered_pass "affine-loop-fusion" to %f : (!h) -> !h`, 1)
	c := start(t, map[string]string{mainFile: text, "tool": "#!/bin/sh\ntouch \"$0.ran\"\n"})
	require.NoError(t, os.Chmod(filepath.Join(c.root, "tool"), 0o755))
	t.Setenv("TINYTILE_MLIR_OPT", filepath.Join(c.root, "tool"))
	c.open(mainFile)
	assert.Contains(t, c.diagnostics(mainFile, 1)[0].Message, "the pass affine-loop-fusion needs mlir-opt")
	c.call("workspace/executeCommand", c.actions(mainFile, "|%tile,")[0].Command, nil)
	var stock []location
	c.call("textDocument/definition", c.at(mainFile, "@cl|eanup"), &stock)
	c.call("shutdown", nil, nil)
	c.notify("exit", nil)
	require.NoError(t, <-c.ended)

	names, err := fs.Glob(os.DirFS(c.root), "*")
	require.NoError(t, err)
	assert.Equal(t, []string{mainFile, "tool"}, names)
	assert.NoFileExists(t, uri.URI(stock[0].URI).FsPath(), "its own files go with it")
}

func TestAnImportMustBeAPlainFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no devices among its files")
	}
	c := start(t, map[string]string{mainFile: strings.Replace(user, "../lib", os.DevNull, 1)})
	c.open(mainFile)
	assert.Contains(t, c.diagnostics(mainFile, 1)[0].Message, "not a plain file")
}

// Each edit brings a type, an array, a dictionary, an affine map and an unregistered op that no earlier one had.
func TestMemoryDoesNotGrow(t *testing.T) {
	novel := func(n int) string {
		return fmt.Sprintf(`"theirs.op%d"() {a = [tensor<%[1]dxf32>, {b = affine_map<(i) -> (i + %[1]d)>}]} : () -> ()`, n)
	}
	text := novel(0) + `
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  transform.debug.emit_remark_at %root, "it ran" : !transform.any_op
}
func.func private @f()`
	c := start(t, map[string]string{mainFile: text, "idle.mlir": "func.func private @f() loc(\"here\")"})
	c.open("idle.mlir") // It is read again at each edit of the other.
	c.open(mainFile)
	edits := 0
	heapAfter := func(count int) int64 {
		for range count {
			c.edit(mainFile, novel(edits), novel(edits+1))
			edits++
			c.diagnostics(mainFile, 1)
			c.unread = nil
		}
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	warm := heapAfter(500)
	const slack = 500_000 // An edit that kept 50 bytes would use it up.
	assert.Less(t, heapAfter(10_000)-warm, int64(slack))
}

// BenchmarkEdit is the time from an edit of a file of 500 lines to the diagnostics of its run.
func BenchmarkEdit(b *testing.B) {
	var functions, sequences, includes strings.Builder
	for i := range 31 {
		functions.WriteString(strings.Replace(kernel, "@twice", fmt.Sprint("@f", i), 1))
		fmt.Fprintf(&includes, "    %%n%d = transform.include @s%[1]d failures(propagate) (%%fs#%[1]d) : (!h) -> !h\n", i)
		fmt.Fprintf(&sequences, `
  // Tiles the products of one function.
  transform.named_sequence @s%d(%%f: !h {transform.readonly}) -> !h {
    %%ops = transform.structured.match ops{["linalg.matmul"]} in %%f : (!h) -> !h
    %%tile, %%loops:2 = transform.structured.tile_using_for %%ops tile_sizes [8, 4] : (!h) -> (!h, !h, !h)
    %%inner, %%k = transform.structured.tile_using_for %%tile tile_sizes [0, 0, 4] : (!h) -> (!h, !h)
    %%generic = transform.structured.generalize %%inner : (!h) -> !h
    transform.include @cleanup failures(propagate) (%%f) : (!h) -> ()
    transform.yield %%generic : !h
  }
`, i)
	}
	text := "!h = !transform.any_op\nmodule attributes {transform.with_named_sequence} {\n" + functions.String() + sequences.String() +
		`  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %all = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
    %fs:31 = transform.split_handle %all : (!h) -> (` + strings.Repeat("!h, ", 30) + "!h)\n" + includes.String() +
		"    transform.debug.emit_remark_at %root, \"edit 0\" : !h\n    transform.yield\n  }\n}\n"
	require.GreaterOrEqual(b, strings.Count(text, "\n"), 500)
	c := start(b, map[string]string{mainFile: text})
	c.open(mainFile)
	for n := 0; b.Loop(); n++ {
		c.edit(mainFile, fmt.Sprintf(`"edit %d"`, n), fmt.Sprintf(`"edit %d"`, n+1))
		require.Equal(b, fmt.Sprint("edit ", n+1), c.diagnostics(mainFile, 1)[0].Message)
		c.unread = nil
	}
}
