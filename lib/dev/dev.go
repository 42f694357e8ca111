// Package dev holds the records of a checkout's dev servers, and tells from locks which of them run.
package dev

import (
	"path/filepath"
	"time"

	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/record"
)

// Format is that of a server's record.
const Format = record.Format[Server](1)

// Server is the latest run of one [dev.NAME] in a checkout.
type Server struct {
	Version   int       `json:"version"`
	Name      string    `json:"name"`
	Command   string    `json:"command"`
	Port      int       `json:"port,omitempty"`
	URL       string    `json:"url,omitempty"`
	StartedAt time.Time `json:"started_at"`
	// Session is the id that all of its processes share. It is 0 until the first one runs.
	Session int `json:"session,omitempty"`
	// Exit says how the command ended, if anyone saw that.
	Exit string `json:"exit,omitempty"`
}

// Dir holds the records, locks and logs of a checkout's servers.
func Dir(checkout project.Checkout) string { return filepath.Join(checkout.StateDir(), "dev") }

// RecordPath is where a server's record is, in such a folder.
func RecordPath(dir, name string) string { return filepath.Join(dir, name+".json") }

// LockPath is the lock that a server's processes inherit, and so hold until the last one ends.
func LockPath(dir, name string) string { return filepath.Join(dir, name+".lock") }

// Write stores the record.
func (s Server) Write(dir string) error {
	s.Version = Format.Version()
	return Format.Write(RecordPath(dir, s.Name), s)
}

// Running lists a checkout's living servers by name. It connects to nothing.
func Running(checkout project.Checkout) (running []Server) {
	// A server whose record is damaged cannot be stopped by it, and is then an ordinary process.
	_, servers, _ := Format.ReadAll(Dir(checkout))
	for _, server := range servers {
		if lock.Held(LockPath(Dir(checkout), server.Name)) {
			running = append(running, *server)
		}
	}
	return running
}
