package trunk

import (
	"maps"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// OriginalsPrefix begins the ref to a commit that a task had submitted. The rest of its name is
// the commit that a squash or a rebase gave the trunk in its place.
const OriginalsPrefix = "refs/discern/landed/"

// Originals maps each submitted commit that was squashed or rebased onto one of the tips to the commit
// that it became. Its history has landed just as if it had been merged. A landing that was taken off
// the trunk again is left out. Where nothing was ever squashed or rebased, git is called once.
func Originals(repo git.Client, tips ...string) (map[string]string, error) {
	refs, err := repo.Refs(OriginalsPrefix)
	if err != nil || len(refs) == 0 {
		return nil, err
	}
	var query strings.Builder
	for name, ref := range refs {
		// Git would take anything but an object id for a branch or an option.
		id := strings.TrimPrefix(name, OriginalsPrefix)
		if len(id) == len(ref.ID) && strings.Trim(id, "0123456789abcdef") == "" {
			query.WriteString(id + "\n")
		}
	}
	// Git is as silent about a commit that gc has collected as about one that a tip has.
	existing, err := repo.ReadFrom(query.String(), "rev-list", "--no-walk", "--ignore-missing", "--stdin")
	if err != nil || existing == "" || len(tips) == 0 {
		return nil, err
	}
	undone, err := repo.ReadFrom(existing+"^"+strings.Join(tips, "\n^")+"\n", "rev-list", "--stdin")
	if err != nil {
		return nil, err
	}
	for id := range strings.FieldsSeq(undone) {
		delete(refs, OriginalsPrefix+id)
	}
	originals := map[string]string{}
	for id := range strings.FieldsSeq(existing) {
		if ref, found := refs[OriginalsPrefix+id]; found {
			originals[ref.ID] = id
		}
	}
	return originals, nil
}

// SplitLanded takes the commits of head that tip lacks, newest first. It parts those that have
// yet to land from those that a landing has squashed or rebased onto tip.
func SplitLanded(repo git.Client, head, tip string) (unlanded, rewritten []string, _ error) {
	unmerged, err := repo.Commits(head, "^"+tip)
	if len(unmerged) == 0 {
		return nil, nil, err
	}
	originals, err := Originals(repo, tip)
	if len(originals) == 0 {
		return unmerged, nil, err
	}
	if unlanded, err = commitsWithout(repo, head, tip, originals); err != nil {
		return nil, nil, err
	}
	return unlanded, slices.DeleteFunc(unmerged, func(id string) bool { return slices.Contains(unlanded, id) }), nil
}

// commitsWithout lists the commits of head that neither tip nor one of the originals has, newest first.
func commitsWithout(repo git.Client, head, tip string, originals map[string]string) ([]string, error) {
	query := append([]string{head, tip}, slices.Collect(maps.Keys(originals))...)
	listed, err := repo.ReadFrom(strings.Join(query, "\n^")+"\n", "rev-list", "--stdin")
	return strings.Fields(listed), err
}
