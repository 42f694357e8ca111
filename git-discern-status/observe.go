package main

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// survey is all that one look at the repository found.
type survey struct {
	options
	project *project.Project
	now     time.Time
	trunk   trunk.Trunk
	refs    map[string]git.Ref

	// tasks are all checkouts. Unless fleet is set, only here was asked for its changes.
	tasks []*row
	fleet bool
	// here is nil in a bare repository without a main checkout.
	here *row
	// loose are the task branches that no worktree has checked out.
	loose []*line
	// localTrunk is measured against the remote trunk.
	localTrunk *line
	fetchedAt  time.Time

	identity    identity.Identity
	identityErr error
	// impact is nil where the view leaves the checks out.
	impact *scope.Impact

	recent logbook.Recent
	leftBehind
	landings
	overlaps []overlap
	adrs     []adrCollision
	clashes  []clash

	setup    adoption.Progress
	adoption adoptionData
}

// observe costs one `git status` per checkout that it shows. All else comes from
// a fixed number of git calls, made while those run.
func observe(open func() (*project.Project, error), opts options) (*survey, error) {
	s := &survey{options: opts, now: time.Now()}
	var changes []git.Change
	var err, statusErr error
	verb.Together(
		func() {
			if s.project, err = open(); err == nil {
				err = s.readRepository()
			}
		},
		// This is the slowest call, so it does not wait to learn where we are.
		func() { changes, statusErr = git.Client{}.Changes() },
	)
	if err != nil {
		return nil, err
	}
	p := s.project
	if s.here != nil {
		if statusErr != nil || os.Getenv("GIT_DIR")+os.Getenv("GIT_WORK_TREE") != "" {
			// The working directory need not be in this checkout.
			changes, statusErr = p.Git.Changes()
		}
		s.here.workingTree = newWorkingTree(s.here.Path, changes, statusErr)
		if !s.fleet && !s.here.Main && len(adrsOf(s.here.newPaths(), p.Config.Map.Dir)) > 0 {
			// Only a new decision record makes other branches this worktree's concern.
			s.measure(s.lines(slices.DeleteFunc(slices.Clone(s.tasks), func(t *row) bool { return t.current }), true))
		}
	}
	s.identity, s.identityErr = p.Identity()
	if s.trunk.Remote.ID != "" {
		s.fetchedAt = trunk.FetchedAt(p)
	}
	s.conclude()
	s.readAdoption()
	return s, nil
}

func (s *survey) readRepository() error {
	var listErr, refsErr error
	verb.Together(func() { listErr = s.listTasks() }, func() { s.trunk, s.refs, refsErr = trunk.Read(s.project) })
	if err := cmp.Or(listErr, refsErr); err != nil {
		return err
	}
	for _, t := range s.tasks {
		if t.Branch != "" {
			continue
		}
		// Halfway through a rebase or a bisect, HEAD has only part of the task.
		if tip := s.refs[git.Heads+t.Stopped().Branch]; tip.ID != "" {
			t.branch, t.head = git.ShortName(tip.Name), tip.ID
		}
	}
	verb.Together(s.inspectTasks, s.readHistory, s.readReflogs, s.readLeftBehind, s.readLedger, s.readLogbook, s.readLandings)
	return nil
}

func (s *survey) listTasks() error {
	checkouts, err := s.project.Checkouts()
	for _, checkout := range checkouts {
		if task.IsTemporary(checkout) && checkout.GitDir != s.project.Here.GitDir {
			continue
		}
		t := &row{Checkout: checkout, current: checkout.GitDir == s.project.Here.GitDir && s.project.Here.Path != ""}
		t.line = line{branch: checkout.Branch, head: checkout.Head}
		if s.tasks = append(s.tasks, t); t.current {
			s.here = t
		}
	}
	s.fleet = s.all || !s.local && s.project.Here.Main && len(s.linked()) > 0
	return err
}

// linked are the tasks proper: every checkout but the main one.
func (s *survey) linked() []*row {
	if s.main() != nil {
		return s.tasks[1:]
	}
	return s.tasks
}

func (s *survey) checkouts() (checkouts []project.Checkout) {
	for _, t := range s.tasks {
		checkouts = append(checkouts, t.Checkout)
	}
	return checkouts
}

