package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// failure explains the jobs that failed.
func (r *runner) failure() *result.Error {
	failed := inState(r.jobs, result.StepFailed)
	failure := &result.Error{Slug: result.GateFailed}
	var lines []string
	for _, j := range failed {
		diagnostic := result.Diagnostic{
			Tool: j.Label, Severity: "error", Message: j.Label + " failed: " + j.Note,
			ReproduceCmd: r.reproduction(j), Output: j.output, Truncated: j.truncated, OutputPath: j.OutputPath,
		}
		lines, failure.Diagnostics = append(lines, diagnostic.Message), append(failure.Diagnostics, diagnostic)
		if j.output != "" {
			failure.Hint("Read the full log of "+j.Label+".", text.Command("cat", j.OutputPath))
		}
		failure.Hint("Reproduce "+j.Label+".", diagnostic.ReproduceCmd)
		if j.timedOut && j.timeout == r.Config.Gate.Timeout {
			failure.Hint("If it needs longer, raise timeout, in seconds, under [gate] in discern.toml.", "")
		} else if j.timedOut {
			failure.Hint("If it needs longer, raise its own timeout in discern.toml.", "")
		}
		r.call.Facts.Diagnostics = append(r.call.Facts.Diagnostics, logbook.Diagnostic{Tool: j.Label})
	}
	failure.Message, r.call.Facts.FailedStage = strings.Join(lines, "\n"), failed[0].stage
	return failure
}

// reproduction runs a job's command as the gate did. Without the identity, a
// test could go to another checkout's port or database.
func (r *runner) reproduction(j *job) string {
	var assignments []string
	for _, variable := range r.identity.Variables(r.Config.Worktree.ResourceNames()) {
		assignments = append(assignments, variable.Name+"="+variable.Value)
	}
	environment := text.Command(assignments...)
	if verb.Installed("identity") && environment == strings.Join(assignments, " ") {
		environment = "$(git discern identity --env)"
	}
	command := strings.TrimSpace(j.command)
	if script := strings.TrimSuffix(j.OutputPath, ".log") + ".sh"; strings.Contains(command, "\n") && j.OutputPath != "" && os.WriteFile(script, []byte(command+"\n"), 0o666) == nil {
		command = text.Command("sh", script)
	} else if !isPlainCommand(command) {
		command = text.Command("sh", "-c", command)
	}
	command = "env " + environment + " CI=1 " + command
	if project.Resolve(".") != r.Here.Path {
		return "(cd " + text.Quote(r.Here.Path) + " && " + command + ")"
	}
	return command
}

// isPlainCommand reports whether env can run the command without a shell.
func isPlainCommand(command string) bool {
	words := strings.Fields(command)
	if len(words) == 0 || text.Command(words...) != command || slices.Contains([]string{"cd", "time"}, words[0]) {
		return false
	}
	_, err := exec.LookPath(words[0])
	return err == nil
}
