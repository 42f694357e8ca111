package landing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// Entry is a submission that has not landed.
type Entry struct {
	Effort      string    `json:"effort"`
	Branch      string    `json:"branch"`
	Path        string    `json:"path"`
	Head        string    `json:"head"`
	SubmittedAt time.Time `json:"submitted_at"`
	// Authority is "pre-authorized" or "awaiting-owner".
	Authority       string    `json:"authority"`
	AuthoritySource string    `json:"authority_source,omitempty"`
	GrantedAt       time.Time `json:"granted_at,omitzero"`
	Position        int       `json:"position"`
	// Readiness is "ready", or "waiting" with a Reason.
	Readiness string `json:"readiness"`
	Reason    string `json:"reason,omitempty"`
	// Variances are the unmet checkpoints that the owner would have to waive.
	Variances []string `json:"variances,omitempty"`
	// Integration is true if the trunk has moved, so that the two must pass the gate together.
	Integration bool `json:"integration,omitempty"`

	Checkout    project.Checkout `json:"-"`
	BeingLanded bool             `json:"-"`
}

// Granted reports whether the entry needs no further consent.
func (e Entry) Granted() bool { return e.AuthoritySource != "" }

// Command lands the entry, and asks first if it must.
func (e Entry) Command() string {
	words := []string{"git", "discern", "accept", "--target", e.Effort}
	for _, id := range e.Variances {
		words = append(words, "--variance="+id)
	}
	return text.Command(words...)
}

// Queue is derived from the checkouts' submissions each time, and is stored nowhere.
type Queue struct {
	Entries []Entry
	// Landed holds, by git directory, the submissions that the trunk has by now.
	Landed map[string]*Submission
	// Rules asks git on its first call only.
	Rules func() Rules
}

// ReadQueue calls git only if something is submitted, and then a fixed number of times.
func ReadQueue(p *project.Project, t trunk.Trunk, checkouts []project.Checkout) (Queue, error) {
	q := Queue{Landed: map[string]*Submission{}, Rules: sync.OnceValue(func() Rules { return ReadRules(p.Git, t) })}
	submissions := make([]*Submission, len(checkouts))
	var heads []string
	for i, checkout := range checkouts {
		var err error
		if submissions[i], err = ReadSubmission(checkout); err != nil {
			q.Entries = append(q.Entries, Entry{
				Effort: task.ID(p, checkout), Branch: checkout.Branch, Checkout: checkout,
				Reason: "Its submission cannot be read: " + err.Error() + ".",
			})
		} else if submissions[i] != nil {
			heads = append(heads, submissions[i].Head)
		}
	}
	if len(heads) == 0 || t.Local.ID == "" {
		q.arrange()
		return q, nil
	}
	found, err := locate(p.Git, t.Local.ID, heads)
	if err != nil {
		return q, err
	}
	underWay, live := UnderWay(p)
	for i, s := range submissions {
		switch {
		case s == nil:
		case found.landed[s.Head]:
			q.Landed[checkouts[i].GitDir] = s
		case found.beyond[s.Head] == nil:
			entry := q.entry(checkouts[i], s)
			entry.Reason = "The commit that was submitted is gone, and the task needs done and accept again."
			q.Entries = append(q.Entries, entry)
		default:
			entry := q.entry(checkouts[i], s)
			entry.Integration = !reaches(found.beyond, s.Head, t.Local.ID, map[string]bool{})
			if live && underWay != nil && underWay.GitDir == checkouts[i].GitDir {
				entry.Reason, entry.BeingLanded = "It is being landed now.", true
			}
			q.Entries = append(q.Entries, entry)
		}
	}
	q.arrange()
	return q, nil
}

// whereabouts says where submitted commits are. One that is in neither map is gone, or has lost a part of its history.
type whereabouts struct {
	// beyond holds the commits that the trunk lacks, each followed by its parents.
	beyond map[string][]string
	landed map[string]bool
}

// locate fails only if the trunk itself cannot be read. One task's damaged record or lost commit spoils no other's.
func locate(repo git.Client, tip string, heads []string) (whereabouts, error) {
	found := whereabouts{beyond: map[string][]string{}, landed: map[string]bool{}}
	// Git would take anything but an object id for an option or a range.
	heads = slices.DeleteFunc(heads, func(head string) bool {
		return len(head) != len(tip) || strings.Trim(head, "0123456789abcdef") != ""
	})
	if found.add(repo, tip, heads) == nil {
		return found, nil
	}
	if _, err := repo.Commits("--max-count=1", tip); err != nil {
		return found, err
	}
	for _, head := range heads {
		// The head at fault stays in neither map.
		_ = found.add(repo, tip, []string{head})
	}
	return found, nil
}

