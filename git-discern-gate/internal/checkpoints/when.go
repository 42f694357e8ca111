package checkpoints

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/lib/checks"
	"git-discern/lib/proof"
	"git-discern/lib/shell"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const (
	whenTimeout = 10 * time.Second
	// whenPasses is the one exit code that takes a question back, so that no crash can.
	whenPasses = 10
)

var errWhenTimedOut = errors.New("it ran for over 10s")

// Judge runs the `when` commands of checkpoints on one commit.
type Judge struct {
	Change *checks.Change
	// Dir is the root of the checkout, and Scratch a folder for Decide alone, which it makes and removes.
	Dir, Scratch string
	// Environment gives that of a job. It is called only if there is a command to run.
	Environment func() ([]string, error)
	// PolicyCommit is the commit that the checkpoints were read from.
	PolicyCommit string
}

// Decide returns the review that follows from running every `when` anew, since one may read any file.
func (j Judge) Decide(ctx context.Context, r Review, now time.Time) (Review, error) {
	waiting := slices.DeleteFunc(slices.Clone(r.triggered), func(q checks.Question) bool {
		return q.Checkpoint.When == ""
	})
	if len(waiting) == 0 {
		return r, nil
	}
	env, err := j.Environment()
	if err != nil {
		return r, err
	}
	if err := os.MkdirAll(j.Scratch, 0o700); err != nil {
		return r, err
	}
	defer os.RemoveAll(j.Scratch)
	decisions, failures := make([]proof.Decision, len(waiting)), make([]error, len(waiting))
	verb.Each(len(waiting), len(waiting), func(i int) {
		decisions[i], failures[i] = j.decide(ctx, waiting[i], env, filepath.Join(j.Scratch, fmt.Sprint(i)))
	})
	if ctx.Err() != nil {
		return r, context.Cause(ctx)
	}
	return review(r.triggered, proof.Review{Answers: r.stored, Decisions: decisions}, now), errors.Join(failures...)
}

// decide keeps the command's input and output in files whose names begin with prefix.
func (j Judge) decide(ctx context.Context, q checks.Question, env []string, prefix string) (proof.Decision, error) {
	decision := proof.Decision{ID: q.ID, Input: q.WhenInput(), Fired: true}
	if script := changedScript(q, j.Change); script != "" {
		decision.Doubt = "asked because this change edits " + script + ", which its when command names"
		return decision, nil
	}
	input, err := j.input(q)
	if err != nil {
		return decision, err
	}
	if err := os.WriteFile(prefix+".json", input, 0o600); err != nil {
		return decision, err
	}
	stdout, err := os.Create(prefix + ".stdout")
	if err != nil {
		return decision, err
	}
	defer stdout.Close()
	stderr, err := os.Create(prefix + ".stderr")
	if err != nil {
		return decision, err
	}
	defer stderr.Close()
	ctx, cancel := context.WithTimeoutCause(ctx, whenTimeout, errWhenTimedOut)
	defer cancel()
	runErr := shell.Command{
		Script: "exec >>" + text.SingleQuote(stdout.Name()) + "; " + q.Checkpoint.When,
		Env:    slices.Concat(env, []string{"DISCERN_CHECKPOINT_INPUT=" + prefix + ".json"}),
		Dir:    j.Dir, Output: stderr,
	}.Run(ctx)
	switch exit, exited := errors.AsType[*exec.ExitError](runErr); {
	case runErr == nil:
		decision.Matches = readMatches(stdout, checks.Paths(q.Files))
	case exited && exit.ExitCode() == whenPasses:
		decision.Fired = false
	default:
		decision.Doubt = "asked because its when command gave no verdict: " + runErr.Error() + lastLine(stderr)
	}
	return decision, nil
}

