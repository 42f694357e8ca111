package checks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/proof"
)

// StopMode is the mode of a checkpoint that holds the gate until it is answered.
const StopMode = "stop"

const longestQuestion = 64 << 10

// Checkpoints are those of a config, complete in themselves: scopes and generators are resolved into paths, and a
// question_file is read from commit. A checkpoint whose file is of no use is kept, with a question that only names
// the file, and problems says what is wrong.
func Checkpoints(repo git.Client, commit string, c *config.Config) (all []config.Checkpoint, problems []string) {
	for _, checkpoint := range c.Checkpoints {
		checkpoint.Paths = slices.Concat(checkpoint.Paths, scopePaths(c, checkpoint.Scope))
		var counterparts []string
		for _, entry := range checkpoint.UnlessChanged {
			if paths := scopePaths(c, entry); paths != nil {
				counterparts = append(counterparts, paths...)
			} else {
				counterparts = append(counterparts, entry)
			}
		}
		checkpoint.UnlessChanged = counterparts
		for _, generator := range c.Generators {
			if !checkpoint.IncludeGenerated {
				checkpoint.GeneratedPaths = append(checkpoint.GeneratedPaths, generator.Paths...)
			}
		}
		if file := checkpoint.QuestionFile; file != "" {
			var err error
			if checkpoint.Question, err = readQuestion(repo, commit, file); err != nil {
				checkpoint.Question = "Does the change hold up to what " + file + " asks?"
				key := "checkpoints." + checkpoint.Name + ".question_file"
				problems = append(problems, key+": "+file+" "+err.Error())
			}
		}
		all = append(all, checkpoint)
	}
	return all, problems
}

func scopePaths(c *config.Config, name string) []string {
	if i := slices.IndexFunc(c.Scopes, func(s config.Scope) bool { return s.Name == name }); i >= 0 {
		return c.Scopes[i].Paths
	}
	return nil
}

// readQuestion words its error to follow the file's name.
func readQuestion(repo git.Client, commit, file string) (string, error) {
	if commit == "" {
		return "", errors.New("is not committed")
	}
	content, found, err := repo.File(commit, file)
	question := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(content, "\ufeff"), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot be read: %w", err)
	case !found:
		return "", errors.New("is not committed")
	case len(content) > longestQuestion:
		return "", errors.New("is over the limit of 64 KiB")
	case !utf8.ValidString(content) || strings.Contains(content, "\x00"):
		return "", errors.New("is not text in UTF-8")
	case question == "":
		return "", errors.New("is empty")
	}
	return question, nil
}

// Question is a checkpoint as it applies to one change.
type Question struct {
	// Answer has no conclusion yet.
	proof.Answer
	Checkpoint config.Checkpoint
	// Files set the checkpoint off. If there are none, it is not asked.
	Files []File

	// wider are the subjects of lists of files that include all of Files.
	wider []string
}

// Ask applies a checkpoint to a change. It runs nothing, so a checkpoint's `when` has yet to confirm the question.
func Ask(checkpoint config.Checkpoint, change *Change) (Question, error) {
	q := Watch(checkpoint, change)
	trigger := checkpoint.Trigger
	// A change to the config may have dropped the generator, and then nothing vouches for its files.
	if change.find(config.FileName).Path == "" {
		trigger.ExcludePaths = slices.Concat(trigger.ExcludePaths, checkpoint.GeneratedPaths)
	}
	files, err := change.trigger(trigger, q.Files)
	return q.About(files), err
}

// Watch is Ask by the checkpoint's paths alone. A checkpoint without paths is about any change.
func Watch(checkpoint config.Checkpoint, change *Change) Question {
	files := change.Files
	if len(checkpoint.Paths) > 0 {
		files = keep(files, func(f File) bool { return f.matches(checkpoint.Paths) })
	}
	return Question{Checkpoint: checkpoint, Files: files, Answer: proof.Answer{
		ID:         checkpoint.Name,
		Question:   cmp.Or(strings.TrimSpace(checkpoint.Question), "Has this been reviewed?"),
		Definition: digest(checkpoint.Question, checkpoint.Paths),
		Subject:    subject(files),
	}}
}

// About narrows the question to some of its files.
func (q Question) About(files []File) Question {
	q.wider = append(slices.Clone(q.wider), q.Subject)
	q.Files, q.Subject = files, subject(files)
	return q
}

// Fits reports whether an answer is to this question, about these files as they are now. It may be about more files.
func (q Question) Fits(a proof.Answer) bool {
	return a.ID == q.ID && a.Definition == q.Definition &&
		(a.Subject == q.Subject || slices.Contains(q.wider, a.Subject))
}

// Decision finds what the checkpoint's `when` said about these very files. It returns nil if that is not on record.
func (q Question) Decision(recorded []proof.Decision) *proof.Decision {
	if i := slices.IndexFunc(recorded, func(d proof.Decision) bool { return d.Input == q.WhenInput() }); i >= 0 {
		return &recorded[i]
	}
	return nil
}

// WhenInput fingerprints the checkpoint's `when`, and what that command is asked about.
func (q Question) WhenInput() string { return digest(q.ID, q.Definition, q.Subject, q.Checkpoint.When) }

func subject(files []File) string {
	var listing []byte
	for _, file := range files {
		listing = append(listing, file.Path+"\x00"+file.content+"\x00"...)
	}
	return digest(listing)
}

// digest is part of the stored format: another would void every answer.
func digest(values ...any) string {
	// Strings and bytes always encode.
	encoded, _ := json.Marshal(values)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:12])
}
