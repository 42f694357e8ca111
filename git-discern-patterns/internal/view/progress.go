package view

import (
	"fmt"
	"os"
	"sync"

	"github.com/mattn/go-isatty"
)

// minProgressBytes is the size under which a logbook is read before anyone could see a progress line.
const minProgressBytes = 32 << 20

// Progress counts the bytes written to it, and keeps a line on stderr up to date. Goroutines may share it.
type Progress struct {
	mutex       sync.Mutex
	total, done int64
	shown       bool
}

// NewProgress shows nothing unless the run allows live output, stderr is a terminal and there is much to read.
func NewProgress(totalBytes int64, live bool) *Progress {
	shown := totalBytes >= minProgressBytes && live && isatty.IsTerminal(os.Stderr.Fd())
	return &Progress{total: totalBytes, shown: shown}
}

func (p *Progress) Write(bytesRead []byte) (int, error) {
	if p.shown {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.done += int64(len(bytesRead))
		fmt.Fprintf(os.Stderr, "\rReading the logbook: %d%%", min(100, 100*p.done/p.total))
	}
	return len(bytesRead), nil
}

// Erase removes the line.
func (p *Progress) Erase() {
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