// changedScript finds a file of the change that the command names, by itself or by a folder written as ./FOLDER.
// The trunk's command runs on the branch's files, and a branch must not get to rewrite its own judge.
// A file that the checkpoint's paths name outright is what the command is meant to look at.
func changedScript(q checks.Question, change *checks.Change) string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n'\"`;&|<>()=", r) }
	words := strings.FieldsFunc(q.Checkpoint.When, isSeparator)
	for _, file := range change.Files {
		names := func(word string) bool {
			folder, isRelative := strings.CutPrefix(strings.TrimSuffix(word, "/"), "./")
			// The last part of the path is enough, since a cd or a variable may supply the rest.
			return path.Base(word) == path.Base(file.Path) || isRelative && strings.HasPrefix(file.Path, folder+"/")
		}
		// A name with a space or a bracket in it is no single word.
		isQuoted := strings.ContainsFunc(file.Path, isSeparator) && strings.Contains(q.Checkpoint.When, file.Path)
		if (isQuoted || slices.ContainsFunc(words, names)) && !slices.Contains(q.Checkpoint.Paths, file.Path) {
			return file.Path
		}
	}
	return ""
}

// whenInput is the content of the file that DISCERN_CHECKPOINT_INPUT names.
type whenInput struct {
	Version    int `json:"version"`
	Checkpoint struct {
		ID   string `json:"id"`
		Mode string `json:"mode"`
	} `json:"checkpoint"`
	PolicyCommit string        `json:"policy_commit"`
	ChangedFiles []changedFile `json:"changed_files"`
	History      struct {
		Count       int    `json:"count"`
		Fingerprint string `json:"fingerprint"`
	} `json:"history"`
}

type changedFile struct {
	Path       string `json:"path"`
	Kind       string `json:"kind"`
	Insertions int    `json:"insertions"`
	Deletions  int    `json:"deletions"`
	Binary     bool   `json:"binary"`
}

func (j Judge) input(q checks.Question) ([]byte, error) {
	edits, err := j.Change.Edits()
	if err != nil {
		return nil, err
	}
	commits, err := j.Change.Commits()
	if err != nil {
		return nil, err
	}
	input := whenInput{Version: 1, PolicyCommit: j.PolicyCommit}
	input.Checkpoint.ID, input.Checkpoint.Mode = q.ID, q.Checkpoint.Mode
	sum := sha256.Sum256([]byte(strings.Join(commits, "\n")))
	input.History.Count, input.History.Fingerprint = len(commits), hex.EncodeToString(sum[:])
	for _, file := range q.Files {
		edit := edits[file.Path]
		input.ChangedFiles = append(input.ChangedFiles,
			changedFile{file.Path, file.Kind, len(edit.Added), len(edit.Removed), edit.Binary})
	}
	return json.Marshal(input)
}

// readMatches lists the paths that the command picks out of the sorted ones that it was given.
// Output that cannot be read to its end picks none, which leaves the question about all of them.
func readMatches(stdout io.Reader, given []string) (matches []string) {
	lines := bufio.NewScanner(stdout)
	for lines.Scan() {
		file, isMatch := strings.CutPrefix(lines.Text(), "DISCERN_MATCH ")
		if i, isGiven := slices.BinarySearch(given, path.Clean(file)); isMatch && isGiven {
			matches = append(matches, given[i])
		}
	}
	if lines.Err() != nil {
		return nil
	}
	slices.Sort(matches)
	return slices.Compact(matches)
}

func narrow(q checks.Question, matches []string) checks.Question {
	if len(matches) == 0 {
		return q
	}
	return q.About(slices.DeleteFunc(slices.Clone(q.Files), func(f checks.File) bool {
		_, isMatch := slices.BinarySearch(matches, f.Path)
		return !isMatch
	}))
}

// lastLine is the end of what a failed command said, ready to follow its exit status.
func lastLine(stderr *os.File) string {
	tail, _ := shell.Tail(stderr)
	if tail = strings.TrimSpace(tail); tail == "" {
		return ""
	}
	return fmt.Sprintf(", %.200q", tail[strings.LastIndexByte(tail, '\n')+1:])
}
