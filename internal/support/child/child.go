// Package child runs programs that must not outlive this one.
package child

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// watchdog waits for its input to end, which happens however its parent dies. It then stops its
// process group and removes the folder that it was given.
const watchdog = `trap "" TERM; read -r _; kill 0; rm -rf -- "$1"`

// Run runs a command that was made with a context. The command, and every program that it starts, is stopped when
// the context ends, and also if this process is killed; in that case the scratch folder is removed too.
func Run(command *exec.Cmd, scratch string) error {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = lifeline.Close() }()
	leader := exec.Command("/bin/sh", "-c", watchdog, "sh", scratch)
	leader.Stdin = watched
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := errors.Join(leader.Start(), watched.Close()); err != nil {
		return err
	}
	defer func() {
		_ = leader.Process.Kill() // Before the lifeline closes, so that it stops nothing.
		_ = leader.Wait()
	}()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	command.Cancel = func() error { return syscall.Kill(-leader.Process.Pid, syscall.SIGKILL) }
	return command.Run()
}
