package supervisor

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"syscall"
)

// isAlive is false for a zombie too, which the first process of a container may never reap.
func isAlive(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	return !bytes.HasPrefix(afterName, []byte(" Z")) && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
