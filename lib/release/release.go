// Package release holds where the release notes are, and when to remind someone to read them.
// It uses no network, and so never knows whether there is a newer release.
package release

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
)

// AddressKey is the git config key that overrides the address of the build. An empty value means none.
const AddressKey = "discern.releasesUrl"

// builtInAddress is filled by the linker, from the Makefile's RELEASES_URL.
var builtInAddress string

// Address is the page of release notes, or nil if there is none. It costs one git call.
func Address(client git.Client) (*url.URL, error) {
	address, err := git.Line(client.Read("config", "--default="+builtInAddress, "--get", AddressKey))
	if err != nil || address == "" {
		return nil, err
	}
	// A launcher opens whatever it is given, such as a file or a program.
	page, err := url.Parse(address)
	if err != nil || page.Scheme != "http" && page.Scheme != "https" || page.Hostname() == "" {
		return nil, result.Errorf(result.InvalidValue, "the address of the release notes is no web page: %q", address).
			Hint("Set git's "+AddressKey+" to an address that begins with https:// or http://.", "")
	}
	return page, nil
}

// check is the record of one clone. A handoff is a run of `git discern releases` that gave the address out.
type check struct {
	SchemaVersion        int       `json:"schema_version"`
	FirstSeenAt          time.Time `json:"first_seen_at"`
	LastHandoffAt        time.Time `json:"last_handoff_at,omitzero"`
	VersionWhenHandedOff string    `json:"version_when_handed_off,omitempty"`
}

const format record.Format[check] = 1

func pathIn(p *project.Project) string { return filepath.Join(p.StateDir(), "release-check.json") }

func (c check) write(p *project.Project) error {
	c.SchemaVersion = format.Version()
	if err := format.Write(pathIn(p), c); err != nil {
		return err
	}
	return os.Chmod(pathIn(p), 0o600)
}

func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// NoteFirstSight begins the count, unless the clone has a record already. It calls no git.
func NoteFirstSight(p *project.Project) error {
	if _, err := os.Lstat(pathIn(p)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return check{FirstSeenAt: stamp(time.Now())}.write(p)
}

// NoteHandoff begins the count again. It replaces a record that is damaged or dated in the future.
func NoteHandoff(p *project.Project, version string) error {
	now := stamp(time.Now())
	next := check{FirstSeenAt: now, LastHandoffAt: now, VersionWhenHandedOff: version}
	if old, _ := format.Read(pathIn(p)); old != nil && old.isPlausible(now) {
		next.FirstSeenAt = old.FirstSeenAt
	}
	return next.write(p)
}

// IsReminderDue writes nothing, and asks git for the address only if the date calls for a reminder.
func IsReminderDue(p *project.Project, now time.Time) bool {
	if stored, _ := format.Read(pathIn(p)); stored == nil || !stored.isDue(now) {
		return false
	}
	page, _ := Address(p.Git)
	return page != nil
}

// ReminderDays is how often the date must change, in UTC, before a reminder is due.
const ReminderDays = 14

func (c check) isDue(now time.Time) bool {
	const day = 24 * time.Hour
	since := c.LastHandoffAt
	if since.IsZero() {
		since = c.FirstSeenAt
	}
	// Truncate cuts at midnight in UTC, whatever a time's own zone.
	return c.isPlausible(now) && now.Truncate(day).Sub(since.Truncate(day)) >= ReminderDays*day
}

func (c check) isPlausible(now time.Time) bool {
	return !c.FirstSeenAt.IsZero() && !c.FirstSeenAt.After(now) && !c.LastHandoffAt.After(now)
}
