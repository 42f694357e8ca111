package supervisor

import (
	"os/exec"
	"testing"

	"git-discern/lib/dev"
	"git-discern/lib/lock"
)

func TestRecycledPidIsNotOurs(t *testing.T) {
	process := exec.Command("sleep", "60")
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	dir, server := t.TempDir(), &dev.Server{Name: "web", Session: process.Process.Pid}

	leading, err := lock.Try(leaderLock(dir, server.Name), "")
	if err != nil || !isOurs(dir, server) {
		t.Errorf("a living supervisor is not ours: %v", err)
	}
	leading.Release()
	if isOurs(dir, server) {
		t.Error("a stranger with the dead supervisor's pid would be signalled")
	}
	_ = process.Process.Kill()
	_ = process.Wait()
	if !isOurs(dir, server) {
		t.Error("what a dead supervisor left is not ours")
	}
}
