// Package rules reads what a branch may not set for itself, from the trunk's committed
// discern.toml: the limits of its standards, and its checkpoints.
package rules

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// Rules are the standards and checkpoints in force for a checkout.
type Rules struct {
	// Standards are the checkout's own, with the limits that they must keep.
	Standards []config.Standard
	// Checkpoints are complete in themselves, and come from Commit.
	Checkpoints []config.Checkpoint
	Commit      string
	// NotOnTrunk names the checkpoints that only the branch has.
	NotOnTrunk []string
	// Trunk is the trunk's config, or nil if it has none.
	Trunk *config.Config
	// Warnings are for the user.
	Warnings []string

	// loosened says how the branch has weakened the standards of the ref trunkRef.
	loosened []string
	trunkRef string
}

// Read falls back on the checkout's own rules until the trunk has a discern.toml.
func Read(s *checkout.State) (Rules, error) {
	tip := s.Trunk.Tip()
	// A partial clone may have yet to fetch the file, and rules that are not read must not pass for none.
	repo := s.Git.Fetching()
	onTrunk, err := s.Trunk.Config(repo)
	if failure, ok := errors.AsType[*result.Error](err); ok {
		failure.Hints = nil
		failure.Hint("Standards and checkpoints come from the trunk's discern.toml. Mend it by a commit there.",
			text.Command("git", "show", tip.Name+":"+config.FileName))
	}
	if err != nil {
		return Rules{}, err
	}
	if onTrunk == nil {
		own := Rules{Standards: s.Config.Standards, Commit: s.Here.Head}
		own.Checkpoints, own.Warnings = checks.Checkpoints(repo, own.Commit, s.Config)
		return own, nil
	}

	rules := Rules{Commit: tip.ID, Trunk: onTrunk, trunkRef: tip.Name}
	rules.Checkpoints, rules.Warnings = checks.Checkpoints(repo, tip.ID, onTrunk)
	for _, own := range s.Config.Checkpoints {
		if !slices.ContainsFunc(onTrunk.Checkpoints, func(c config.Checkpoint) bool { return c.Name == own.Name }) {
			rules.NotOnTrunk = append(rules.NotOnTrunk, own.Name)
		}
	}
	// These only warn, since a refusal would also stop the branch that mends the file.
	if len(s.Config.Unenforced) == 0 {
		for _, issue := range onTrunk.Unenforced {
			rules.Warnings = append(rules.Warnings, issue.In(onTrunk.Path))
		}
	}
	atFork := onTrunk.Standards
	if !reflect.DeepEqual(s.Config.Standards, onTrunk.Standards) {
		// If the fork is unknown, every difference counts as the branch's own doing.
		if found, err := standardsAtFork(repo, s.Here.Head, tip.ID); err == nil {
			atFork = found
		}
	}
	rules.Standards, rules.loosened = standards.Enforce(s.Config.Standards, onTrunk.Standards, atFork)
	for _, standard := range onTrunk.Standards {
		if len(rules.loosened) == 0 && standards.Named(rules.Standards, standard.Name) == nil {
			rules.Warnings = append(rules.Warnings, "the trunk's standard "+standard.Name+
				" is newer than this branch, and is measured only once the two are merged")
		}
	}
	return rules, nil
}

func standardsAtFork(repo git.Client, head, tip string) ([]config.Standard, error) {
	fork, err := repo.MergeBase(context.Background(), head, tip)
	if err != nil {
		return nil, err
	}
	if fork == "" {
		return nil, errors.New("the branch and the trunk share no commit")
	}
	atFork, err := trunk.ConfigAt(repo, fork, git.ShortID(fork))
	if err != nil || atFork == nil {
		return nil, err
	}
	return atFork.Standards, nil
}

// RefuseLoosening fails if the branch has weakened one of the trunk's standards.
func (r Rules) RefuseLoosening() error {
	if len(r.loosened) == 0 {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "this branch loosens the standards of %s: %s",
		git.ShortName(r.trunkRef), strings.Join(r.loosened, "; ")).
		Hint("Undo that. A standard is loosened or redefined only by a commit on the trunk itself.",
			text.Command("git", "diff", r.trunkRef, "--", ":/"+config.FileName))
}
