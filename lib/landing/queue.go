package landing

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/record"
	"git-discern/lib/result"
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
	// Reason is Cause and Remedy, worded as a hint is.
	Reason string `json:"reason,omitempty"`
	// Cause is a sentence, and Remedy the command that continues. It works from any checkout.
	Cause  string `json:"-"`
	Remedy string `json:"remedy,omitempty"`
	// Log and TestedWith are those of the submission's setback.
	Log        string   `json:"log,omitempty"`
	TestedWith []string `json:"tested_with,omitempty"`
	// Variances are the unmet checkpoints that the owner would have to waive.
	Variances []string `json:"variances,omitempty"`
	// Integration is true if the trunk has moved, so that the two must pass the gate together.
	Integration bool `json:"integration,omitempty"`

	Checkout    project.Checkout `json:"-"`
	BeingLanded bool             `json:"-"`
}

// Granted reports whether the entry needs no further consent.
func (e Entry) Granted() bool { return e.AuthoritySource != "" }

// IsCommand reports a word that accept takes for one of its commands, and not for a task.
func IsCommand(word string) bool {
	return slices.Contains([]string{"land", "queue", "grant", "emergency"}, word)
}

// Command lands the entry, and asks first if it must.
func (e Entry) Command() string {
	words := []string{"git", "discern", "accept", e.Effort}
	if IsCommand(e.Effort) {
		words = slices.Insert(words, 3, "--target")
	}
	for _, id := range e.Variances {
		words = append(words, "--variance="+id)
	}
	return text.Command(words...)
}

// Resubmission proves what the entry's checkout holds by then, and submits that. It works from any checkout.
func (e Entry) Resubmission() string {
	return text.Command("git", "discern", "done", e.Effort) + " && " + e.submitCommand()
}

func (e Entry) submitCommand() string {
	return text.Command("git", "discern", "accept", "queue", e.Effort)
}

// wait takes the entry out of those that are ready.
func (e *Entry) wait(cause, remedy string) {
	e.Cause, e.Remedy, e.Reason = cause, remedy, result.Hint{Text: cause, Command: remedy}.String()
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
			entry := Entry{Effort: task.ID(p, checkout), Branch: checkout.Branch, Checkout: checkout}
			remedy := entry.Resubmission()
			if errors.Is(err, record.ErrNewer) {
				remedy = "git discern --version"
			}
			entry.wait("Its submission cannot be read: "+err.Error()+".", remedy)
			q.Entries = append(q.Entries, entry)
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
	found.addRewritten(p.Git, t.Local.ID)
	underWay, live := UnderWay(p)
	for i, s := range submissions {
		switch {
		case s == nil:
		case found.landed[s.Head]:
			q.Landed[checkouts[i].GitDir] = s
		case found.beyond[s.Head] == nil:
			entry := q.entry(checkouts[i], s)
			entry.wait("The commit that was submitted is gone.", entry.Resubmission())
			q.Entries = append(q.Entries, entry)
		default:
			entry := q.entry(checkouts[i], s)
			entry.Integration = !reaches(found.beyond, s.Head, t.Local.ID, map[string]bool{})
			if live && underWay.Has(checkouts[i].GitDir) {
				entry.BeingLanded = true
				entry.wait("It is being landed now.", checkouts[i].GitCommand("discern", "progress"))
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

// addRewritten counts as landed the commits that the trunk has in a squashed or rebased form.
func (w whereabouts) addRewritten(repo git.Client, tip string) {
	if len(w.beyond) == 0 {
		return
	}
	// If this cannot be read, a landing still finds that such a task has nothing left to bring.
	originals, _ := trunk.Originals(repo, tip)
	for head := range originals {
		w.landed[head] = true
	}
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
	switch disproof := s.Disproof(checkout); {
	case checkout.Head != s.Head && isRed(checkout):
		e.wait("Its branch has moved on, and fails the gate. Commit a fix first.", e.Resubmission())
	case checkout.Head != s.Head:
		e.wait("Its branch has moved on since it was submitted.", e.Resubmission())
	case s.Red:
		// Without --rerun, the gate refuses a commit that has failed.
		e.wait(disproof, text.Command("git", "discern", "done", "--rerun", e.Effort))
	case disproof != "":
		e.wait(disproof, e.Resubmission())
	case s.Setback != "" && checkout.Stopped().Kind != "":
		// The remedy has been begun, and git would refuse to begin it again.
		e.wait(s.Setback+" Finish what git has begun in its worktree.", checkout.GitCommand("status"))
	case s.Setback != "":
		update := text.Command("git", "discern", "update", e.Effort)
		e.wait(s.Setback, cmp.Or(s.Remedy, update+" && "+e.Resubmission()))
		e.Log, e.TestedWith = s.Log, s.TestedWith
	}
	return e
}

func isRed(checkout project.Checkout) bool {
	failure := proof.LastFailure(checkout.StateDir())
	return failure != nil && failure.Head == checkout.Head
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
	var remedies []result.Hint
	for i, e := range q.Entries {
		mine := e.Checkout.GitDir == here.GitDir
		if i >= most && !mine {
			continue
		}
		line := page.Field{Label: strconv.Itoa(e.Position) + "  " + cmp.Or(e.Branch, e.Effort), Value: "needs approval"}
		switch {
		case e.Reason != "":
			line.Value, line.Tone = cmp.Or(e.Cause, e.Reason), page.Warn
			if e.Remedy != "" && !e.BeingLanded {
				remedies = append(remedies, result.Hint{Text: "To go on with " + e.Effort + ":", Command: e.Remedy})
			}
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
	p.Fields(lines...)
	// A field is wrapped, so a command in one could not be copied.
	for _, remedy := range remedies {
		p.Item(page.Dim, remedy.Text, remedy.Command)
	}
	if len(lines) < len(q.Entries) {
		p.Item(page.Dim, "Not shown: "+strconv.Itoa(len(q.Entries)-len(lines))+" more.", "")
	}
}
