package archive

import (
	"crypto/sha256"
	"os"
	"path/filepath"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/lib/logbook"
)

// Extent says how much history some files hold.
type Extent struct {
	Events   int    `json:"events"`
	Unparsed int    `json:"unparsed"`
	Bytes    int64  `json:"bytes"`
	FirstAt  string `json:"first_at,omitempty"`
	LastAt   string `json:"last_at,omitempty"`
}

// contents is what one pass over some logbook files finds.
type contents struct {
	Extent
	Files []string `json:"files"`
	// fingerprint changes with every new line, except those that a run which only looks can add.
	fingerprint [sha256.Size]byte
	// unended holds the begin line of each run that has logged no end, by invocation id.
	unended map[string]*logbook.Entry
}

func (c *contents) empty() bool { return c.Events+c.Unparsed == 0 }

func scanFiles(paths []string) (*contents, error) {
	c := &contents{Files: []string{}, unended: map[string]*logbook.Entry{}}
	var span read.Span
	parser, hash := event.NewParser(), sha256.New()
	visit := func(line []byte) {
		e := parser.Parse(line)
		// A run that only looks logs a config change too, if it is the first to see one.
		fromLook := e != nil && (e.Looking() || e.Kind == event.KindConfigChange)
		if !fromLook {
			hash.Write(line)
			hash.Write([]byte{'\n'})
		}
		if e == nil {
			c.Unparsed++
			return
		}
		span.Add(e.At)
		if e.Kind == event.KindRun {
			delete(c.unended, e.Invocation)
		} else if e.Kind == event.KindBegin && !e.Looking() {
			c.unended[e.Invocation] = new(*e.Entry)
		}
	}
	for _, path := range paths {
		size, err := eachLineOf(path, visit)
		if err != nil {
			return nil, err
		}
		c.Files = append(c.Files, filepath.Base(path))
		c.Bytes += size
	}
	c.Events = span.Events
	c.FirstAt, c.LastAt = span.Bounds()
	c.fingerprint = [sha256.Size]byte(hash.Sum(nil))
	return c, nil
}

func eachLineOf(path string, visit func(line []byte)) (size int64, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), logbook.EachLine(file, visit)
}
