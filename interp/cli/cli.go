// Package cli gives a program of your own every command of tinytile-interp, with your ops and passes added.
package cli

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tinytile/tinytile/internal/support/heap"
	"github.com/tinytile/tinytile/internal/tool/command"
	"github.com/tinytile/tinytile/payload"
)

// Main runs the process's command line, and exits. Called as mlir-opt, it runs the opt command; as mlir-lsp-server, lsp.
func Main(extensions ...payload.Extension) {
	heap.Tune()
	name := filepath.Base(os.Args[0])
	args := os.Args[1:]
	if strings.HasPrefix(name, "mlir-opt") {
		name = ""
		args = append([]string{"opt"}, args...)
	}
	if strings.HasPrefix(name, "mlir-lsp-server") {
		name = ""
		args = append([]string{"lsp"}, args...)
	}
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		// Children and half-written files are cleaned up within this time; one long step need not finish.
		time.Sleep(time.Second)
		os.Exit(130)
	})
	os.Exit(command.Tool{Extensions: extensions, Name: name}.Run(ctx, args, os.Stdin, os.Stdout, os.Stderr))
}
