package scenarios

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// terminal COLUMNS [STEP...] -- PROGRAM ARG... runs a program on a pseudo-terminal,
// and leaves what it showed in stdout. A step is `wait REGEXP`, `type GO-STRING`
// or `run SHELL-COMMAND`.
func terminal(ts *testscript.TestScript, negated bool, args []string) {
	columns, err := strconv.Atoi(args[0])
	ts.Check(err)
	steps, program := args[1:], args[1:]
	for program[0] != "--" {
		program = program[2:]
	}
	steps = steps[:len(steps)-len(program)]

	cmd := command(ts, append([]string{"TERM=xterm"}, program[1:]...)...)
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: uint16(columns)})
	ts.Check(err)
	defer device.Close()
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill(); device.Close() }).Stop()

	var shown []byte
	readMore := func() bool {
		chunk := make([]byte, 4096)
		n, err := device.Read(chunk)
		shown = append(shown, chunk[:n]...)
		return err == nil
	}
	for seen := 0; len(steps) > 0; steps = steps[2:] {
		switch steps[0] {
		case "wait":
			for pattern := regexp.MustCompile(steps[1]); !pattern.Match(shown[seen:]); {
				if !readMore() && !pattern.Match(shown[seen:]) {
					ts.Fatalf("%q never appeared in:\n%s", steps[1], shown)
				}
			}
			seen = len(shown)
		case "type":
			keys, err := strconv.Unquote(`"` + steps[1] + `"`)
			ts.Check(err)
			_, err = device.WriteString(keys)
			ts.Check(err)
		case "run":
			ts.Check(ts.Exec("sh", "-c", steps[1]))
		default:
			ts.Fatalf("unknown step %q", steps[0])
		}
	}
	for readMore() {
	}
	_, err = ts.Stdout().Write([]byte(strings.ReplaceAll(string(shown), "\r\n", "\n")))
	ts.Check(err)
	if code := exitCode(ts, cmd.Wait()); (code != 0) != negated {
		ts.Fatalf("exit code %d", code)
	}
}
