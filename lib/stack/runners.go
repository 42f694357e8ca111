package stack

import (
	"regexp"
	"slices"
	"strings"
)

// recipe is a target of a Makefile, or a recipe of a justfile.
type recipe struct {
	// needs are the recipes that run before it.
	needs []string
	body  string
}

type recipes map[string]recipe

// watches reports a recipe that never ends, or that needs one.
func (r recipes) watches(name string, seen map[string]bool) bool {
	if seen[name] {
		return false
	}
	seen[name] = true
	return isWatcher(r[name].body) || slices.ContainsFunc(r[name].needs, func(need string) bool {
		return r.watches(need, seen)
	})
}

func (r recipes) jobs(program string) map[string]string {
	return byName(func(name string) string {
		if _, exists := r[name]; exists && !r.watches(name, map[string]bool{}) {
			return program + " " + name
		}
		return ""
	}, map[string][]string{
		"format": {"format", "fmt"}, "build": {"build", "all"}, "lint": {"lint"},
		"typecheck": {"typecheck", "type-check"}, "test": {"test", "tests", "check"}, "smoke": {"smoke"},
	})
}

// bodyAt is the indented lines that follow the line in which offset lies.
func bodyAt(content string, offset int) string {
	return regexp.MustCompile(`\A.*((?:\n(?:[ \t].*)?)*)`).FindStringSubmatch(content[offset:])[1]
}

func makeTargets(files Files) map[string]string {
	content, targets := files.Text("GNUmakefile", "makefile", "Makefile"), recipes{}
	// A rule has a colon or two, where an assignment has := or ::=.
	rule := regexp.MustCompile(`(?m)^([^\s#:=][^#:=\n]*)::?(?:$|[^:=\n][^=\n]*(?:$|[;#]))`)
	for _, at := range rule.FindAllStringSubmatchIndex(content, -1) {
		needs, _, _ := strings.Cut(content[at[3]+1:at[1]], "#")
		for name := range strings.FieldsSeq(content[at[2]:at[3]]) {
			targets[name] = recipe{strings.Fields(needs), bodyAt(content, at[0])}
		}
	}
	return targets.jobs("make")
}

// justRecipes leaves out the recipes that need an argument, or that ask before they run.
func justRecipes(files Files) map[string]string {
	content, found := files.Text("justfile", "Justfile", ".justfile", "JUSTFILE"), recipes{}
	const (
		value    = `(?:"[^"\n]*"|'[^'\n]*'|` + "`[^`\\n]*`" + `|\([^\n]*?\)|[\w-]+)`
		optional = `(?:\*\$?[\w-]+(?: *= *` + value + `)?|\+?\$?[\w-]+ *= *` + value + `)`
	)
	header := regexp.MustCompile(`(?m)^((?:\[.*\n)*)@?([\w-]+)(?: +` + optional + `)* *:($|[^=\n][^#\n]*)`)
	for _, at := range header.FindAllStringSubmatchIndex(content, -1) {
		if attributes := content[at[2]:at[3]]; !regexp.MustCompile(`[\[ ,]confirm\b`).MatchString(attributes) {
			found[content[at[4]:at[5]]] = recipe{strings.Fields(content[at[6]:at[7]]), bodyAt(content, at[4])}
		}
	}
	for _, alias := range regexp.MustCompile(`(?m)^alias +([\w-]+) *:= *([\w-]+)`).FindAllStringSubmatch(content, -1) {
		if target, exists := found[alias[2]]; exists {
			found[alias[1]] = target
		}
	}
	jobs := found.jobs("just")
	// In a justfile, "all" is no word for a build, and "check" mostly lints.
	for job, command := range jobs {
		if command == "just all" || command == "just check" {
			delete(jobs, job)
		}
	}
	return jobs
}
