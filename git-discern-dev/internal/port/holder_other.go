//go:build !linux

package port

import (
	"os/exec"
	"strconv"
	"strings"
)

// Holder returns nil if the process is not ours to see, as another user's is.
func Holder(port int) *Process {
	// With -F, lsof prints one field a line, after a letter: p for the pid and c for the command.
	output, _ := exec.Command("lsof", "-nP", "-iTCP:"+strconv.Itoa(port), "-sTCP:LISTEN", "-Fpc").Output()
	lines := strings.Split(string(output), "\n")
	pid, err := strconv.Atoi(strings.TrimPrefix(lines[0], "p"))
	if err != nil || len(lines) < 2 {
		return nil
	}
	return &Process{pid, strings.TrimPrefix(lines[1], "c")}
}
