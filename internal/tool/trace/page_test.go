package trace

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/payload"
)

var screenshots = flag.String("screenshots", "", "save pictures of the page in this `FOLDER`")

const (
	selected    = `[role=treeitem][aria-selected=true] .label`
	highlighted = `#payload .head code`
)

func TestPageInABrowser(t *testing.T) {
	b := startBrowser(t)
	layer := pageOf(t, read(t, "../../../examples/dense_layer.mlir"))

	t.Run("the steps are a tree", func(t *testing.T) {
		b.open(t, layer, "")
		assert.Equal(t, "Succeeded, with 1 suppressed failure", b.text("#verdict"))
		assert.Equal(t, []string{"match", "include @tile_and_fuse", "tile_using_for", "include @peel", "apply_patterns"},
			b.texts(`[aria-level="2"] .label`))
		assert.Equal(t, []string{"iteration 1 on scf.for"}, b.texts(`[aria-level="4"] .label`))
		b.press("ArrowDown", "j", "ArrowLeft", "ArrowDown")
		assert.Equal(t, "tile_using_for", b.text(selected))
		b.press("k", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown")
		assert.Equal(t, "split_handle", b.text(selected))
		b.press("ArrowLeft")
		assert.Equal(t, "include @tile_and_fuse", b.text(selected))
		b.press("End")
		assert.Equal(t, "apply_patterns", b.text(selected))
		b.press("/", "p", "e", "e", "l", "Enter")
		assert.Equal(t, "loop.peel", b.text(selected))
		b.press("Escape", "Home", "?")
		assert.Contains(t, b.text("dialog[open]"), "Next and previous step")
		b.screenshot("keys")
	})

	t.Run("the payload before and after", func(t *testing.T) {
		b.open(t, layer, "")
		b.press("n")
		assert.Equal(t, "tile_using_forall", b.text(selected))
		assert.Contains(t, b.text("#source"), "tile_sizes [32, 16]")
		assert.Regexp(t, `^%sum = linalg.add .*tensor<128x64xf32>$`, b.text("#payload .removed"))
		assert.Len(t, b.texts("#payload .added"), 11)
		b.press("3")
		before := b.text("#payload code")
		assert.NotContains(t, before, "scf.forall")
		b.press("4")
		after := b.text("#payload code")
		assert.Contains(t, after, "%sum = scf.forall")
		b.press("2")
		assert.Equal(t, before, b.text("#payload .cell:first-child code"))
		assert.Equal(t, after, b.text("#payload .cell:last-child code"))
		assert.Contains(t, b.text("#payload .removed + .added"), "linalg.add", "an op faces its successor")
		b.screenshot("side_by_side")
		b.press("n", "3")
		assert.Equal(t, after, b.text("#payload code"))
	})

	t.Run("handles highlight their ops", func(t *testing.T) {
		b.open(t, layer, "#9")
		assert.Equal(t, []string{"%slice", "%k", "%matmul", "%func", "%root"}, b.texts("#handles b"))
		assert.Equal(t, "consumed by structured.tile_using_for, line 19", b.text("#handles .stale small"))
		assert.Equal(t, []string{
			"func.func @layer", "linalg.fill 128x64xf32", "linalg.matmul 128x64xf32", "forall %arg0 in 0..4, %arg1 in 0..4",
			"linalg.fill 32x16xf32", "for %arg3 in 0..256 by 8 (32×)", "linalg.matmul 32x16xf32", "linalg.add 32x16xf32",
		}, b.texts("#outline button"))
		assert.Empty(t, b.texts(highlighted))
		b.press("h")
		assert.Regexp(t, `^%\d+ = linalg.matmul .*tensor<32x8xf32>.*$`, b.text(highlighted))
		b.screenshot("trace")
		b.press("h")
		assert.Regexp(t, `^%\d+ = scf.for .*$`, b.text(highlighted))
		assert.Len(t, b.texts("#payload .held"), 8)
		b.click("#handles .stale") // A consumed handle shows what it pointed to.
		assert.Regexp(t, `^%\d+ = linalg.matmul .*tensor<32x256xf32>.*$`, b.text("#payload .removed.head"))
		assert.Len(t, b.texts(highlighted), 1)
		b.press("Escape", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter")
		assert.Equal(t, "%k", b.text("#handles [aria-pressed=true]:focus b"))
		b.press("Escape", "k")
		assert.Equal(t, []string{"in @tile_and_fuse", "in @__transform_main"}, b.texts("#handles h3"))
	})

	t.Run("a suppressed failure", func(t *testing.T) {
		b.open(t, layer, "")
		b.press("f")
		assert.Equal(t, "loop.peel", b.text(selected))
		assert.Contains(t, b.text("#messages .suppressed"), "there is no partial iteration to peel")
		assert.NotContains(t, b.text("#messages"), "use failures(suppress)")
		b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": "dark"}}}, nil)
		b.screenshot("suppressed_dark")
		b.call("Emulation.setEmulatedMedia", object{}, nil)
	})

	t.Run("a schedule that fails", func(t *testing.T) {
		b.open(t, pageOf(t, read(t, "testdata/control.mlir")), "")
		assert.Equal(t, "Failed, with 1 suppressed failure", b.text("#verdict"))
		assert.Equal(t, "annotate", b.text(selected))
		assert.Contains(t, b.text("#messages .failed"), "the handle %copy is stale")
		assert.Contains(t, b.texts("#handles .stale small"), "stale: alternatives, line 19, consumed %func")
		assert.Len(t, b.texts("[role=treeitem] .rejected"), 6)
		b.screenshot("failed")
		b.press("p", "p", "h")
		assert.Contains(t, b.text(highlighted), "tensor<2xf32>", "an alternative's copy stands in the payload")
		b.press("n", "3")
		assert.NotContains(t, b.text("#payload"), "scf.for", "the first alternative is undone")
		b.press("/", "r", "e", "m", "a", "r", "k")
		assert.Contains(t, b.text("#messages"), "remark: found it")
	})

	t.Run("input is shown as text", func(t *testing.T) {
		const markup = `</script><img src=x onerror=alert(1)><!-- {{script}} &amp;`
		text := scheduled(`func.func private @"`+markup+`"() attributes {note = "`+markup+`"}`,
			`%f = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h
transform.debug.emit_remark_at %f, "`+markup+`" : !h // `+markup).Text()
		b.open(t, pageOf(t, payload.NewSource(markup, text)), "#2")
		for _, pane := range []string{"#title", "#source", "#messages", "#payload", "#handles", "#outline"} {
			assert.Contains(t, b.text(pane), markup, pane)
		}
		assert.Empty(t, b.texts("img"))
	})

	t.Run("a thousand steps", func(t *testing.T) {
		b.open(t, pageOf(t, manyFunctions(1000)), "")
		for _, keys := range []string{"Home", "PageDown h", "End 2", "Escape k h"} {
			b.press(strings.Fields(keys)...)
			assert.Less(t, evaluate[int](b, "document.querySelectorAll('*').length"), 5000, "only what is in view is built")
		}
		require.Contains(t, b.text("#source"), "%tile998")
		assert.Contains(t, b.text(highlighted), "linalg.copy")
		assert.Contains(t, b.text("#outline"), "func.func @f998")
		b.press("H", "H")
		assert.Equal(t, "%root", b.text("#handles [aria-pressed=true] b"))
		b.press("h", "h")
		b.screenshot("thousand")
		shown := len(b.texts("#payload .line"))
		b.click("#payload .fold")
		assert.Len(t, b.texts("#payload .line"), shown+300)
	})
}

func BenchmarkPageNextStep(b *testing.B) {
	browser := startBrowser(b)
	browser.open(b, pageOf(b, manyFunctions(1000)), "#500")
	for b.Loop() {
		evaluate[int](browser, "seek(1, changesPayload); document.body.offsetHeight") // Asking for a height forces the layout.
	}
}
