package fleet

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"git-discern/git-discern-desk/internal/verbs"
)

// Update is a new snapshot, or why there is none.
type Update struct {
	Fleet *Fleet
	Err   error
}

// Feed keeps `status --watch` running. Its channels hold only the newest value, so
// that nothing piles up while an agent or a shell has the terminal.
type Feed struct {
	Updates chan Update
	closely chan string
	restart chan struct{}
}

// NewFeed starts nothing until Run.
func NewFeed() *Feed {
	return &Feed{make(chan Update, 1), make(chan string, 1), make(chan struct{}, 1)}
}

// WatchClosely names the checkout whose edits should show soonest.
func (f *Feed) WatchClosely(path string) { replace(f.closely, path) }

// Refresh has every checkout read anew.
func (f *Feed) Refresh() { replace(f.restart, struct{}{}) }

// replace needs to be the channel's only sender.
func replace[T any](channel chan T, value T) {
	select {
	case <-channel:
	default:
	}
	channel <- value
}

const retryPause = 2 * time.Second

// Run returns when ctx ends. A status that stops is started again.
func (f *Feed) Run(ctx context.Context, runner verbs.Runner) {
	var closePath string
	for ctx.Err() == nil {
		err := f.follow(ctx, runner, &closePath)
		if err == nil {
			continue
		}
		replace(f.Updates, Update{Err: err})
		select {
		case <-ctx.Done():
		case <-f.restart:
		case <-time.After(retryPause):
		}
	}
}

// follow runs one status. It returns nil if that was stopped on purpose.
func (f *Feed) follow(ctx context.Context, runner verbs.Runner, closePath *string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd, err := runner.Stream(ctx, verbs.Command{"status", "--all", "--watch", "--json", "--stdin"})
	if err != nil {
		return err
	}
	// Status ends with its stdin, and so does not outlive a desk that is killed.
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		lastFailure := f.read(output)
		_ = cmd.Wait()
		failure = cmp.Or(lastFailure, fmt.Errorf("status has stopped (%s)", cmd.ProcessState))
	}()
	for {
		if *closePath != "" && !strings.Contains(*closePath, "\n") {
			// A status that cannot be written to has ended, which is seen below.
			_, _ = fmt.Fprintln(input, *closePath)
		}
		select {
		case *closePath = <-f.closely:
			continue
		case <-ended:
			return failure
		case <-f.restart:
		case <-ctx.Done():
		}
		stop()
		<-ended
		return nil
	}
}

// read passes each snapshot on, and returns the error of the last one.
func (f *Feed) read(output io.Reader) (last error) {
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return last
		}
		// A first look that fails is followed by its Markdown.
		if line[0] == '{' {
			var update Update
			update.Fleet, update.Err = Parse(line)
			last = update.Err
			replace(f.Updates, update)
		}
	}
}
