package cluster

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

// slurmConf is a cluster of this one machine, with its own ports, key and state.
const slurmConf = `ClusterName=test
SlurmctldHost=%[1]s
SlurmctldPort=%[2]d
SlurmdPort=%[3]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=%[4]s
SlurmdUser=%[4]s
AuthType=auth/munge
AuthInfo=socket=%[5]s/munge.socket
StateSaveLocation=%[5]s/state
SlurmdSpoolDir=%[5]s/spool
SlurmctldPidFile=%[5]s/slurmctld.pid
SlurmdPidFile=%[5]s/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=%[1]s CPUs=1
PartitionName=all Nodes=node Default=YES State=UP
`

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { require.NoError(t, listener.Close()) }()
	return listener.Addr().(*net.TCPAddr).Port
}

// daemon runs a program until the test ends, and shows its output if that fails.
func daemon(t *testing.T, name string, args ...string) {
	log, err := os.Create(filepath.Join(t.TempDir(), name))
	require.NoError(t, err)
	command := exec.Command(testenv.Program(t, name, "/usr/sbin/"+name), args...)
	command.Stdout = log
	command.Stderr = log
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		_, _, _ = command.Process.Signal(syscall.SIGTERM), command.Wait(), log.Close()
		text, _ := os.ReadFile(log.Name())
		if t.Failed() {
			t.Logf("%s:\n%s", name, text)
		}
	})
}

func await(t *testing.T, what string, limit time.Duration, done func() bool) {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(200 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}

func startSlurm(t *testing.T) {
	folder := t.TempDir()
	me, err := user.Current()
	require.NoError(t, err)
	host, err := os.Hostname()
	require.NoError(t, err)
	host, _, _ = strings.Cut(host, ".")
	in := func(name string) string { return filepath.Join(folder, name) }
	require.NoError(t, os.WriteFile(in("munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	require.NoError(t, os.WriteFile(in("slurm.conf"), fmt.Appendf(nil, slurmConf, host, freePort(t), freePort(t), me.Username, folder), 0o600))
	t.Setenv("SLURM_CONF", in("slurm.conf"))

	// Without --force, munged wants its socket where every user can reach it.
	daemon(t, "munged", "--foreground", "--force", "--socket="+in("munge.socket"), "--key-file="+in("munge.key"),
		"--pid-file="+in("munge.pid"), "--seed-file="+in("munge.seed"))
	await(t, "munged", time.Minute, func() bool { _, err := os.Stat(in("munge.socket")); return err == nil })
	daemon(t, "slurmctld", "-D")
	daemon(t, "slurmd", "-D", "-N", "node")
	await(t, "an idle node", time.Minute, func() bool {
		state, _ := exec.Command("sinfo", "--noheader", "--format=%t").Output()
		return string(state) == "idle\n"
	})
}

func TestSlurm(t *testing.T) {
	optIn(t)
	script := filepath.Join(workplace(t), "cluster/tune-slurm.sh")
	startSlurm(t)
	t.Log(testenv.Output(t, "", script, "3", "results", "--trials=2", "--time=1ms", "my kernel.mlir"))
	await(t, "the jobs", 3*time.Minute, func() bool { return testenv.Output(t, "", "squeue", "--noheader") == "" })
	outputs, _ := filepath.Glob("results/*.out")
	for _, path := range outputs {
		text, _ := os.ReadFile(path)
		t.Logf("%s:\n%s", path, text)
	}
	checkResults(t, 6)
}
