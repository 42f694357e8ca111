package scenarios

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	ownersFile = "owner.txt"

	// soakRepository has a gate that notes each tree that passes. Its ref hook and its filter burn a
	// fuse, if the command has one, and kill the command's whole group while git holds its locks.
	soakRepository = `set -e
cat >fuse <<'END'
#!/bin/sh
test -n "$FUSE" || exit 0
echo >>"$FUSE"
test "$(wc -l <"$FUSE")" -lt "$FUSE_LENGTH" || kill -9 0
END
git init -q -b main shop
cd shop
printf '#!/bin/sh\ntest "$1" != prepared || exec "$HOME/fuse"\n' >.git/hooks/reference-transaction
chmod +x ../fuse .git/hooks/reference-transaction
git config filter.fuse.smudge '"$HOME/fuse"; cat'
git config maintenance.auto false
git config gc.auto 0
echo '*[05].txt filter=fuse' >.gitattributes
echo '*.ignored' >.gitignore
echo notes >` + ownersFile + `
cat >discern.toml <<'END'
[jobs]
test = ["test ! -e red", "test ! -e half-0 || test ! -e half-1", "git rev-parse HEAD^{tree} >>$HOME/proven"]
END
printf '[acceptance]\nstrategy = "%s"\n' "$strategy" >>discern.toml
git add --all
git commit -qm Base
git rev-parse HEAD^{tree} >../proven
`
	// stuck is far longer than any command takes, even one that waits for others' landings.
	stuck = 2 * time.Minute
)

// world is the repository of one seed, with a log of all that was run in it.
type world struct {
	t          *testing.T
	root, main string
	env        []string

	mutex           sync.Mutex
	log             *os.File
	commands, kills int
	// written maps each line that must not be lost to where it was written.
	written map[string]string
}

// newWorld leaves its folder behind if the seed fails.
func newWorld(t *testing.T, bin, strategy string) *world {
	root, err := os.MkdirTemp("", "git-discern-soak-")
	if err != nil {
		t.Fatal(err)
	}
	root, _ = filepath.EvalSymlinks(root)
	w := &world{t: t, root: root, main: filepath.Join(root, "shop"), written: map[string]string{}, env: []string{
		"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + root, "TMPDIR=" + root, "GIT_CEILING_DIRECTORIES=" + root,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
	if format := os.Getenv("GIT_DEFAULT_REF_FORMAT"); format != "" {
		w.env = append(w.env, "GIT_DEFAULT_REF_FORMAT="+format)
	}
	if w.log, err = os.Create(filepath.Join(root, "log")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = w.log.Close()
		if t.Failed() {
			t.Logf("the repository and the log are in %s", root)
			return
		}
		_ = os.RemoveAll(root)
	})
	w.must(root, "strategy="+strategy+"\n"+soakRepository)
	return w
}

// accident is what befalls a command. The zero value is nothing.
type accident struct {
	signal syscall.Signal
	after  time.Duration
	// alone spares the command's children, which then go on without it.
	alone bool
	// fuse is the number of the call of a hook or a filter that kills it.
	fuse int
}

func (p *person) nextAccident() accident {
	// Most commands are short, and a landing is long.
	after := time.Duration(p.dice.Int64N(int64(50*time.Millisecond) << p.dice.IntN(6)))
	fuse := 1 + p.dice.IntN(1<<p.dice.IntN(5))
	switch p.dice.IntN(12) {
	case 0, 1:
		return accident{signal: syscall.SIGKILL, after: after}
	case 2:
		return accident{signal: syscall.SIGKILL, after: after, alone: true}
	case 3:
		return accident{signal: syscall.SIGINT, after: after}
	case 4, 5:
		return accident{fuse: fuse}
	}
	return accident{}
}

// discern runs a verb, perhaps with an accident, and returns its result if it gave one.
func (p *person) discern(dir, args string) gjson.Result {
	accident := p.nextAccident()
	stdout, exit := p.run(dir, "exec git-discern "+args+" --json", accident)
	if exit == 70 || exit == 0 && !gjson.Valid(stdout) {
		p.t.Errorf("%s ended with %d in %s:\n%s", args, exit, dir, stdout)
	}
	return gjson.Parse(stdout)
}

func (w *world) shell(dir, script string) (stdout string, exit int) {
	return w.run(dir, script, accident{})
}

func (w *world) must(dir, script string) string {
	w.t.Helper()
	stdout, exit := w.shell(dir, script)
	if exit != 0 {
		w.t.Fatalf("%s ended with %d in %s:\n%s", script, exit, dir, stdout)
	}
	return stdout
}

// run gives the script a process group of its own, which is all that an accident reaches.
func (w *world) run(dir, script string, accident accident) (string, int) {
	var stdout, stderr strings.Builder
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, w.env, &stdout, &stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	began := time.Now()
	if accident.fuse > 0 {
		fuse := filepath.Join(w.root, fmt.Sprint("fuse-", began.UnixNano()))
		defer os.Remove(fuse)
		cmd.Env = append([]string{"FUSE=" + fuse, fmt.Sprint("FUSE_LENGTH=", accident.fuse)}, w.env...)
	}
	if cmd.Start() != nil {
		// The folder has been removed.
		return "", -1
	}
	group := -cmd.Process.Pid
	if accident.signal != 0 {
		defer time.AfterFunc(accident.after, func() {
			if accident.alone {
				_ = cmd.Process.Signal(accident.signal)
			} else {
				_ = syscall.Kill(group, accident.signal)
			}
		}).Stop()
	}
	defer time.AfterFunc(stuck, func() {
		w.t.Errorf("%s is stuck in %s", script, dir)
		_ = syscall.Kill(group, syscall.SIGKILL)
	}).Stop()
	_ = cmd.Wait()
	exit := cmd.ProcessState.ExitCode()

	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.commands++
	if exit < 0 || exit > 128 {
		w.kills++
	}
	const clock = "15:04:05.000"
	fmt.Fprintf(w.log, "%s-%s %s$ %s => %d %+v\n%s",
		began.Format(clock), time.Now().Format(clock), filepath.Base(dir), script, exit, accident, stderr.String())
	if exit != 0 {
		fmt.Fprint(w.log, stdout.String())
	}
	return stdout.String(), exit
}
