package history

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

type fastForward int

const (
	allowed fastForward = iota
	never
	only
)

// settings are those of git that bear on a merge into the trunk. The plumbing that we use reads none of them.
type settings struct {
	fastForward fastForward
	squash      bool
	// signFlag is for commit-tree, and empty if commits are not signed.
	signFlag         string
	verifySignatures bool
	hasTrustLevel    bool
	// noVerify skips the hooks that `git merge --no-verify` does.
	noVerify bool
	cleanup  string
	// unnamedTargets are the patterns of branches that a merge's subject does not name.
	unnamedTargets []string
	// hookEvents have a hook that is a command in the config, and no file.
	hookEvents []string
}

func readSettings(client git.Client, trunkName string) (settings, error) {
	output, err := client.Read("config", "--null", "--get-regexp",
		`^(merge\.|commit\.|gpg\.mintrustlevel$|hook\..*\.event$|branch\..*\.mergeoptions$)`)
	if err != nil && !git.AnsweredNo(err) {
		return settings{}, err
	}
	return parseSettings(git.Records(output), trunkName), nil
}

// parseSettings takes entries in the form KEY, newline, VALUE. The last one of a key counts.
func parseSettings(entries []string, trunkName string) (s settings) {
	var mergeOptions string
	var suppressed []string
	for _, entry := range entries {
		key, value, hasValue := strings.Cut(entry, "\n")
		isTrue := !hasValue || !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
		switch key {
		case "merge.ff":
			s.fastForward = allowed
			if value == "only" {
				s.fastForward = only
			} else if !isTrue {
				s.fastForward = never
			}
		case "merge.verifysignatures":
			s.verifySignatures = isTrue
		case "merge.suppressdest":
			if suppressed = append(suppressed, value); value == "" {
				suppressed = []string{}
			}
		case "commit.gpgsign":
			if s.signFlag = ""; isTrue {
				s.signFlag = "--gpg-sign"
			}
		case "commit.cleanup":
			s.cleanup = value
		case "gpg.mintrustlevel":
			s.hasTrustLevel = true
		case "branch." + trunkName + ".mergeoptions":
			mergeOptions = value
		default:
			if strings.HasPrefix(key, "hook.") {
				s.hookEvents = append(s.hookEvents, value)
			}
		}
	}
	if s.unnamedTargets = suppressed; suppressed == nil {
		s.unnamedTargets = []string{"main", "master"}
	}
	for option := range strings.FieldsSeq(mergeOptions) {
		s.applyMergeOption(option)
	}
	return s
}

func (s *settings) applyMergeOption(option string) {
	switch option {
	case "--ff":
		s.fastForward = allowed
	case "--no-ff":
		s.fastForward = never
	case "--ff-only":
		s.fastForward = only
	case "--squash", "--no-squash":
		s.squash = option == "--squash"
	case "--verify-signatures", "--no-verify-signatures":
		s.verifySignatures = option == "--verify-signatures"
	case "--verify", "--no-verify":
		s.noVerify = option == "--no-verify"
	case "--no-gpg-sign":
		s.signFlag = ""
	default:
		if strings.HasPrefix(option, "-S") || strings.HasPrefix(option, "--gpg-sign") {
			s.signFlag = option
		}
	}
}

func (s settings) defaultStrategy() string {
	switch {
	case s.squash:
		return Squash
	case s.fastForward == only:
		return Rebase
	}
	return Merge
}

func (s settings) namesTarget(branch string) bool {
	return !slices.ContainsFunc(s.unnamedTargets, func(pattern string) bool {
		matches, _ := path.Match(pattern, branch)
		return matches
	})
}

// SameChecks reports whether a pass under one of the trunk's commits holds under another: their
// discern.toml is the same, but for the strategy. If either cannot be read, it does not.
func SameChecks(repo git.Client, before, after string) bool {
	changes, err := repo.TreeChanges("", "--end-of-options", before, after, "--", config.FileName)
	if err != nil || len(changes) == 0 {
		return err == nil
	}
	var configs []*config.Config
	for _, commit := range []string{before, after} {
		c, err := trunk.ConfigAt(repo, commit, "")
		if err != nil || c == nil {
			return false
		}
		c.Acceptance.Strategy = ""
		configs = append(configs, c)
	}
	return reflect.DeepEqual(configs[0], configs[1])
}
