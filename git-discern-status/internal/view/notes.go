package view

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/parent"
	"git-discern/lib/proof"
	"git-discern/lib/text"
)

func detailNotes(p *page.Page, s *snapshot.Snapshot, c *snapshot.Checkout) (notes []string) {
	if s.Request.Verbose && s.Fleet {
		identity := ""
		if c.Settings.Err == nil {
			identity = p.Join("id "+c.ID(), "port "+strconv.Itoa(c.Port()))
		}
		notes = append(notes, c.Path, p.Join(c.Branch, git.ShortID(c.Head), identity))
		if handles := c.ResourceHandles(); len(handles) > 0 {
			notes = append(notes, "resources: "+strings.Join(slices.Sorted(maps.Values(handles)), ", "))
		}
	}
	if brief := c.Records.Metadata.Brief; brief != "" && (s.Request.Verbose || !s.Fleet) {
		notes = append(notes, brief)
	}
	switch {
	case c.Records.Metadata.Quarantined:
		notes = append(notes, "someone else's pull request: nothing is set up or run until you trust it")
	case c.Records.Metadata.Untrusted:
		notes = append(notes, "holds someone else's commits, and is set up by the trunk's settings")
	}
	switch {
	case c.Records.HalfRemoved:
		// The lock is the removal's own.
	case c.LockReason != "":
		notes = append(notes, "locked: "+c.LockReason)
	case c.Locked && c.Folder.State != snapshot.Missing:
		notes = append(notes, "locked")
	}
	return notes
}

func problemNotes(c *snapshot.Checkout) (notes []string) {
	add := func(err error) {
		if err != nil {
			notes = append(notes, strings.Split(err.Error(), "\n")...)
		}
	}
	if c.Folder.State != snapshot.Missing {
		add(c.Changes.Err)
	}
	if !c.Current && !c.Main {
		add(c.Settings.Err)
	}
	add(c.Records.MetadataErr)
	add(c.Records.PullRequestErr)
	add(c.History.Err)
	if c.Proof.Status == proof.ReadFailed {
		notes = append(notes, "its Proof cannot be read: "+c.Proof.Reason)
	}
	if c.NeedsSetup() {
		notes = append(notes, "setup incomplete")
	}
	return notes
}

func landingNotes(s *snapshot.Snapshot, row *assess.Row) (notes []string) {
	base := s.Trunk.BaseName()
	switch trial := row.TrialMerge; {
	case trial == nil:
	case trial.Err != nil:
		reason, _, _ := strings.Cut(trial.Err.Error(), "\n")
		notes = append(notes, "whether it merges with "+base+" is unknown: "+reason)
	case !trial.Clean:
		notes = append(notes, "would conflict with "+base+" in "+s.Request.List(trial.Conflicts))
	case s.Request.Verbose:
		notes = append(notes, "merges cleanly with "+base)
	}
	switch authority := row.Landing.Authority; {
	case row.Consent() == assess.ScopeLimited:
		outside := authority.Uncovered[0].Path
		if more := authority.UncoveredTotal - 1; more > 0 {
			outside += " and " + strconv.Itoa(more) + " more"
		}
		notes = append(notes, "outside the granted scopes: "+outside)
	case row.Consent() != "" || row.Landing.Queued != nil:
	case authority != nil && authority.Source == landing.EffortGrant:
		notes = append(notes, "has a grant to land")
	}
	if id := row.Landing.UngrantedParent; id != "" && row.Consent() != assess.Granted {
		notes = append(notes, "its grant does not cover the work of "+id)
	}
	if row.IsContained() {
		notes = append(notes, "its commits are part of "+row.History.ContainedIn)
	}
	if err := row.LandedErr(); err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		notes = append(notes, "whether it has landed is unknown: "+reason)
	}
	return notes
}

// parentNotes say what the row's place in the table does not.
func parentNotes(p *page.Page, c *snapshot.Checkout, depth int) (notes []string) {
	if len(c.Parents()) == 0 || c.HasLanded() {
		return nil
	}
	name := func(link *parent.Link) string { return cmp.Or(link.Title, link.ID) }
	if landed := c.LandedParent(); landed != nil {
		notes = append(notes, "built on "+name(landed)+", which has landed")
	}
	if nearest := c.Parents()[0]; nearest.State == parent.Gone {
		notes = append(notes, "built on "+name(&nearest)+", which is gone; its commits count as this task's")
	}
	if live := c.LiveParent(); live != nil && (depth == 0 || depth > deepestIndent || p.Markdown) {
		notes = append(notes, "built on "+name(live))
	}
	return notes
}

func remoteNotes(s *snapshot.Snapshot, c *snapshot.Checkout) (notes []string) {
	if pr := c.Records.PullRequest; pr != nil && pr.URL != "" && s.Request.Verbose {
		notes = append(notes, pr.URL)
	}
	if c.Divergence != "" && c.Divergence != snapshot.Rewritten {
		commits := text.Count(c.History.Unpulled, "commit")
		notes = append(notes, "lacks "+commits+" of "+git.ShortName(c.Published.Name))
	}
	return notes
}

// serverNotes are no column, since an address that is cut cannot be opened.
func serverNotes(c *snapshot.Checkout) (notes []string) {
	for _, server := range c.Records.Servers {
		notes = append(notes, server.Name+": "+cmp.Or(server.URL, "running"))
	}
	return notes
}
