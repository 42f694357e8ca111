package history

import (
	"maps"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// commit is one of a task's commits, with its text in UTF-8.
type commit struct {
	id, tree string
	parents  []string
	author   author
	message  string
	// subject is the first paragraph of the message on one line, body is the rest, and trailers the end of that.
	subject, body, trailers string
}

func (c *commit) isMerge() bool { return len(c.parents) > 1 }

// author has an empty date if the time of the landing will do.
type author struct{ name, email, date string }

func (a author) String() string { return a.name + " <" + a.email + ">" }

func (a author) is(other author) bool { return strings.EqualFold(a.email, other.email) }

func (a author) environment() []string {
	if a == (author{}) {
		return nil
	}
	env := []string{"GIT_AUTHOR_NAME=" + a.name, "GIT_AUTHOR_EMAIL=" + a.email}
	if a.date != "" {
		env = append(env, "GIT_AUTHOR_DATE=@"+a.date)
	}
	return env
}

// graph holds commits by id. Their parents may lie outside it.
type graph map[string]*commit

// readGraph reads the commits of head that base lacks.
func readGraph(repo git.Client, head, base string) (graph, error) {
	fields := []string{"%H", "%T", "%P", "%an", "%ae", "%ad", "%B", "%s", "%b", "%(trailers)"}
	output, err := repo.Read("rev-list", "--no-commit-header", "--encoding=UTF-8", "--date=raw",
		"--format=%x00"+strings.Join(fields, "%x00"), head, "^"+base, "--")
	if err != nil {
		return nil, err
	}
	g := graph{}
	for f := range slices.Chunk(strings.Split(output, "\x00")[1:], len(fields)) {
		g[f[0]] = &commit{
			id: f[0], tree: f[1], parents: strings.Fields(f[2]), author: author{f[3], f[4], f[5]},
			message: f[6], subject: f[7], body: f[8], trailers: strings.TrimSpace(f[9]),
		}
	}
	return g, nil
}

// without leaves out what the originals reach. The graph is that of head and base.
func (g graph) without(repo git.Client, head, base string, originals []string) (graph, error) {
	if len(originals) == 0 || len(g) == 0 {
		return g, nil
	}
	query := head + "\n^" + base + "\n^" + strings.Join(originals, "\n^") + "\n"
	ids, err := repo.ReadFrom(query, "rev-list", "--stdin")
	rest := graph{}
	for id := range strings.FieldsSeq(ids) {
		if c := g[id]; c != nil {
			rest[id] = c
		}
	}
	return rest, err
}

// firstParents lists the line that ends in head, oldest first, and the commit outside the graph that it stands on.
func (g graph) firstParents(head string) (line []*commit, foot string) {
	for foot = head; g[foot] != nil; {
		c := g[foot]
		line, foot = append(line, c), ""
		if len(c.parents) > 0 {
			foot = c.parents[0]
		}
	}
	slices.Reverse(line)
	return line, foot
}

// work lists the commits up to head that are no merges, parents first, and a merged branch where it was merged.
// It passes over those that have been seen, and adds to them.
func (g graph) work(head string, seen map[string]bool) (commits []*commit) {
	var visit func(id string)
	visit = func(id string) {
		c := g[id]
		if c == nil || seen[id] {
			return
		}
		seen[id] = true
		for _, parent := range c.parents {
			visit(parent)
		}
		if !c.isMerge() {
			commits = append(commits, c)
		}
	}
	visit(head)
	return commits
}

func (g graph) has(match func(*commit) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(g)), match)
}

func (g graph) hasMerge() bool { return g.has((*commit).isMerge) }

func (g graph) hasRoot() bool { return g.has(func(c *commit) bool { return len(c.parents) == 0 }) }

func (g graph) hasParent(id string) bool {
	return g.has(func(c *commit) bool { return slices.Contains(c.parents, id) })
}

// parentsAmong lists the parents of g's commits that only the larger graph holds.
func (g graph) parentsAmong(larger graph) (ids []string) {
	for _, c := range g {
		for _, parent := range c.parents {
			if g[parent] == nil && larger[parent] != nil {
				ids = append(ids, parent)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
