package port

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Holder returns nil if the process is not ours to see, as another user's is.
func Holder(port int) *Process {
	sockets := listeningSockets(port)
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); sockets[target] {
			process := filepath.Dir(filepath.Dir(descriptor))
			pid, _ := strconv.Atoi(filepath.Base(process))
			words, _ := os.ReadFile(process + "/cmdline")
			return &Process{pid, strings.TrimSpace(strings.ReplaceAll(string(words), "\x00", " "))}
		}
	}
	return nil
}

// listeningSockets reads the tables of proc_net(5), and spells each socket as a descriptor's link does.
func listeningSockets(port int) map[string]bool {
	const address, state, inode, listening = 1, 3, 9, "0A"
	sockets := map[string]bool{}
	for _, file := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(file)
		for line := range strings.Lines(string(table)) {
			fields := strings.Fields(line)
			if len(fields) > inode && fields[state] == listening &&
				strings.HasSuffix(fields[address], fmt.Sprintf(":%04X", port)) {
				sockets["socket:["+fields[inode]+"]"] = true
			}
		}
	}
	return sockets
}
