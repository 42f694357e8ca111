package verbs

import (
	"strings"
	"sync"
	"time"
)

// Run is a command that the user asked for.
type Run struct {
	Title string
	// Line is the command, ready to paste.
	Line string
	// Command is nil for a run that had the terminal.
	Command Command
	// Task is the key of the task that it is about, if there is one.
	Task    string
	Started time.Time
	// Answer is nil until the run has ended.
	Answer *Answer
	Log    Log
}

// keptLog is in bytes. The verbs keep their own full logs.
const keptLog = 32 << 10

// Log keeps the end of a run's progress. One goroutine may write it while another reads.
type Log struct {
	lock sync.Mutex
	end  []byte
}

func (l *Log) Write(chunk []byte) (int, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.end = append(l.end, chunk...)
	l.end = l.end[max(0, len(l.end)-keptLog):]
	return len(chunk), nil
}

// String is without the last newline.
func (l *Log) String() string {
	l.lock.Lock()
	defer l.lock.Unlock()
	return strings.TrimRight(string(l.end), "\n")
}

// Latest is the last line.
func (l *Log) Latest() string {
	all := l.String()
	return strings.TrimSpace(all[strings.LastIndexByte(all, '\n')+1:])
}
