// Package lock takes file locks, which die with the process that holds them.
package lock

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	pollInterval = 5 * time.Millisecond
	// patience outlasts the moment for which Held takes a lock, and any short turn.
	patience = 500 * time.Millisecond
)

// Lock is a lock that this process holds.
type Lock struct{ file *flock.Flock }

// Try takes the lock at path and leaves holder in it, for others to read. It
// returns nil if another process has the lock.
func Try(path, holder string) (*Lock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file := flock.New(path, flock.SetPermissions(0o666))
	if taken, err := file.TryLock(); !taken {
		return nil, err
	}
	// The name is a courtesy, and not worth failing for.
	_ = os.WriteFile(path, []byte(holder), 0o666)
	return &Lock{file}, nil
}

// Take waits for the lock. If that takes long it calls waiting, once, with the
// holder's name. An error from waiting ends the wait.
func Take(ctx context.Context, path, holder string, waiting func(holder string) error) (*Lock, error) {
	started, told := time.Now(), false
	for {
		if taken, err := Try(path, holder); taken != nil || err != nil {
			return taken, err
		}
		pause := pollInterval
		if time.Since(started) > patience {
			if pause *= 10; !told {
				told = true
				if err := waiting(Holder(path)); err != nil {
					return nil, err
				}
			}
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// Release gives the lock up. It may be called again, and on nil.
func (l *Lock) Release() {
	if l != nil {
		_ = l.file.Unlock()
	}
}

// Holder is the name that the lock's last taker left.
func Holder(path string) string {
	name, _ := os.ReadFile(path)
	return strings.TrimSpace(string(name))
}

// Held reports whether a living process has the lock. It creates nothing.
func Held(path string) bool {
	file := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	free, err := file.TryRLock()
	return !free && err == nil
}
