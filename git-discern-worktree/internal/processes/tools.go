package processes

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// scanWithTools asks ps and lsof, which come with macOS.
func scanWithTools() (Table, error) {
	listed, err := run("ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "tty=", "-o", "args=")
	if err != nil {
		return nil, err
	}
	// With -F, each line begins with a letter: p for a process, then f, t and n for a file's descriptor, type and name.
	opened, err := run("lsof", "-w", "-n", "-P", "-a", "-u", strconv.Itoa(os.Getuid()), "-d", "cwd,0", "-Fpftn")
	if opened == "" {
		// It also fails if a process ends while it looks, and has then told of the others.
		return nil, err
	}
	table := parsePS(listed)
	table.addOpenFiles(opened)
	return table, nil
}

func run(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	// The locale decides which bytes of a name lsof escapes.
	cmd.Dir, cmd.Env = "/", append(os.Environ(), "LC_ALL=C")
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return string(output), err
}

func parsePS(output string) Table {
	table := Table{}
	for line := range strings.Lines(output) {
		const id, parent, group, terminal, words = 0, 1, 2, 3, 4
		fields := strings.Fields(line)
		if len(fields) <= words {
			continue
		}
		e := entry{hasTerminal: !strings.HasPrefix(fields[terminal], "?"), words: fields[words:]}
		e.parent, _ = strconv.Atoi(fields[parent])
		e.group, _ = strconv.Atoi(fields[group])
		pid, _ := strconv.Atoi(fields[id])
		table[pid] = e
	}
	return table
}

func (t Table) addOpenFiles(output string) {
	var pid int
	var descriptor string
	escape := regexp.MustCompile(`\\(x[0-9a-f]{2}|[\\bfnrt])`)
	for line := range strings.Lines(output) {
		field, value := line[0], strings.TrimSuffix(line[1:], "\n")
		e, listed := t[pid]
		switch {
		case field == 'p':
			pid, _ = strconv.Atoi(value)
		case field == 'f':
			descriptor = value
		case listed && field == 't' && descriptor == "0":
			e.readsPipe = value == "PIPE" || value == "FIFO"
			t[pid] = e
		case listed && field == 'n' && descriptor == "cwd":
			e.dir = escape.ReplaceAllStringFunc(value, unescape)
			t[pid] = e
		}
	}
}

// unescape reads one of lsof's escapes, each of which is also one of Go's.
func unescape(escaped string) string {
	plain, _ := strconv.Unquote(`"` + escaped + `"`)
	return plain
}
