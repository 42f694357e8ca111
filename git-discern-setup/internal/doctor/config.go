package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/coverage"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	libchecks "git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (e examination) configFile() checks {
	c, problems := e.Config, e.configsBelowRoot()
	if c.Path == "" {
		path := filepath.Join(e.Here.Path, config.FileName)
		if e.Here.Path != "" && exists(path) {
			return problem(Fail, config.FileName+" is a folder or a broken link, so the defaults apply",
				"Move it away.", text.Command("mv", path, path+".old"))
		}
		return problems.orHealthy("none, so the defaults apply")
	}
	for _, issue := range c.Unenforced {
		problems.add(Fail, issue.In(config.FileName), "Mend "+placeOf(issue)+", which stops the gate.", "")
	}
	for _, issue := range c.Unknown {
		if !slices.ContainsFunc(c.Unenforced, func(other config.Issue) bool { return other.Key == issue.Key }) {
			problems.add(Warn, issue.In(config.FileName), "Mend "+placeOf(issue)+".", "")
		}
	}
	problems = append(problems, e.questionFiles()...)
	root := filepath.Dir(c.Path)
	tracked, err := git.Client{Dir: root}.Read("ls-files", "--", config.FileName)
	if err != nil {
		return append(problems, fromError(Warn, err)...)
	}
	if tracked == "" {
		problems.add(Warn, config.FileName+" is not committed",
			"Commit it: standards, checkpoints and grants are read from the trunk.",
			text.Command("git", "-C", root, "add", config.FileName))
	}
	return problems.orHealthy("%s", c.Path)
}

// placeOf goes by the line, since an issue may be about a key that is missing.
func placeOf(issue config.Issue) string {
	if issue.Line == 0 {
		return issue.Key + " in " + config.FileName
	}
	return fmt.Sprintf("line %d of %s", issue.Line, config.FileName)
}

// questionFiles looks at HEAD, which is what the trunk will have once this checkout's work has landed.
func (e examination) questionFiles() (problems checks) {
	_, faults := libchecks.Checkpoints(e.Git, e.Here.Head, e.Config)
	for _, fault := range faults {
		problems.add(Fail, fault, "Commit the question there, or correct question_file in discern.toml.", "")
	}
	return problems
}

// configsBelowRoot finds a discern.toml between where the user stands and the checkout's root.
func (e examination) configsBelowRoot() (problems checks) {
	root := e.Here.Path
	if root == "" {
		return nil
	}
	for folder := project.Resolve("."); folder != root && project.Within(root, folder); folder = filepath.Dir(folder) {
		if path := filepath.Join(folder, config.FileName); exists(path) {
			problems.add(Warn, path+" is not read", "Move it to the root of the checkout.", "")
		}
	}
	return problems
}

// exists is true for a link that leads nowhere too.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (e examination) ignoredKeys() checks {
	if len(e.Config.Ignored) == 0 {
		return nil
	}
	return healthy("accepted, but without effect here: %s", strings.Join(e.Config.Ignored, ", "))
}

func (e examination) phase() checks {
	observed, err := state.Observe(e.Project)
	if err != nil {
		return fromError(Warn, err)
	}
	phase, next := observed.Progress.Phase, observed.Progress.Next
	switch {
	case phase == adoption.InProgress:
		return problem(Warn, "setup is under way", next.Text, next.Command).inState(phase)
	case e.Config.Meta.Unproven:
		return problem(Warn, "setup was completed without proof", next.Text, next.Command).inState(phase)
	}
	return healthy("%s", strings.ReplaceAll(phase, "_", " ")).inState(phase)
}

func (e examination) jobs() checks {
	if len(e.Config.Jobs) > 0 {
		return healthy("%s", coverage.Of(e.Config))
	}
	if e.Config.Path == "" {
		return problem(Warn, "no job is configured, so the gate has nothing to run", "Have setup find them.",
			state.SetupCommand("begin"))
	}
	return problem(Warn, "no job is configured", `Under [jobs] in discern.toml, add one such as test = "COMMAND".`, "")
}

func (e examination) agents() checks {
	if e.Here.Path == "" {
		return nil
	}
	managed := adoption.IsManaged(e.Here.Path, e.Config)
	switch plan, err := adoption.PlanRefresh(e.Here.Path, e.Config); {
	case err != nil && managed:
		return fromError(Warn, err)
	case err != nil:
		return healthy("refresh cannot add its section: %s", verb.Explain(err).Message)
	case len(plan) == 0:
		return healthy("%s is up to date", adoption.AgentsFile)
	case managed:
		return problem(Warn, "our section of "+adoption.AgentsFile+" is missing or out of date",
			"Write it anew, and commit that.", "git discern refresh")
	}
	return healthy("%s has no section on git discern; refresh adds one", adoption.AgentsFile)
}
