package scenarios

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

const (
	// countingGit begins both stand-ins. It does not count the call that settles an index, since the clock
	// decides whether setup makes it.
	countingGit = `#!/bin/sh
case "$*" in *' --unmerged --refresh') exec '%[2]s' "$@" ;; esac
`
	// watchfulGit notes, before each call, a checksum of all that a kill would leave in a folder.
	// It leaves out what no later run acts on.
	watchfulGit = countingGit + `echo "$(tar -cf - --exclude=git-writes --exclude=locks --exclude=logbook --exclude=objects \
	-C '%[1]s' . 2>/dev/null | cksum)" >>"$0.calls"
exec '%[2]s' "$@"
`
	// deadlyGit kills its whole process group in place of one call.
	deadlyGit = countingGit + `echo >>"$0.calls"
calls=0
while read -r _; do calls=$((calls + 1)); done <"$0.calls"
test $calls -lt %[1]d || kill -9 0
exec '%[2]s' "$@"
`
)

// kill-each FOLDER CHECK COMMAND runs a shell command to its end, and then again
// and again, killing it at each of its calls of git in turn. After each run the
// script CHECK must pass, and FOLDER is then put back as it was. A call is passed
// over if FOLDER is just as it was at the call before, since a kill there leaves the same.
func killEach(ts *testscript.TestScript, _ bool, args []string) {
	folder, check, script := ts.MkAbs(args[0]), ts.MkAbs(args[1]), args[2]
	realGit, err := exec.LookPath("git")
	ts.Check(err)
	scratch, err := os.MkdirTemp(ts.Getenv("WORK"), ".kill")
	ts.Check(err)
	before, wrapper := filepath.Join(scratch, "before"), filepath.Join(scratch, "git")
	ts.Check(ts.Exec("cp", "-pPR", folder, before))

	try := func(git, when string, wantExit int) {
		// A shell writes it, since a file that we had open for writing could be busy in another test's child.
		ts.Check(ts.Exec("sh", "-c", `: >"$0.calls" && printf %s "$1" >"$0" && chmod +x "$0"`, wrapper, git))
		cmd := command(ts, "PATH="+scratch+":"+ts.Getenv("PATH"), "sh", "-c", script)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if output, err := cmd.CombinedOutput(); exitCode(ts, err) != wantExit {
			ts.Fatalf("the run %s ended with %v:\n%s", when, err, output)
		}
		if output, err := command(ts, "sh", "-ex", check).CombinedOutput(); err != nil {
			ts.Fatalf("after the run %s:\n%s", when, output)
		}
		ts.Check(ts.Exec("sh", "-c", `rm -rf "$0" && cp -pPR "$1" "$0"`, folder, before))
	}

	try(fmt.Sprintf(watchfulGit, folder, realGit), "with no kill", 0)
	states := strings.Split(strings.TrimSpace(ts.ReadFile(wrapper+".calls")), "\n")
	kills := 0
	for i, state := range states {
		if i == 0 || state != states[i-1] {
			kills++
			try(fmt.Sprintf(deadlyGit, i+1, realGit), fmt.Sprintf("with a kill at call %d", i+1), -1)
		}
	}
	if ts.Logf("killed at %d of %d calls", kills, len(states)); kills < 2 {
		ts.Fatalf("the command changed nothing between its calls of git")
	}
}

// killed PROGRAM ARG... runs a program that must die of a signal. It has a process
// group of its own, so that a hook or a filter can end all of it with `kill -9 0`.
func killed(ts *testscript.TestScript, _ bool, args []string) {
	cmd := command(ts, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if output, err := cmd.CombinedOutput(); exitCode(ts, err) != -1 {
		ts.Fatalf("it was not killed, and ended with %v:\n%s", err, output)
	}
}

// kill-each-rename FOLDER CHECK ANSWER COMMAND is kill-each for a verb that calls no git between its
// writes. It kills at each rename and unlink, on a terminal at which ANSWER is typed. It needs [ptrace].
// COMMAND must exec the verb, since only its own process is watched.
func killEachRename(ts *testscript.TestScript, _ bool, args []string) {
	folder, check := ts.MkAbs(args[0]), ts.MkAbs(args[1])
	before := filepath.Join(ts.Getenv("WORK"), ".before")
	ts.Check(ts.Exec("sh", "-c", `rm -rf "$1" && cp -pPR "$0" "$1"`, folder, before))
	for n, killed := 1, true; killed; n++ {
		var err error
		if killed, err = killAtRename(command(ts, "sh", "-c", args[3]), args[2], n); err != nil {
			ts.Fatalf("the run with a kill at rename %d: %v", n, err)
		}
		if n == 1 && !killed {
			ts.Fatalf("the command renamed nothing")
		}
		if output, err := command(ts, "sh", "-ex", check).CombinedOutput(); err != nil {
			ts.Fatalf("after the run with a kill at rename %d:\n%s", n, output)
		}
		ts.Check(ts.Exec("sh", "-c", `rm -rf "$0" && cp -pPR "$1" "$0"`, folder, before))
	}
}

// canTrace is false on other systems than Linux, and in a sandbox that forbids it.
func canTrace() bool {
	_, err := killAtRename(exec.Command("true"), "", 1)
	return err == nil
}
