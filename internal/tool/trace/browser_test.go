package trace

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

// A browser is a headless Chromium, driven through the DevTools protocol over a pair of pipes.
type browser struct {
	t        testing.TB
	commands *os.File
	pipe     *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	faults   []string // Exceptions, and complaints on the console.
	requests []string
	loaded   bool
}

type object = map[string]any

func startBrowser(t testing.TB) *browser {
	program := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	profile, err := os.MkdirTemp("", "chromium") // Not t.TempDir, which fails if a helper process is slow to let go.
	require.NoError(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	theirInput, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, theirOutput, err := os.Pipe()
	require.NoError(t, err)
	process := exec.Command(program, append(args, "about:blank")...)
	process.ExtraFiles = []*os.File{theirInput, theirOutput}
	require.NoError(t, process.Start())
	_, _ = theirInput.Close(), theirOutput.Close()
	t.Cleanup(func() {
		_ = commands.Close() // Which makes it exit.
		defer time.AfterFunc(20*time.Second, func() { _ = process.Process.Kill() }).Stop()
		_, _, _ = process.Wait(), replies.Close(), os.RemoveAll(profile)
	})

	b := &browser{t: t, commands: commands, pipe: replies, replies: bufio.NewReader(replies)}
	var target struct{ TargetID, SessionID string }
	b.call("Target.createTarget", object{"url": "about:blank"}, &target)
	b.call("Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}, &target)
	b.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", object{}, nil)
	}
	b.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	b.resize(1440, 810)
	return b
}

type reply struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func (b *browser) receive() (r reply) {
	require.NoError(b.t, b.pipe.SetReadDeadline(time.Now().Add(3*time.Minute)))
	message, err := b.replies.ReadBytes(0)
	require.NoError(b.t, err, "the browser does not answer")
	require.NoError(b.t, json.Unmarshal(message[:len(message)-1], &r))
	switch r.Method {
	case "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening":
		b.faults = append(b.faults, string(r.Params))
	case "Network.requestWillBeSent":
		b.requests = append(b.requests, string(r.Params))
	case "Page.loadEventFired":
		b.loaded = true
	}
	return r
}

func (b *browser) call(method string, params object, result any) {
	b.t.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	message, err := json.Marshal(command)
	require.NoError(b.t, err)
	_, err = b.commands.Write(append(message, 0))
	require.NoError(b.t, err)
	r := b.receive()
	for r.ID != b.lastID {
		r = b.receive()
	}
	require.Empty(b.t, string(r.Error), method)
	if result != nil {
		require.NoError(b.t, json.Unmarshal(r.Result, result))
	}
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// open shows a page until the test ends, and then checks that it raised no error and fetched nothing but itself.
func (b *browser) open(t testing.TB, page, fragment string) {
	path := filepath.Join(t.TempDir(), "trace.html")
	require.NoError(t, os.WriteFile(path, []byte(page), 0o600))
	b.t = t
	b.faults = nil
	b.requests = nil
	b.loaded = false
	b.call("Page.navigate", object{"url": "file://" + path + fragment}, nil)
	for !b.loaded || evaluate[string](b, "location.pathname + document.readyState") != path+"complete" {
		b.loaded = false
		for !b.loaded {
			b.receive()
		}
	}
	t.Cleanup(func() {
		require.Empty(t, b.faults)
		require.Len(t, b.requests, 1)
	})
}

func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	var answer struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true}, &answer)
	require.Empty(b.t, string(answer.ExceptionDetails), expression)
	return answer.Result.Value
}

// texts is the text of each element that a selector finds.
func (b *browser) texts(selector string) []string {
	return evaluate[[]string](b, "[...document.querySelectorAll(`"+selector+"`)].map(e => e.textContent.trim())")
}

func (b *browser) text(selector string) string { return strings.Join(b.texts(selector), "\n") }

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		event := object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13, "Escape": 27}[key]}
		if len(key) == 1 {
			event["text"] = key
		} else if key == "Enter" {
			event["text"] = "\r"
		}
		b.call("Input.dispatchKeyEvent", event, nil)
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key}, nil)
	}
}

func (b *browser) click(selector string) {
	at := evaluate[[2]float64](b,
		"(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(`"+selector+"`).getBoundingClientRect())")
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}, nil)
	}
}

// screenshot saves the page in the folder that -screenshots names, if any.
func (b *browser) screenshot(name string) {
	if *screenshots != "" {
		var picture struct{ Data []byte }
		b.call("Page.captureScreenshot", object{}, &picture)
		require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture.Data, 0o644))
	}
}
