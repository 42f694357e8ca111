// Package identity derives a checkout's port, seed and names from its id.
//
// The derivation is frozen: users' databases and bookmarks depend on it.
package identity

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The variables that carry an identity, in the environment and in env files.
const (
	IDVariable     = "DISCERN_WORKTREE_ID"
	PortVariable   = "DISCERN_WORKTREE_PORT"
	HandleVariable = "DISCERN_WORKTREE"
)

const (
	firstPort = 17290
	portCount = 2000
	// longestName bounds both a DNS label and a PostgreSQL identifier.
	longestName     = 63
	longestOverride = 81
)

// Identity is all that the derived values depend on.
type Identity struct {
	Slug string
	ID   string
	// Branch is the trunk in the main checkout, and prefix + id elsewhere,
	// whatever is checked out.
	Branch string
}

// OfMain is the identity of the main checkout.
func OfMain(slug, trunk string) Identity {
	return Identity{Slug: slug, ID: nonEmpty("wt-", trunk), Branch: trunk}
}

// OfTask is the identity of a linked worktree.
func OfTask(slug, branchPrefix, id string) Identity {
	return Identity{Slug: slug, ID: id, Branch: branchPrefix + id}
}

// IDFromGit makes an id from git's name for a worktree. Git calls a second
// folder named shop "shop1", which would read as the project and not as a task.
func IDFromGit(slug, name string) string {
	id := nonEmpty("wt-", name)
	if rest, ok := strings.CutPrefix(id, slug); ok && strings.Trim(rest, "0123456789") == "" {
		return "wt-" + id
	}
	return id
}

// IDFromOverride makes an id from a value of DISCERN_WORKTREE_ID.
func IDFromOverride(value string) (string, error) {
	forbidden := func(r rune) bool { return !alphanumeric(r) && r != '.' && r != '-' && r != '_' }
	if value == "" || len(value) > longestOverride || !alphanumeric(rune(value[0])) ||
		strings.ContainsFunc(value, forbidden) {
		return "", fmt.Errorf("%q is not a valid id: use up to %d letters, digits, dots, dashes and underscores, "+
			"with a letter or digit first", value, longestOverride)
	}
	return Sanitize(value), nil
}

// SlugFromFolder makes a project's slug from the name of its folder.
func SlugFromFolder(name string) string { return nonEmpty("repo-", name) }

func nonEmpty(prefix, name string) string {
	if sanitized := Sanitize(name); sanitized != "" {
		return sanitized
	}
	return prefix + decimalCksum(name)
}

// Sanitize lower-cases s, and joins its runs of ASCII letters and digits with dashes.
func Sanitize(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !alphanumeric(r) }), "-")
}

func alphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func decimalCksum(s string) string { return strconv.FormatUint(uint64(Cksum(s)), 10) }

// Port is the development port.
func (i Identity) Port() int { return firstPort + int(Cksum(i.ID)%portCount) }

// Seed orders tests the same way on every run.
func (i Identity) Seed() uint32 { return Cksum(i.Branch) }

// Handle is a general-purpose name.
func (i Identity) Handle() string { return Sanitize(i.Slug + "-" + i.ID) }

// Resource is the handle of a declared resource.
func (i Identity) Resource(name string) string { return Sanitize(i.Handle() + "-" + name) }

// DB is a database name. It has no length limit.
func (i Identity) DB() string { return strings.ReplaceAll(i.Handle(), "-", "_") }

// DBWarning is empty unless PostgreSQL would cut the database name short.
func (i Identity) DBWarning() string {
	if len(i.DB()) <= longestName {
		return ""
	}
	return fmt.Sprintf("the database name is %d bytes and PostgreSQL keeps %d, "+
		"so two worktrees could share a database; set a shorter %s", len(i.DB()), longestName, IDVariable)
}

// Site is one DNS label. A name that is too long ends in the id's checksum.
func (i Identity) Site() string {
	if site := i.Slug + "-" + i.ID; len(site) <= longestName {
		return site
	}
	tail := "-" + decimalCksum(i.ID)
	// At least one character of the id stays, at the slug's expense if need be.
	slug := i.Slug[:min(len(i.Slug), longestName-len(tail)-2)]
	return (slug + "-" + i.ID)[:longestName-len(tail)] + tail
}

// Variable is one value of an identity, under its name in the environment.
type Variable struct{ Name, Value string }

// Variables lists every value, with a handle for each of the named resources.
func (i Identity) Variables(resources []string) []Variable {
	variables := []Variable{
		{IDVariable, i.ID},
		{"DISCERN_WORKTREE_BRANCH", i.Branch},
		{PortVariable, strconv.Itoa(i.Port())},
		{"DISCERN_WORKTREE_SEED", decimalCksum(i.Branch)},
		{"DISCERN_WORKTREE_SITE", i.Site()},
		{"DISCERN_WORKTREE_DB", i.DB()},
		{HandleVariable, i.Handle()},
	}
	for _, name := range resources {
		variables = append(variables, Variable{ResourceVariable(name), i.Resource(name)})
	}
	return variables
}

// IsVariable reports whether name is one that Variables can return.
func IsVariable(name string) bool {
	return strings.HasPrefix(name, ResourceVariable("")) ||
		slices.ContainsFunc(Identity{}.Variables(nil), func(variable Variable) bool { return variable.Name == name })
}

// ResourceVariable names the variable that carries a resource's handle.
func ResourceVariable(name string) string {
	return "DISCERN_RESOURCE_" + strings.ToUpper(strings.ReplaceAll(Sanitize(name), "-", "_"))
}
