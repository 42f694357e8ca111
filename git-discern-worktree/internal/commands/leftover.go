package commands

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"git-discern/lib/operation"
)

// groupSuffix ends the name of the file, beside a command's output, that holds its process group.
const groupSuffix = ".group"

// openOutput makes the file for a command's output. Calling done removes it.
func (c Command) openOutput() (output *os.File, done func(), err error) {
	if c.OutputPath == "" {
		if output, err = os.CreateTemp("", "git-discern-output-"); err != nil {
			return nil, nil, err
		}
		// The open file outlives its name, so no kill can leave output lying about.
		_ = os.Remove(output.Name())
		return output, func() { output.Close() }, nil
	}
	if err := os.MkdirAll(filepath.Dir(c.OutputPath), 0o777); err != nil {
		return nil, nil, err
	}
	if output, err = os.OpenFile(c.OutputPath, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		return nil, nil, err
	}
	// The command's processes inherit this lock with the file, and hold it for as long as they live.
	_ = syscall.Flock(int(output.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	return output, func() {
		output.Close()
		c.removeOutput()
	}, nil
}

func (c Command) removeOutput() {
	_ = os.Remove(c.OutputPath)
	_ = os.Remove(c.OutputPath + groupSuffix)
}

func (c Command) recordGroup(group int) {
	if c.OutputPath != "" {
		_ = os.WriteFile(c.OutputPath+groupSuffix, []byte(strconv.Itoa(group)), 0o666)
	}
}

// EndLeftover ends the command if it still runs from a setup that was killed, and reports whether it did.
func (c Command) EndLeftover() bool {
	content, err := os.ReadFile(c.OutputPath + groupSuffix)
	if err != nil {
		return false
	}
	defer c.removeOutput()
	group, _ := strconv.Atoi(string(content))
	return len(operation.EndJobs([]operation.Job{{ProcessGroup: group, OutputPath: c.OutputPath}})) > 0
}
