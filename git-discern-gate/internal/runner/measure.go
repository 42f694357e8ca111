package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/proof"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// product is what a job leaves for the standards that read it.
type product struct {
	// stdout is the path of a file without the job's stderr, so that no trace there can pass for a metric.
	stdout string
	// earlier has, by path, the artifacts that were there before the job started.
	earlier map[string]os.FileInfo
}

// execute runs a job's commands, and for a standard reads its number.
func (r *Run) execute(ctx context.Context, j *Job, log *os.File) error {
	readers := r.result.Jobs.where(func(other *Job) bool { return other.readsFrom(j) })
	if j.Planned.Kind != plan.KindStandard && len(readers) == 0 {
		return r.command(j, j.Planned.Command, log).Run(ctx)
	}
	producer := j
	if i := slices.IndexFunc(r.result.Jobs, j.readsFrom); i >= 0 {
		producer = r.result.Jobs[i]
		j.product.stdout = producer.product.stdout
		// It may start no process of its own, but a verdict without a start would count as none.
		r.update(j, func() { j.StartedAt = time.Now() })
	}
	j.product.earlier = r.statArtifacts()
	if producer == j {
		j.product.stdout = log.Name() + ".stdout"
		if err := r.capture(ctx, j, j.Planned.Command, j.product.stdout, log); err != nil {
			return err
		}
	}
	if j.Planned.Kind != plan.KindStandard {
		return nil
	}
	if err := r.extract(ctx, j, producer, log); err != nil {
		return err
	}
	return r.measure(j, producer)
}

func (j *Job) readsFrom(other *Job) bool {
	return j.Planned.Standard != nil && j.Planned.Standard.Producer == other.Planned.Selector
}

// statArtifacts looks at the artifact of every standard in the run.
func (r *Run) statArtifacts() map[string]os.FileInfo {
	found := map[string]os.FileInfo{}
	for _, j := range r.result.Jobs {
		if standard := j.Planned.Standard; standard != nil && standard.Artifact != "" {
			if info, err := os.Stat(filepath.Join(r.checkout.Here.Path, standard.Artifact)); err == nil {
				found[standard.Artifact] = info
			}
		}
	}
	return found
}

// capture runs a script with its stdout in the file at path. The log gets a copy as it grows. A pipe would
// keep the order of the two streams better, but a child that is left holding one would keep us waiting.
func (r *Run) capture(ctx context.Context, j *Job, script, path string, log *os.File) (err error) {
	stdout, err := os.Create(path)
	if err != nil {
		return err
	}
	defer stdout.Close()
	var copied int64
	copyNew := func() {
		// The log is a courtesy. The limit is for a child that the command left writing.
		if info, err := stdout.Stat(); err == nil {
			n, _ := io.Copy(log, io.NewSectionReader(stdout, copied, info.Size()-copied))
			copied += n
		}
	}
	ended := make(chan struct{})
	verb.Together(
		func() {
			defer close(ended)
			err = r.command(j, "exec >>"+text.SingleQuote(path)+"; "+script, log).Run(ctx)
		},
		func() {
			for {
				select {
				case <-ended:
					return
				case <-time.After(100 * time.Millisecond):
					copyNew()
				}
			}
		},
	)
	copyNew()
	return err
}

// extract puts the output of the standard's extract, if it has one, in the place of the producer's.
func (r *Run) extract(ctx context.Context, j, producer *Job, log *os.File) error {
	standard := j.Planned.Standard
	if standard.Extract == "" {
		return nil
	}
	input := j.product.stdout
	if standard.Artifact != "" {
		input = filepath.Join(r.checkout.Here.Path, standard.Artifact)
		if err := requireWritten(producer, standard.Artifact, input); err != nil {
			return err
		}
	}
	j.product.stdout = log.Name() + ".extracted"
	return r.capture(ctx, j, "exec <"+text.SingleQuote(input)+"; "+standard.Extract, j.product.stdout, log)
}

// requireWritten keeps the file of an earlier run from giving this commit its number.
// A build is let off, since it is right to leave alone an output that is up to date.
func requireWritten(producer *Job, artifact, path string) error {
	now, err := os.Stat(path)
	if err != nil || !now.Mode().IsRegular() {
		return fmt.Errorf("%s left no file %s", producer.Label, artifact)
	}
	before := producer.product.earlier[artifact]
	isUntouched := before != nil && os.SameFile(before, now) && before.ModTime().Equal(now.ModTime())
	if isUntouched && producer.Planned.Group() == plan.CheckGroup {
		return fmt.Errorf("%s did not write %s, which is older than this run", producer.Label, artifact)
	}
	return nil
}

// measure reads a standard's number, and holds it to the limit.
func (r *Run) measure(j, producer *Job) error {
	standard := *j.Planned.Standard
	output, err := os.Open(j.product.stdout)
	if err != nil {
		return err
	}
	defer output.Close()
	// The size is taken once, for a child that the command left writing.
	info, err := output.Stat()
	if err != nil {
		return err
	}
	whose := "its stdout"
	if standard.Extract != "" {
		whose = "the stdout of its extract"
	} else if producer != j {
		whose = "the stdout of " + producer.Label
	}
	printed := standards.Output{Name: whose, Content: io.NewSectionReader(output, 0, info.Size())}
	value, err := standards.Value(standard, printed, r.checkout)
	if err != nil {
		return err
	}
	j.value = &value
	if !standards.Keeps(standard, value) {
		bound := proof.Bound(standard.Direction, standard.Limit)
		return fmt.Errorf("measured %s, and must be %s", text.Number(value), bound)
	}
	return nil
}
