package main

import (
	"bytes"
	"strings"
	"sync"
	"time"

	"git-discern/lib/text"
)

const (
	// heartbeat keeps a client from taking a quiet job for a dead server.
	heartbeat = 10 * time.Second
	linesKept = 40
)

// progress takes a verb's stderr, and passes it on line by line.
type progress struct {
	notify  func(count int, message string)
	started time.Time

	mu      sync.Mutex
	quiet   *time.Timer
	count   int
	partial []byte
	// lines are the first ones, where a program that dies says why.
	lines    []string
	finished bool
}

func newProgress(notify func(count int, message string)) *progress {
	p := &progress{notify: notify, started: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.quiet = time.AfterFunc(heartbeat, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !p.finished {
			p.send("still running after " + text.Seconds(time.Since(p.started).Seconds()))
		}
	})
	return p
}

func (p *progress) Write(written []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for piece := range bytes.Lines(written) {
		if p.partial = append(p.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) {
			p.endLine()
		}
	}
	return len(written), nil
}

func (p *progress) endLine() {
	line := strings.TrimRight(string(p.partial), " \r\n")
	if p.partial = nil; line == "" {
		return
	}
	if len(p.lines) < linesKept {
		p.lines = append(p.lines, line)
	}
	p.send(line)
}

func (p *progress) send(message string) {
	p.count++
	p.notify(p.count, message)
	p.quiet.Reset(heartbeat)
}

// finish comes before the reply, after which the protocol allows no notification.
func (p *progress) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endLine()
	p.finished = true
	p.quiet.Stop()
}
