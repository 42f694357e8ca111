package config

// formerSections maps the earlier names of top-level tables to today's.
var formerSections = map[string]string{
	"capabilities": "jobs", "checks": "jobs", "ratchets": "standards", "assurance": "setup",
}

// currentName is today's name for a top-level table.
func currentName(section string) string {
	if current, isFormer := formerSections[section]; isFormer {
		return current
	}
	return section
}

// readFormer reads what stands under an earlier name. What is wrong there is a warning and not an
// error, since a file may use the name for something else. Nothing is taken from such an entry.
func (c *Config) readFormer(doc *document, read func()) {
	// Each fault costs a pass over the file, and one is enough to tell the user that the entries are not read.
	if len(doc.formerIssues) >= mostIssues {
		return
	}
	before, issues, tables := *c, len(doc.issues), len(doc.tables)
	read()
	if len(doc.issues) == issues {
		return
	}
	doc.formerIssues = append(doc.formerIssues, doc.issues[issues:]...)
	*c, doc.issues, doc.tables = before, doc.issues[:issues], doc.tables[:tables]
}

// readFormerChecks runs after the sections of today's names. One name cannot stand for two checks.
func (c *Config) readFormerChecks(root *table) {
	// taken maps a check's dotted name of today to the one that the file gives it.
	taken := map[string]string{}
	for _, job := range c.Jobs {
		taken["jobs."+job.Name] = "jobs." + job.Name
	}
	for _, standard := range c.Standards {
		taken["standards."+standard.Name] = "standards." + standard.Name
	}
	for _, section := range []struct {
		name string
		read func(parent *table, name string)
	}{{"capabilities", c.readJob}, {"checks", c.readJob}, {"ratchets", c.readStandard}} {
		if !root.has(section.name) {
			continue
		}
		var parent *table
		var names []string
		c.readFormer(root.doc, func() {
			parent = root.table(section.name)
			names = parent.names()
		})
		for _, name := range names {
			c.readFormer(root.doc, func() {
				current := currentName(section.name) + "." + name
				if other := taken[current]; other != "" {
					parent.reject(name, "has the same name as %s; rename or remove one", other)
					return
				}
				taken[current] = parent.dotted(name)
				section.read(parent, name)
			})
		}
	}
}

// readFormerProject reads the keys that have moved to [repository], which is read next and so wins.
func (c *Config) readFormerProject(project *table) {
	moved := map[string]*string{"main_branch": &c.Repository.Trunk, "branch_prefix": &c.Repository.BranchPrefix}
	for key, into := range moved {
		// A key that is not asked for is never suggested for a typo.
		if project.has(key) {
			project.text(key, into)
		}
	}
}

// readFormerSetup reads the earlier places of the keys that are not checks.
func (c *Config) readFormerSetup(root, worktree *table) {
	for _, list := range []struct {
		key  string
		into *[]string
	}{{"steps", &c.Worktree.Steps}, {"ensure", &c.Worktree.Ensure}} {
		if !worktree.has(list.key) {
			continue
		}
		c.readFormer(root.doc, func() {
			if len(*list.into) > 0 {
				worktree.reject(list.key, "is not run, since worktree.setup.%s is set too; move the commands there",
					list.key)
			}
			worktree.list(list.key, list.into)
		})
	}
	if root.has("assurance") {
		c.readFormer(root.doc, func() {
			current := c.Setup.NotApplicable
			c.Setup.NotApplicable = nil
			c.readSetup(root.table("assurance"))
			c.Setup.NotApplicable = append(current, c.Setup.NotApplicable...)
		})
	}
	// Its switches turned whole verbs off, and here every verb is there if it is installed.
	if root.has("features") {
		c.readFormer(root.doc, func() { root.table("features").ignoreRest() })
	}
}

// formerPath is the path under which a file has a standard, which may be the earlier one.
func formerPath(tree map[string]any, path []string) []string {
	ratchets, _ := tree["ratchets"].(map[string]any)
	standards, _ := tree["standards"].(map[string]any)
	if len(path) > 2 && path[0] == "standards" && standards[path[1]] == nil && ratchets[path[1]] != nil {
		return append([]string{"ratchets"}, path[1:]...)
	}
	return path
}
