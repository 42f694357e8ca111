package processes

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// scanProc reads Linux's proc(5). A process that ends meanwhile, or is another user's, has files that cannot be read.
func scanProc() (Table, error) {
	folders, err := os.ReadDir("/proc")
	table := Table{}
	for _, folder := range folders {
		pid, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		path := "/proc/" + folder.Name()
		stat, _ := os.ReadFile(path + "/stat")
		// These follow the name, which is in parentheses and may hold anything.
		const state, parent, group, terminal = 0, 1, 2, 4
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= terminal || fields[state] == "Z" {
			continue
		}
		e := entry{hasTerminal: fields[terminal] != "0"}
		e.parent, _ = strconv.Atoi(fields[parent])
		e.group, _ = strconv.Atoi(fields[group])
		words, _ := os.ReadFile(path + "/cmdline")
		e.words = strings.Split(strings.TrimRight(string(words), "\x00"), "\x00")
		e.dir, _ = os.Readlink(path + "/cwd")
		input, _ := os.Readlink(path + "/fd/0")
		e.readsPipe = strings.HasPrefix(input, "pipe:")
		table[pid] = e
	}
	return table, err
}
