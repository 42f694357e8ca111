package scenarios

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// deadlyGit kills its whole process group in place of one call.
const deadlyGit = `#!/bin/sh
echo >>"$0.calls"
test "$(wc -l <"$0.calls")" -lt %d || kill -9 0
exec '%s' "$@"
`

// kill-each FOLDER CHECK COMMAND kills a shell command at its first call of git,
// then at its second, and so on until it gets through. After each run the script
// CHECK must pass, and FOLDER is then put back as it was.
func killEach(ts *testscript.TestScript, _ bool, args []string) {
	folder, check, script := ts.MkAbs(args[0]), ts.MkAbs(args[1]), args[2]
	realGit, err := exec.LookPath("git")
	ts.Check(err)
	scratch, err := os.MkdirTemp(ts.Getenv("WORK"), ".kill")
	ts.Check(err)
	before, wrapper := filepath.Join(scratch, "before"), filepath.Join(scratch, "git")
	ts.Check(ts.Exec("cp", "-pPR", folder, before))

	for call, killed := 1, true; killed; call++ {
		ts.Check(ts.Exec("sh", "-c", `rm -f "$0.calls" && printf %s "$1" >"$0" && chmod +x "$0"`, wrapper, fmt.Sprintf(deadlyGit, call, realGit)))
		cmd := command(ts, "PATH="+scratch+":"+ts.Getenv("PATH"), "sh", "-c", script)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		output, err := cmd.CombinedOutput()
		if killed = exitCode(ts, err) == -1; !killed && (err != nil || call < 3) {
			ts.Fatalf("not killed at call %d: %v\n%s", call, err, output)
		}
		if output, err := command(ts, "sh", "-ex", check).CombinedOutput(); err != nil {
			ts.Fatalf("after a kill at call %d:\n%s", call, output)
		}
		ts.Check(ts.Exec("sh", "-c", `rm -rf "$0" && cp -pPR "$1" "$0"`, folder, before))
	}
}
