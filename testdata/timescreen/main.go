// Command timescreen times a program on an emulated terminal, for the benchmarks.
//
// usage: timescreen PROGRAM STEP...
//
//	type KEYS    sends a Go string
//	run COMMAND  runs a shell command, in which $PID is the program's
//	shows REGEXP waits for the screen to match
//	time REGEXP  does too, and prints the milliseconds since the start, or since the last type or run
//
// At the end it types q, and prints the CPU seconds of the program and its children.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"git-discern/testdata/emulator"
)

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(program string, steps []string) error {
	cmd := exec.Command(program)
	cmd.Env = append(os.Environ(), "TERM=xterm-256color", "CI=")
	since := time.Now()
	t, err := emulator.Start(cmd, 120, 40)
	if err != nil {
		return err
	}
	defer t.Close()
	for step := range slices.Chunk(append(steps, "type", "q"), 2) {
		if err := take(t, step[0], step[1]); err != nil {
			return err
		}
		switch step[0] {
		case "type", "run":
			since = time.Now()
		case "time":
			fmt.Println(time.Since(since).Milliseconds())
		}
	}
	if _, err := t.Wait(); err != nil {
		return err
	}
	fmt.Printf("cpu %.3f\n", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	return nil
}

func take(t *emulator.Terminal, step, operand string) error {
	switch step {
	case "type":
		keys, err := strconv.Unquote(`"` + operand + `"`)
		if err != nil {
			return err
		}
		return t.Type(keys)
	case "run":
		shell := exec.Command("sh", "-c", operand)
		shell.Env, shell.Stderr = append(os.Environ(), "PID="+strconv.Itoa(t.PID())), os.Stderr
		return shell.Run()
	case "shows", "time":
		_, err := t.Await(regexp.MustCompile("(?m)"+operand), true)
		return err
	}
	return fmt.Errorf("there is no step %q", step)
}