func (w whereabouts) add(repo git.Client, tip string, heads []string) error {
	input := strings.Join(append([]string{"^" + tip}, heads...), "\n") + "\n"
	listing, err := repo.ReadFrom(input, "rev-list", "--parents", "--ignore-missing", "--stdin")
	if err != nil {
		return err
	}
	for line := range strings.Lines(listing) {
		ids := strings.Fields(line)
		w.beyond[ids[0]] = ids
	}
	unlisted := slices.DeleteFunc(slices.Clone(heads), func(head string) bool { return w.beyond[head] != nil })
	if len(unlisted) == 0 {
		return nil
	}
	// Git is as silent about a commit that gc has collected as about one that the trunk has.
	input = strings.Join(unlisted, "\n") + "\n"
	existing, err := repo.ReadFrom(input, "rev-list", "--no-walk", "--ignore-missing", "--stdin")
	for id := range strings.FieldsSeq(existing) {
		w.landed[id] = true
	}
	return err
}

func reaches(commits map[string][]string, from, tip string, seen map[string]bool) bool {
	if from == tip || seen[from] {
		return from == tip
	}
	seen[from] = true
	return slices.ContainsFunc(commits[from], func(parent string) bool { return reaches(commits, parent, tip, seen) })
}

func (q Queue) entry(checkout project.Checkout, s *Submission) Entry {
	grant := ReadGrant(checkout, s.Branch)
	e := Entry{
		Effort: s.EffortID, Branch: s.Branch, Head: s.Head, SubmittedAt: s.SubmittedAt,
		Variances: s.Proof.Unmet(), Checkout: checkout,
		AuthoritySource: q.Rules().Judge(grant, s.Paths, s.Proof.Unmet()).Source,
	}
	if e.AuthoritySource == EffortGrant {
		e.GrantedAt = grant.GrantedAt
	}
	if checkout.Head != s.Head {
		e.Reason = "Its branch has moved on since it was submitted, and needs done and accept again."
	}
	e.Reason = cmp.Or(e.Reason, s.Disproof(checkout), s.Setback)
	return e
}

// arrange puts the granted first, in the order of their grants, and then the rest as they were submitted.
func (q Queue) arrange() {
	since := func(e Entry) time.Time { return cmp.Or(e.GrantedAt, e.SubmittedAt) }
	for i := range q.Entries {
		e := &q.Entries[i]
		e.Path, e.Authority, e.Readiness = e.Checkout.Path, "awaiting-owner", "ready"
		if e.Granted() {
			e.Authority = "pre-authorized"
		}
		if e.Reason != "" {
			e.Readiness = "waiting"
		}
	}
	slices.SortFunc(q.Entries, func(a, b Entry) int {
		return cmp.Or(
			strings.Compare(b.Authority, a.Authority), since(a).Compare(since(b)), strings.Compare(a.Effort, b.Effort),
		)
	})
	for i := range q.Entries {
		q.Entries[i].Position = i + 1
	}
}

// Of finds a checkout's entry, or nil.
func (q Queue) Of(checkout project.Checkout) *Entry {
	if i := slices.IndexFunc(q.Entries, func(e Entry) bool { return e.Checkout.GitDir == checkout.GitDir }); i >= 0 {
		return &q.Entries[i]
	}
	return nil
}

// Render lists the first entries, and marks the one of the checkout that the user stands in.
func (q Queue) Render(p *page.Page, here project.Checkout, most int) {
	p.Section("Landing queue")
	var lines []page.Field
	for i, e := range q.Entries {
		mine := e.Checkout.GitDir == here.GitDir
		if i >= most && !mine {
			continue
		}
		line := page.Field{Label: strconv.Itoa(e.Position) + "  " + cmp.Or(e.Branch, e.Effort), Value: "needs approval"}
		switch {
		case e.Reason != "":
			line.Value, line.Tone = e.Reason, page.Warn
		case e.Granted():
			line.Value, line.Tone = "granted", page.Good
		case len(e.Variances) > 0:
			line.Value += ", and a variance for " + strings.Join(e.Variances, ", ")
		}
		if mine {
			line.Label += " (this task)"
		}
		lines = append(lines, line)
	}
	if p.Fields(lines...); len(lines) < len(q.Entries) {
		p.Item(page.Dim, "Not shown: "+strconv.Itoa(len(q.Entries)-len(lines))+" more.", "")
	}
}
