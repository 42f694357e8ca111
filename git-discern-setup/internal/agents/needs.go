package agents

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/scripts"
	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/project"
)

// needs is what a project asks of any agent.
type needs struct {
	// toolSeconds is how long one MCP call may take.
	toolSeconds int
	// variables are those that the project's commands may read from the user's environment.
	variables []string
	folder    Folder
}

// Folder is where the tasks are. It is the zero value if agents are not granted it.
type Folder struct {
	// Absolute is for this machine's settings. It is empty outside the main checkout, which alone has such settings.
	Absolute string `json:"absolute,omitempty"`
	// Portable is for committed settings: from the main checkout, or as discern.toml spells it.
	Portable string `json:"portable,omitempty"`
}

// fromSubfolder gives the portable path as seen from a folder at the root of the main checkout.
func (f Folder) fromSubfolder() string {
	if path.IsAbs(f.Portable) || strings.HasPrefix(f.Portable, "~/") {
		return f.Portable
	}
	return path.Join("..", f.Portable)
}

func needsOf(p *project.Project) (needs, error) {
	n := needs{toolSeconds: toolSeconds(p.Config), variables: variablesOf(p.Config)}
	folder, err := p.TasksFolder(p.Config)
	if err != nil {
		return n, err
	}
	main, err := p.Main()
	// In a bare layout the folder may hold the git directory, where a write could plant a hook.
	if main == nil || main.GitDir != p.CommonDir || project.Within(folder, p.CommonDir) {
		return n, err
	}
	n.folder.Portable = p.Config.Worktree.Root
	if n.folder.Portable == "" {
		n.folder.Portable = "../" + filepath.Base(main.Path) + ".worktrees"
	}
	if p.Here.Main {
		n.folder.Absolute = folder
	}
	return n, nil
}

const (
	hour = 3600
	day  = 24 * hour
)

// toolSeconds fits a gate whose commands all run one after another, each to its limit.
// It is whole hours, so that few changes to the jobs change the agents' files.
func toolSeconds(c *config.Config) int {
	var limits []int
	for _, job := range c.Jobs {
		limits = append(limits, job.Timeout)
	}
	for _, scope := range c.Scopes {
		if scope.Gate != "" {
			limits = append(limits, scope.Timeout)
		}
	}
	for _, standard := range c.Standards {
		limits = append(limits, standard.Timeout)
	}
	total := 0
	for _, limit := range limits {
		if limit == 0 {
			return day
		}
		total += min(limit, day)
	}
	return min(day, max(1, (total+hour-1)/hour)*hour)
}

// commonVariables are read by git and by tools that a command runs without naming them.
var commonVariables = []string{
	"SSH_AUTH_SOCK", "GNUPGHOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "DOCKER_HOST",
	"PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "GOPATH", "CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME",
}

var alwaysPassed = []string{"HOME", "PATH", "PWD", "USER"}

var variableReference = regexp.MustCompile(`\$\{?([A-Z][A-Z0-9_]*)\b`)

// variablesOf adds those that the commands or the checks name,
// except the ones that every agent passes or that we set ourselves.
func variablesOf(c *config.Config) []string {
	var named []string
	for _, script := range scripts.Of(c) {
		for _, match := range variableReference.FindAllStringSubmatch(script.Text, -1) {
			named = append(named, match[1])
		}
	}
	for _, dependencies := range c.Dependencies {
		named = append(named, dependencies.Environment...)
	}
	named = slices.DeleteFunc(named, func(name string) bool {
		isOurs := func(variable identity.Variable) bool { return variable.Name == name }
		return slices.Contains(commonVariables, name) || slices.Contains(alwaysPassed, name) ||
			strings.HasPrefix(name, "DISCERN_") || slices.ContainsFunc(c.Worktree.Env, isOurs)
	})
	slices.Sort(named)
	return slices.Concat(commonVariables, slices.Compact(named))
}
