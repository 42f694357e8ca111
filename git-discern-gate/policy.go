package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// policy is the rules that a branch may not set for itself.
type policy struct {
	standards []config.Standard
	// loosened says how the branch has weakened the trunk's standards.
	loosened []string
	// checkpoints have their scope resolved into paths.
	checkpoints []config.Checkpoint
	// unlanded names the checkpoints that only the branch has.
	unlanded []string
}

// readPolicy falls back on the checkout's own rules until the trunk has a discern.toml.
func (w *workspace) readPolicy() (policy, error) {
	tip := w.trunk.Tip()
	onTrunk, err := w.trunk.Config(w.fetching())
	if failure, ok := errors.AsType[*result.Error](err); ok {
		failure.Hints = nil
		failure.Hint("Standards and checkpoints come from the trunk's discern.toml. Correct it there.", text.Command("git", "show", tip.Name+":"+config.FileName))
	}
	if err != nil {
		return policy{}, err
	}
	if onTrunk == nil {
		return policy{standards: w.Config.Standards, checkpoints: resolveCheckpoints(w.Config)}, nil
	}
	rules := policy{checkpoints: resolveCheckpoints(onTrunk)}
	for _, checkpoint := range w.Config.Checkpoints {
		if !slices.ContainsFunc(onTrunk.Checkpoints, func(c config.Checkpoint) bool { return c.Name == checkpoint.Name }) {
			rules.unlanded = append(rules.unlanded, checkpoint.Name)
		}
	}
	// Refusing here would also stop the branch that mends the file.
	for _, issue := range onTrunk.Unenforced {
		if len(w.Config.Unenforced) == 0 {
			w.call.Warn(issue.In(onTrunk.Path))
		}
	}
	atFork := onTrunk.Standards
	if !slices.Equal(w.Config.Standards, onTrunk.Standards) {
		atFork = w.standardsAtFork(tip.ID, atFork)
	}
	rules.standards, rules.loosened = holdStandards(w.Config.Standards, onTrunk.Standards, atFork)
	for _, rule := range onTrunk.Standards {
		if len(rules.loosened) == 0 && standardNamed(rules.standards, rule.Name) == nil {
			w.call.Warn("the trunk's standard " + rule.Name + " is newer than this branch, and is measured only once the two are merged")
		}
	}
	return rules, nil
}

func (w *workspace) standardsAtFork(tip string, ifUnknown []config.Standard) []config.Standard {
	fork, err := git.Line(w.Git.Read("merge-base", w.Here.Head, tip))
	if err != nil {
		return ifUnknown
	}
	atFork, err := trunk.ConfigAt(w.fetching(), fork, git.ShortID(fork))
	switch {
	case err != nil:
		return ifUnknown
	case atFork == nil:
		return nil
	}
	return atFork.Standards
}

// fetching lets a partial clone get the file that holds the rules.
func (w *workspace) fetching() git.Client {
	repo := w.Git
	repo.Env = []string{"GIT_NO_LAZY_FETCH=0"}
	return repo
}

func resolveCheckpoints(c *config.Config) []config.Checkpoint {
	checkpoints := slices.Clone(c.Checkpoints)
	for i, checkpoint := range checkpoints {
		for _, scope := range c.Scopes {
			if scope.Name == checkpoint.Scope {
				checkpoints[i].Paths = slices.Concat(checkpoint.Paths, scope.Paths)
			}
		}
	}
	return checkpoints
}

// holdStandards gives a branch's standards the limits that they must keep. The
// fork tells what the branch edited from what the trunk has changed since, which
// is no fault of the branch.
func holdStandards(own, onTrunk, atFork []config.Standard) (held []config.Standard, loosened []string) {
	held = slices.Clone(own)
	for _, rule := range onTrunk {
		mine, forked := standardNamed(held, rule.Name), standardNamed(atFork, rule.Name)
		inherited := mine != nil && forked != nil && measuresAlike(*mine, *forked)
		switch {
		case mine == nil && forked == nil:
		case mine == nil:
			loosened = append(loosened, rule.Name+" is removed")
		case inherited && !measuresAlike(*mine, rule):
			if tighter(*forked, mine.Limit) {
				loosened = append(loosened, looserLimit(*mine, *forked))
			}
		case !measuresAlike(*mine, rule):
			loosened = append(loosened, rule.Name+" has another run, metric or direction")
		case inherited && (mine.Limit == forked.Limit || tighter(*mine, forked.Limit) && tighter(rule, mine.Limit)):
			mine.Limit = rule.Limit
		case tighter(rule, mine.Limit):
			loosened = append(loosened, looserLimit(*mine, rule))
			mine.Limit = rule.Limit
		}
	}
	return held, loosened
}

func standardNamed(standards []config.Standard, name string) *config.Standard {
	if i := slices.IndexFunc(standards, func(s config.Standard) bool { return s.Name == name }); i >= 0 {
		return &standards[i]
	}
	return nil
}

func measuresAlike(a, b config.Standard) bool {
	return a.Run == b.Run && a.Metric == b.Metric && a.Direction == b.Direction
}

// tighter reports whether the standard's limit is harder to keep than the other.
func tighter(standard config.Standard, other float64) bool {
	if standard.Direction == "up" {
		return standard.Limit > other
	}
	return standard.Limit < other
}

func looserLimit(mine, rule config.Standard) string {
	return fmt.Sprintf("%s has the limit %s in place of %s", mine.Name, text.Number(mine.Limit), text.Number(rule.Limit))
}

func (w *workspace) refuseLoosening(rules policy) error {
	if len(rules.loosened) == 0 {
		return nil
	}
	tip := w.trunk.Tip()
	return result.Errorf(result.PreconditionFailed, "this branch loosens the standards of %s: %s", git.ShortName(tip.Name), strings.Join(rules.loosened, "; ")).
		Hint("Undo that. A standard is loosened or redefined only by a commit on the trunk itself.",
			text.Command("git", "diff", tip.Name, "--", ":/"+config.FileName))
}
