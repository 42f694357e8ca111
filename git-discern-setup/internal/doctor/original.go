package doctor

import (
	"os/exec"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// original is the program whose discern.toml we read. Files that were written for it often call it.
const original = "discern"

// sharedVerbs are the original's verbs that git discern has under the same name.
var sharedVerbs = strings.Fields(`accept await checkpoints doctor done identity impact mcp patterns prepare progress
	refresh setup standards start status test update worktree`)

// callsOfOriginal says, for each such call in a command, what to write in its place. Where the original
// is installed the command works, so that is only a warning.
func callsOfOriginal(c command) (problems checks) {
	status, consequence := c.status, "is not on PATH"
	if _, err := exec.LookPath(original); err == nil {
		status, consequence = Warn, "works only where it is installed"
	}
	for _, verb := range verbsCalled(c.script) {
		call := strings.TrimSpace(original + " " + verb)
		problems.add(status, c.key+` calls "`+call+`"; that program `+consequence,
			"In discern.toml, under "+c.key+", "+replacement(verb), "")
	}
	return problems
}

func replacement(verb string) string {
	switch {
	case slices.Contains(sharedVerbs, verb):
		return `write "git discern ` + verb + `" for "discern ` + verb + `".`
	case verb == "":
		return `write "git discern" for "discern".`
	case verb == "queue":
		return `remove "discern queue --" and keep the command after it. A job of the test stage takes a slot itself.`
	case verb == "scripts":
		return `call the script by its path, in place of "discern scripts NAME".`
	}
	return `remove "discern ` + verb + `". There is no such verb here.`
}

// verbsCalled lists what follows the original's name wherever a script runs it, as in $(discern identity --port).
// A call with an option or a variable in that place gives "".
func verbsCalled(script string) (verbs []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			return true
		}
		switch name, operands := call.Args[0].Lit(), call.Args[1:]; {
		case name == original && (len(operands) == 0 || strings.HasPrefix(operands[0].Lit(), "-")):
			verbs = append(verbs, "")
		case name == original:
			verbs = append(verbs, operands[0].Lit())
		case name == "eval" && len(operands) == 1:
			// This is how the config keeps the commands of a list apart.
			if quoted, isQuoted := operands[0].Parts[0].(*syntax.SglQuoted); isQuoted {
				verbs = append(verbs, verbsCalled(quoted.Value)...)
			}
		}
		return true
	})
	slices.Sort(verbs)
	return slices.Compact(verbs)
}
