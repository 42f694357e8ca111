package scenarios

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"exits":            exits,
	"fits":             fits,
	"follow":           follow,
	"json":             checkJSON,
	"kill-each":        killEach,
	"kill-each-rename": killEachRename,
	"killed":           killed,
	"let":              let,
	"screen":           screen,
	"snapshot":         snapshot,
	"terminal":         terminal,
}

// exits CODE PROGRAM ARG... runs a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if got := strconv.Itoa(exitCode(ts, err)); got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

// command is env(1) with the script's own folder and environment.
func command(ts *testscript.TestScript, args ...string) *exec.Cmd {
	ts.Check(ts.Exec("env"))
	cmd := exec.Command("env", args...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	return cmd
}

func exitCode(ts *testscript.TestScript, err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func document(ts *testscript.TestScript) gjson.Result {
	stdout := ts.ReadFile("stdout")
	if !gjson.Valid(stdout) {
		ts.Fatalf("stdout is not one JSON document")
	}
	return gjson.Parse(stdout)
}

// json PATH VALUE checks a gjson path of stdout; a VALUE of ~REGEXP must match.
// Without a VALUE, the path must exist.
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	found := document(ts).Get(args[0])
	value := found.Raw
	if found.Type == gjson.String {
		value = found.Str
	}
	holds := found.Exists()
	if len(args) > 1 {
		if !holds {
			ts.Fatalf("%s does not exist", args[0])
		}
		holds = value == args[1]
		if pattern, ok := strings.CutPrefix(args[1], "~"); ok {
			holds = regexp.MustCompile(pattern).MatchString(value)
		}
	}
	if holds == negated {
		ts.Fatalf("%s is %q", args[0], value)
	}
}

// let NAME PATH sets a variable to what a gjson path of stdout holds.
func let(ts *testscript.TestScript, _ bool, args []string) {
	found := document(ts).Get(args[1])
	if !found.Exists() {
		ts.Fatalf("%s does not exist", args[1])
	}
	ts.Setenv(args[0], found.String())
}

// follow REGEXP pastes into a shell the command of the first matching hint in stdout's JSON.
func follow(ts *testscript.TestScript, _ bool, args []string) {
	for _, hint := range document(ts).Get("hints").Array() {
		if _, command, ok := strings.Cut(hint.Str, " Run: "); ok && regexp.MustCompile(args[0]).MatchString(hint.Str) {
			ts.Logf("$ %s", command)
			ts.Check(ts.Exec("sh", "-c", command))
			return
		}
	}
	ts.Fatalf("no hint with a command matches %q", args[0])
}

// fits COLUMNS checks the width of every line of stdout but those of git commands.
func fits(ts *testscript.TestScript, _ bool, args []string) {
	columns, err := strconv.Atoi(args[0])
	ts.Check(err)
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for line := range strings.SplitSeq(colours.ReplaceAllString(ts.ReadFile("stdout"), ""), "\n") {
		if width := runewidth.StringWidth(line); width > columns && !strings.HasPrefix(line, "    git ") {
			ts.Fatalf("%d columns: %s", width, line)
		}
	}
}

// snapshot FILE FOLDER... lists the content, mode and time of every file outside the logbook.
func snapshot(ts *testscript.TestScript, _ bool, args []string) {
	var listing strings.Builder
	for _, folder := range args[1:] {
		ts.Check(filepath.WalkDir(ts.MkAbs(folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.Contains(path, "/discern/logbook/") {
				return err
			}
			info, err := entry.Info()
			ts.Check(err)
			content, _ := os.ReadFile(path)
			fmt.Fprintf(&listing, "%s %v %v %x\n", path, info.Mode(), info.ModTime(), sha256.Sum256(content))
			return nil
		}))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(listing.String()), 0o666))
}
