package config

import (
	"slices"
	"strings"
)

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
}

// readFeatures takes one switch. The others turned whole verbs off, and here every verb is there if it is installed.
func (c *Config) readFeatures(root *table) {
	c.readFormer(root.doc, func() {
		features, worktrees := root.table("features"), true
		features.flag("worktrees", &worktrees)
		features.ignoreRest()
		c.WorktreesOff = !worktrees
	})
}

// formerKeys pairs today's keys with their earlier places. A * is a name of the user's.
var formerKeys = [][2]string{
	{"project.record_logbook", "project.logbook"},
	{"repository.trunk", "project.main_branch"},
	{"repository.branch_prefix", "project.branch_prefix"},
	{"worktree.export_port", "worktree.port"},
	{"worktree.setup.steps", "worktree.steps"},
	{"worktree.setup.ensure", "worktree.ensure"},
	{"worktree.resources.*.prunable", "worktree.resources.*.gc"},
	{"setup.not_applicable", "assurance.not_applicable"},
	{"jobs.*", "capabilities.*"},
	{"jobs.*", "checks.*"},
	{"standards.*", "ratchets.*"},
	{"standards.*.run", "standards.*.measure"},
	{"ratchets.*.run", "ratchets.*.measure"},
	{"scopes.*.preview", "scopes.*.previewable"},
}

// formerPath is the path under which a file has a key, which may be an earlier one.
func formerPath(tree map[string]any, path []string) []string {
	for _, pair := range formerKeys {
		current, former := strings.Split(pair[0], "."), strings.Split(pair[1], ".")
		if len(path) < len(current) {
			continue
		}
		if name := slices.Index(current, "*"); name >= 0 {
			current[name], former[name] = path[name], path[name]
		}
		if slices.Equal(path[:len(current)], current) && lookUp(tree, current) == nil && standsIn(tree, former) {
			path = slices.Concat(former, path[len(current):])
		}
	}
	return path
}

// standsIn reports whether the file has a former key in place of today's. Two of them have a second meaning.
func standsIn(tree map[string]any, former []string) bool {
	switch value := lookUp(tree, former); former[len(former)-1] {
	case "measure":
		return value != nil && value != "gate" && value != "on-demand"
	case "previewable":
		return value != nil && value != true && value != false
	default:
		return value != nil
	}
}
