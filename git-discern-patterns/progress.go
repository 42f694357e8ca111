package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/mattn/go-isatty"

	"git-discern/lib/verb"
)

// A smaller logbook is read before anyone could see the line.
const progressFrom = 32 << 20

// progress counts the bytes written to it, and keeps a line on stderr up to date.
type progress struct {
	mutex       sync.Mutex
	total, done int64
	shown       bool
}

func newProgress(call *verb.Call, total int64) *progress {
	return &progress{total: total, shown: total >= progressFrom && call.Live() && isatty.IsTerminal(os.Stderr.Fd())}
}

func (p *progress) Write(read []byte) (int, error) {
	if p.shown {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.done += int64(len(read))
		fmt.Fprintf(os.Stderr, "\rReading the logbook: %d%%", min(100, 100*p.done/p.total))
	}
	return len(read), nil
}

func (p *progress) erase() {
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