func (s *survey) main() *row {
	if len(s.tasks) > 0 && s.tasks[0].Main {
		return s.tasks[0]
	}
	return nil
}

// shown are the checkouts that get a row.
func (s *survey) shown() []*row {
	switch {
	case s.fleet:
		return s.tasks
	case s.here != nil:
		return []*row{s.here}
	}
	return nil
}

func (s *survey) inspectTasks() {
	workers := runtime.GOMAXPROCS(0)
	var settings []string
	if len(s.tasks) > 4*workers {
		// With every core busy, git's own threads only add overhead.
		settings = []string{"core.preloadIndex=false"}
	}
	verb.Each(len(s.tasks), workers, func(i int) {
		t := s.tasks[i]
		if t.inspect(s.project); s.fleet && !t.current {
			t.workingTree = t.readOwnWorkingTree(settings)
		}
	})
}

func (s *survey) readHistory() {
	lines := s.lines(s.shown(), s.fleet || s.project.Here.Main)
	if s.trunk.Local.ID != "" && s.trunk.Remote.ID != "" {
		s.localTrunk = &line{head: s.trunk.Local.ID, against: s.trunk.Remote.ID}
		lines = append(lines, s.localTrunk)
	}
	s.measure(lines)
}

// lines prepares the histories of some tasks for measuring, and if asked finds
// the loose branches and adds theirs.
func (s *survey) lines(tasks []*row, withLoose bool) (lines []*line) {
	for _, t := range tasks {
		if t.wantsIncoming = t.current && !t.Main; t.current {
			t.merging = t.MergeHeads()
		}
		lines = append(lines, &t.line)
	}
	if withLoose {
		checkedOut := map[string]bool{s.trunk.Name: true}
		for _, t := range s.tasks {
			checkedOut[t.branch] = true
		}
		for _, name := range slices.Sorted(maps.Keys(s.refs)) {
			if strings.HasPrefix(name, git.Heads+s.project.Config.Repository.BranchPrefix) && !checkedOut[git.ShortName(name)] {
				s.loose = append(s.loose, &line{branch: git.ShortName(name), head: s.refs[name].ID})
			}
		}
		lines = append(lines, s.loose...)
	}
	for _, l := range lines {
		l.against = s.trunk.Base.ID
		l.published = s.publishedTip(l.branch)
	}
	return lines
}

// publishedTip is a branch's counterpart on a remote. A branch made from the
// remote trunk tracks that trunk, which does not make it the branch's own copy.
func (s *survey) publishedTip(branch string) git.Ref {
	upstream := s.refs[s.refs[git.Heads+branch].Upstream]
	if strings.HasPrefix(upstream.Name, git.Remotes) && (upstream.Name != s.trunk.Remote.Name || branch == s.trunk.Name) {
		return upstream
	}
	return s.refs[git.Remotes+s.trunk.RemoteName+"/"+branch]
}

// conclude derives what depends on all checkouts together.
func (s *survey) conclude() {
	if main := s.main(); main != nil {
		// A worktree inside the main checkout is no change to it.
		main.changes = slices.DeleteFunc(main.changes, func(change git.Change) bool {
			folder, whole := strings.CutSuffix(change.Path, "/")
			return whole && slices.ContainsFunc(s.linked(), func(t *row) bool { return t.Path == filepath.Join(main.Path, folder) })
		})
	}
	s.findContained()
	for _, t := range s.shown() {
		t.inspectProof()
		s.judgeLanding(t)
	}
	if s.verbose {
		s.tryMerges()
	}
	slices.SortStableFunc(s.linked(), s.byAttention)

	if s.fleet {
		s.readStacks()
		s.overlaps = findOverlaps(s.linked())
	}
	s.adrs = s.findADRCollisions()
	s.clashes = s.findClashes()

	if s.here != nil && (!s.here.Main || !s.fleet) {
		impact := scope.Everything(s.project.Config.Scopes)
		if s.here.readable() && s.here.filesKnown {
			impact = scope.Classify(s.project.Config.Scopes, s.here.changedPaths())
		}
		s.impact = &impact
	}
}
