package shell

import (
	"os/exec"
	"syscall"
	"testing"
)

func TestAGroupOfZombiesHasEnded(t *testing.T) {
	cmd := exec.Command("sleep", "600")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// Until this wait, nobody reaps it.
	defer func() { _ = cmd.Wait() }()
	if liveGroups(cmd.Process.Pid) == nil {
		t.Error("a living process counts as ended")
	}
	if EndGroup(cmd.Process.Pid); liveGroups(cmd.Process.Pid) != nil {
		t.Error("an unreaped process counts as living")
	}
}
