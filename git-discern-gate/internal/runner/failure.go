package runner

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// failure explains the jobs that failed.
func (r *Run) failure() *result.Error {
	failure := &result.Error{Slug: result.GateFailed}
	var lines []string
	for _, j := range r.result.Jobs.inState(result.StepFailed) {
		diagnostic := result.Diagnostic{
			Tool: j.Label, Severity: "error", Message: j.Label + " failed: " + j.Note,
			ReproduceCmd: r.reproduction(j), Output: j.output, Truncated: j.truncated, OutputPath: j.OutputPath,
		}
		lines = append(lines, diagnostic.Message)
		failure.Diagnostics = append(failure.Diagnostics, diagnostic)
		if j.output != "" {
			failure.Hint("Read the full log of "+j.Label+".", text.Command("cat", j.OutputPath))
		}
		failure.Hint("Reproduce "+j.Label+".", diagnostic.ReproduceCmd)
		if j.timedOut && j.Planned.Timeout == r.checkout.Config.Gate.Timeout {
			failure.Hint("If it needs longer, raise timeout, in seconds, under [gate] in discern.toml.", "")
		} else if j.timedOut {
			failure.Hint("If it needs longer, raise its own timeout in discern.toml.", "")
		}
	}
	failure.Message = strings.Join(lines, "\n")
	return failure
}

// reproduction is a shell command that runs the job as the gate did, from wherever the user stands.
func (r *Run) reproduction(j *Job) string {
	command := r.environment.envCommand() + " " + asOperandsOfEnv(j)
	if s := j.Planned.Standard; s != nil && s.Producer+s.Extract != "" {
		// It takes more than one command to get this number.
		command = text.Command("git", "discern", "standards", "--force", "--", s.Name)
	}
	if root := r.checkout.Here.Path; project.Resolve(".") != root {
		return "(cd " + text.Quote(root) + " && " + command + ")"
	}
	return command
}

// asOperandsOfEnv words the job's command so that env can run it. A command of
// several lines would be hard to paste, so it is saved as a script beside its log.
func asOperandsOfEnv(j *Job) string {
	command := strings.TrimSpace(j.Planned.Command)
	if strings.Contains(command, "\n") && j.OutputPath != "" {
		script := strings.TrimSuffix(j.OutputPath, ".log") + ".sh"
		if err := os.WriteFile(script, []byte(command+"\n"), 0o666); err == nil {
			return text.Command("sh", script)
		}
	}
	if needsShell(command) {
		return text.Command("sh", "-c", command)
	}
	return command
}

func needsShell(command string) bool {
	words := strings.Fields(command)
	if len(words) == 0 || text.Command(words...) != command || slices.Contains([]string{"cd", "time"}, words[0]) {
		return true
	}
	_, err := exec.LookPath(words[0])
	return err != nil
}
