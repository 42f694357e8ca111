package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
)

const origin = "origin"

// Remotes are the repository's remotes, and the user's choice among them.
type Remotes struct {
	// Names has the preferred remote first: checkout.defaultRemote, origin, upstream, and then the rest.
	Names []string
	// pushDefault is remote.pushDefault.
	pushDefault string
}

// Remotes starts git only in a repository that has another remote than origin.
func (p *Project) Remotes() (Remotes, error) { return p.remotes() }

// Default is the remote to use when nothing names one. It is origin if there is none.
func (r Remotes) Default() string {
	if len(r.Names) == 0 {
		return origin
	}
	return r.Names[0]
}

// Push is the remote for a new branch, given the trunk's. In a fork the trunk
// comes from upstream, while branches go to origin.
func (r Remotes) Push(trunkRemote string) string {
	if r.pushDefault == "" && trunkRemote == "upstream" && slices.Contains(r.Names, origin) {
		return origin
	}
	return cmp.Or(r.pushDefault, trunkRemote)
}

// Split parts a name such as origin/main, with or without refs/remotes/. Both parts may hold
// slashes, so the longest remote that fits is taken. The remote is empty if none does.
func (r Remotes) Split(ref string) (remote, branch string) {
	ref = strings.TrimPrefix(ref, git.Remotes)
	for _, name := range r.Names {
		if rest, ok := strings.CutPrefix(ref, name+"/"); ok && len(name) > len(remote) {
			remote, branch = name, rest
		}
	}
	return remote, branch
}

func (p *Project) readRemotes() (r Remotes, _ error) {
	if sections := p.sections(); !sections.otherRemotes {
		if sections.origin {
			r.Names = []string{origin}
		}
		return r, nil
	}
	const keys = `^(remote\..*\.(url|fetch)|remote\.pushdefault|checkout\.defaultremote)$`
	output, err := p.Repo().Read("config", "-z", "--get-regexp", keys)
	if err != nil && !git.AnsweredNo(err) {
		return r, err
	}
	var chosen string
	for _, record := range git.Records(output) {
		switch key, value, _ := strings.Cut(record, "\n"); key {
		case "checkout.defaultremote":
			chosen = value
		case "remote.pushdefault":
			r.pushDefault = value
		default:
			if name := key[len("remote."):strings.LastIndex(key, ".")]; !slices.Contains(r.Names, name) {
				r.Names = append(r.Names, name)
			}
		}
	}
	for _, name := range []string{"upstream", origin, chosen} {
		if i := slices.Index(r.Names, name); i > 0 {
			r.Names = slices.Insert(slices.Delete(r.Names, i, i+1), 0, name)
		}
	}
	if !slices.Contains(r.Names, r.pushDefault) {
		r.pushDefault = ""
	}
	return r, nil
}

// configSections tells from the headings in the repository's config file whether it is set up in
// the usual way, which spares the commands that run in prompts a git call. In doubt, git is asked.
type configSections struct {
	content string
	origin  bool
	// otherRemotes is also true if the file cannot be read, or includes another.
	otherRemotes bool
}

func (p *Project) readSections() configSections {
	content, err := os.ReadFile(filepath.Join(p.CommonDir, "config"))
	s := configSections{content: string(content)}
	const originHeading = `[remote "origin"]`
	s.origin = strings.Contains(s.content, originHeading)
	rest := strings.ToLower(strings.ReplaceAll(s.content, originHeading, ""))
	s.otherRemotes = err != nil || strings.Contains(rest, "[remote") || strings.Contains(rest, "[include")
	return s
}

// hasBranch is true for a local branch that has settings, as one from a clone does.
// Git renames and deletes them with the branch.
func (s configSections) hasBranch(name string) bool {
	return strings.Contains(s.content, `[branch "`+name+`"]`)
}
