package detail

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/operation"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// loadChecks puts the list of jobs last, so that it stays in sight with the newest output.
func loadChecks(ctx context.Context, runner verbs.Runner, t *fleet.Task) (Content, error) {
	command := verbs.Command{"gate", "progress", t.Operand}
	if t.State == "landing" {
		// A landing runs the gate in a worktree of its own, which progress finds from the main checkout.
		command = command[:2]
	}
	var progress struct {
		Run *operation.Record `json:"operation"`
	}
	content := Content{Live: t.Busy()}
	if err := runner.Look(ctx, command).Decode(&progress); err != nil {
		return content, err
	}
	run, lines := progress.Run, &content.Lines
	if run == nil {
		lines.Add(page.Dim, "No check has run here. c runs them.")
		return content, nil
	}
	content.Live = content.Live || run.State == operation.Running
	var labels []string
	for _, job := range run.Jobs {
		labels = append(labels, job.Label)
		addOutput(lines, job)
	}
	lines.Gap()
	when := text.Ago(cmp.Or(run.EndedAt, run.StartedAt), time.Now())
	if run.State == operation.Running {
		when = text.Duration(time.Since(run.StartedAt))
	}
	lines.Add(page.Strong, screen.Join(run.Verb+" "+string(run.State), when))
	for i, label := range screen.Labels(labels) {
		tone, words := jobWords(run.Jobs[i])
		lines.Item(label, tone, words)
	}
	return content, nil
}

func jobWords(job operation.Job) (page.Tone, string) {
	took := ""
	if job.DurationS > 0 {
		took = text.Seconds(job.DurationS)
	}
	switch job.State {
	case result.StepOK:
		return page.Good, screen.Join("passed", took, job.Note)
	case result.StepFailed:
		return page.Bad, screen.Join("failed", took, job.Note)
	case operation.JobRunning:
		return page.Accent, screen.Join("running", text.Duration(time.Since(job.StartedAt)))
	}
	return page.Dim, screen.Join(job.State, job.Note)
}

// addOutput shows little of a job that runs, so that those beside it are seen too.
func addOutput(lines *screen.Lines, job operation.Job) {
	most := map[string]int{operation.JobRunning: 15, result.StepFailed: longestList}[job.State]
	if most == 0 || job.OutputPath == "" {
		return
	}
	output, err := readEnd(job.OutputPath, most)
	if output == "" && err == nil {
		return
	}
	lines.Gap()
	*lines = append(*lines, screen.Line{Cell: screen.Toned(page.Strong, job.Label), Mark: true})
	lines.Output(output)
	if err != nil {
		lines.Add(page.Dim, err.Error())
	}
}

// readEnd returns at most that many lines, from a log's last 64 KiB.
func readEnd(path string, most int) (string, error) {
	const limit = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	end, err := io.ReadAll(io.NewSectionReader(file, max(0, size-limit), limit))
	lines := strings.Split(strings.TrimRight(string(end), "\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-most):], "\n"), err
}

func loadLogs(ctx context.Context, runner verbs.Runner, t *fleet.Task) (Content, error) {
	var data struct {
		Logs []struct {
			Name  string   `json:"name"`
			Lines []string `json:"lines"`
		} `json:"logs"`
	}
	content := Content{Live: len(t.Servers) > 0}
	answer := runner.Look(ctx, verbs.Command{"dev", "logs", t.Operand, "--lines=500"})
	if answer.Error == result.PreconditionFailed {
		content.Lines.Add(page.Dim, "No dev server has run here. d starts them.")
		return content, nil
	}
	err := answer.Decode(&data)
	for _, log := range data.Logs {
		content.Lines.Gap()
		content.Lines = append(content.Lines, screen.Line{Cell: screen.Toned(page.Strong, log.Name), Mark: true})
		content.Lines.Output(strings.Join(log.Lines, "\n"))
	}
	for _, warning := range answer.Warnings {
		content.Lines.Add(page.Warn, warning)
	}
	return content, err
}
