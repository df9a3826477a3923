package tune

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// The ways to use the machine: beside other searches, or while they wait.
const (
	shared = syscall.LOCK_SH
	alone  = syscall.LOCK_EX
)

// withMachine keeps the user's searches on one machine from disturbing each other's timings: they compile
// side by side, and time alone. The kernel drops the locks of one that is killed. Where there are no locks, work just runs.
func withMachine(ctx context.Context, how int, work func() error) error {
	// Whoever waits holds the turnstile, so that a steady flow of compilations cannot keep a timing out.
	turnstile, err := lock(ctx, "turn", alone)
	if err != nil {
		return err
	}
	machine, err := lock(ctx, "machine", how)
	turnstile()
	if err != nil {
		return err
	}
	defer machine()
	return work()
}

func lock(ctx context.Context, name string, how int) (unlock func(), err error) {
	path := filepath.Join(os.TempDir(), fmt.Sprintf("tinytile-%s-%d.lock", name, os.Getuid()))
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return func() {}, nil
	}
	unlock = func() { _ = file.Close() } // Nothing was written.
	for errors.Is(syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		select {
		case <-ctx.Done():
			unlock()
			return nil, ctx.Err()
		case <-time.After(2 * time.Millisecond):
		}
	}
	return unlock, nil
}
