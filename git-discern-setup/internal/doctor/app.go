package doctor

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/installed"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (e examination) installTables() (problems checks) {
	installs := e.Config.Worktree.Installs
	if len(installs) == 0 || e.Here.Path == "" {
		return nil
	}
	unignored, err := git.Client{Dir: e.Here.Path}.Unignored()
	if err != nil {
		return fromError(Warn, err)
	}
	var names []string
	for _, install := range installs {
		names = append(names, install.Name)
		problems = slices.Concat(problems, e.inputs(install), e.outputs(install, unignored))
	}
	return problems.orHealthy("%s", text.List(names, 12))
}

func (e examination) inputs(install config.Install) checks {
	idle, err := installed.IdleInputs(e.Here.Path, install)
	key := "worktree.install." + install.Name + ".inputs"
	switch {
	case err != nil:
		return fromError(Warn, err)
	case len(idle) == len(install.Inputs):
		return problem(Warn, key+" matches no file, so the install runs every time",
			"List the manifest and the lockfile there, by their paths from the root.", "")
	case len(idle) > 0:
		return problem(Warn, key+" has no file for "+text.List(idle, 6),
			"Correct or remove that: a change to a file that is no input does not renew the install.", "")
	}
	return nil
}

// selfIgnoring are the folders into which their tools put a .gitignore.
var selfIgnoring = []string{".venv", ".husky/_"}

func (e examination) outputs(install config.Install, unignored []string) (problems checks) {
	key := "worktree.install." + install.Name + ".outputs"
	var loose []string
	for _, output := range e.expand(install.Outputs) {
		isInside := func(file string) bool { return strings.HasPrefix(file+"/", output+"/") }
		ignoresItself := func(folder string) bool { return strings.HasSuffix("/"+output, "/"+folder) }
		switch {
		case slices.ContainsFunc(unignored, isInside):
			if tracked, _ := e.Git.Read("ls-files", "--", ":(top,literal)"+output); tracked == "" {
				loose = append(loose, output)
				continue
			}
			problems.add(Warn, key+" has "+output+", where git tracks files, so the install is not shared",
				"List only what the command makes and git ignores.", "")
		case exists(filepath.Join(e.Here.Path, output)), slices.ContainsFunc(selfIgnoring, ignoresItself):
		default:
			// A rule that ends in a slash holds only for a folder, which a name inside it implies.
			if ignored, err := e.Git.Ignores(output + "/file"); err == nil && !ignored {
				loose = append(loose, output)
			}
		}
	}
	if len(loose) > 0 {
		problems.add(Warn, key+" has "+text.List(loose, 6)+", which git does not ignore, so the install is not shared",
			"Add that to .gitignore, or ignore it in this clone alone.", e.IgnoreCommand(loose...))
	}
	return problems
}

// expand lists the paths that outputs stand for. Only their folders need exist yet.
func (e examination) expand(outputs []string) (paths []string) {
	for _, output := range outputs {
		pattern, name := output, ""
		if !strings.ContainsAny(path.Base(output), "*?[") {
			pattern, name = path.Dir(output), path.Base(output)
		}
		if !strings.ContainsAny(pattern, "*?[") {
			paths = append(paths, output)
			continue
		}
		// The config has refused a malformed pattern.
		matches, _ := fs.Glob(os.DirFS(e.Here.Path), pattern)
		for _, match := range matches {
			if info, err := os.Stat(filepath.Join(e.Here.Path, match)); name == "" || err == nil && info.IsDir() {
				paths = append(paths, path.Join(match, name))
			}
		}
	}
	return paths
}

func (e examination) devServers() (problems checks) {
	if len(e.Config.Dev) == 0 {
		return nil
	}
	if !verb.Installed("dev") {
		problems.add(Warn, "git-discern-dev is not installed, so nothing starts these servers",
			"Put it on PATH, or beside git-discern.", "")
	}
	var names []string
	holders := map[string]string{}
	for _, server := range e.Config.Dev {
		names = append(names, server.Name)
		key := "dev." + server.Name + ".port"
		if _, err := strconv.Atoi(server.Port); err == nil {
			problems.add(Warn, key+" is "+server.Port+" in every task, so only one of them can serve at a time",
				"Write @port@ there, and pass that to the server.", "")
		} else if other := holders[server.Port]; other != "" && server.Port != "" {
			problems.add(Warn, key+" is also the port of dev."+other,
				"Write @port:"+server.Name+"@ there and in its command.", "")
		}
		holders[server.Port] = server.Name
	}
	return problems.orHealthy("%s", text.List(names, 12))
}
