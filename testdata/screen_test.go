package scenarios

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"git-discern/testdata/emulator"
)

var screens sync.Map

// screen open WxH PROGRAM ARG...   starts a program on an emulated terminal, and sets $PID
// screen shows REGEXP              waits until the screen does, or with ! until it does not, and prints it
// screen type KEYS [REGEXP]        sends a Go string, and then waits as shows does
// screen resize WxH
// screen output                    prints every byte that the program has sent
// screen ends CODE                 waits for that exit and a terminal as it was, and prints the screen
func screen(ts *testscript.TestScript, negated bool, args []string) {
	size := func() (columns, rows int) {
		_, err := fmt.Sscanf(args[1], "%dx%d", &columns, &rows)
		ts.Check(err)
		return columns, rows
	}
	if args[0] == "open" {
		columns, rows := size()
		t, err := emulator.Start(command(ts, append([]string{"TERM=xterm-256color"}, args[2:]...)...), columns, rows)
		ts.Check(err)
		ts.Defer(t.Close)
		ts.Setenv("PID", strconv.Itoa(t.PID()))
		screens.Store(ts, t)
		return
	}
	value, _ := screens.Load(ts)
	t := value.(*emulator.Terminal)
	await := func(pattern string) {
		wanted := regexp.MustCompile("(?m)" + pattern)
		_, err := t.Await(wanted, !negated)
		ts.Check(err)
		// The match may have been in the first half of a frame.
		time.Sleep(30 * time.Millisecond)
		text, err := t.Await(wanted, !negated)
		ts.Check(err)
		fmt.Fprintln(ts.Stdout(), text)
	}
	switch args[0] {
	case "shows":
		await(args[1])
	case "type":
		keys, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
		ts.Check(err)
		ts.Check(t.Type(keys))
		if len(args) > 2 {
			await(args[2])
		}
	case "resize":
		ts.Check(t.Resize(size()))
	case "output":
		fmt.Fprint(ts.Stdout(), t.Output())
	case "ends":
		code, err := t.Wait()
		if fmt.Fprintln(ts.Stdout(), t.Text()); err != nil || strconv.Itoa(code) != args[1] {
			ts.Fatalf("exit code %d, want %s: %v\n%s", code, args[1], err, t.Text())
		}
	default:
		ts.Fatalf("screen has no command %s", args[0])
	}
}
