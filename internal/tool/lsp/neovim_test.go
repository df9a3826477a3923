package lsp_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/interp/cli"
)

const serverName = "mlir-lsp-server"

// Under the server's name, the test's binary is the product.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == serverName {
		cli.Main()
	}
	os.Exit(m.Run())
}

// session does what a user would, with the editor's own commands, and writes down what is then on the screen.
const session = `
local seen = {}
local function await(what, condition) assert(vim.wait(30000, condition, 10), "no " .. what) end
local function go_to(text) assert(vim.fn.search(text, "w") > 0, text) end
local ok, failure = pcall(function()
  local ready = false
  local config = { name = "tinytile", cmd = { vim.env.SERVER }, root_dir = vim.fn.getcwd(), on_attach = function() ready = true end }
  if vim.lsp.start then vim.lsp.start(config) else vim.lsp.buf_attach_client(0, vim.lsp.start_client(config)) end
  await("server", function() return ready end)

  go_to("%generics = ")
  vim.lsp.buf.hover()
  await("hover", function() return #vim.api.nvim_list_wins() > 1 end)
  local popup = vim.api.nvim_list_wins()[2]
  vim.list_extend(seen, vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, false))
  vim.api.nvim_win_close(popup, true)

  go_to([[tensor\.pad"]])
  vim.cmd([[s/tensor\.pad"/tensor.pda"/]])
  await("finding", function() return #vim.diagnostic.get(0) > 0 end)
  table.insert(seen, (vim.diagnostic.get(0)[1].message:gsub("\n", " ")))

  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  vim.lsp.buf.code_action()
  await("fix", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd("write fixed.mlir")
end)
vim.fn.writefile(ok and seen or { tostring(failure) }, "seen.txt")
vim.cmd("quitall!")
`

func TestNeovim(t *testing.T) {
	neovim := testenv.Program(t, "nvim")
	folder := t.TempDir()
	example, err := filepath.Abs("../../../examples/conv_relu.mlir")
	require.NoError(t, err)
	binary, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(binary, filepath.Join(folder, serverName)))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "session.lua"), []byte(session), 0o644))

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	editor := exec.CommandContext(ctx, neovim, "--headless", "--clean", "-n", example, "-c", "luafile session.lua")
	editor.Dir = folder
	editor.Env = append(os.Environ(), "SERVER="+filepath.Join(folder, serverName), "XDG_CACHE_HOME="+folder, "XDG_STATE_HOME="+folder)
	output, err := editor.CombinedOutput()
	require.NoError(t, err, string(output))

	read := func(path string) string {
		data, err := os.ReadFile(path)
		require.NoError(t, err, string(output))
		return strings.ReplaceAll(string(data), "\r", "")
	}
	seen := read(filepath.Join(folder, "seen.txt"))
	require.Contains(t, seen, "2 x linalg.generic 5x80x100x128")
	assert.Contains(t, seen, `no op is named "tensor.pda"`)
	assert.Equal(t, read(example), read(filepath.Join(folder, "fixed.mlir")))
}
