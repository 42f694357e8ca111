package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/text"
)

// Environment is what a command in one checkout inherits.
type Environment struct {
	Variables []string
	// Dropped is a sentence on what was left out, for when a command fails. It is usually empty.
	Dropped string
	// EnvArguments make env(1) leave out the same, for a command that is to be pasted.
	EnvArguments []string
	// Warning is set if the checkout's own virtualenv runs another checkout's code,
	// which no change of variables can prevent.
	Warning string
}

// pathVariables say where a tool finds code or its project, as do all whose names end in PATH.
var pathVariables = []string{
	"VIRTUAL_ENV", "PYENV_VIRTUAL_ENV", "PYTHONHOME", "PYTHONUSERBASE", "PIPENV_PIPFILE", "PDM_PROJECT",
	"UV_PROJECT", "UV_PROJECT_ENVIRONMENT", "UV_PYTHON", "UV_WORKING_DIR", "UV_WORKING_DIRECTORY",
	"CONDA_PREFIX", "PIXI_PROJECT_MANIFEST", "PIXI_PROJECT_ROOT",
	"BUNDLE_BIN", "BUNDLE_GEMFILE", "GEM_HOME", "RUBYLIB", "PERL5LIB", "PERLLIB", "PERL_LOCAL_LIB_ROOT",
	"INIT_CWD", "PROJECT_CWD", "npm_config_local_prefix", "npm_package_json",
	"GOBIN", "GOWORK", "CARGO_MANIFEST_DIR", "CARGO_TARGET_DIR", "COMPOSE_FILE",
	"ERL_LIBS", "R_LIBS", "R_LIBS_USER", "JULIA_PROJECT", "OPAM_SWITCH_PREFIX", "XDG_DATA_DIRS",
}

// optionVariables hold an interpreter's options, which may load a file, as Yarn's --require of .pnp.cjs does.
var optionVariables = []string{"NODE_OPTIONS", "RUBYOPT", "PERL5OPT"}

// companions would tell a tool that the environment which their key named is still active.
var companions = map[string][]string{
	"VIRTUAL_ENV":       {"VIRTUAL_ENV_PROMPT", "POETRY_ACTIVE", "PIPENV_ACTIVE", "HATCH_ENV_ACTIVE"},
	"CONDA_PREFIX":      {"CONDA_DEFAULT_ENV", "CONDA_PROMPT_MODIFIER", "CONDA_SHLVL"},
	"PIXI_PROJECT_ROOT": {"PIXI_IN_SHELL", "PIXI_ENVIRONMENT_NAME"},
}

// Isolate fits env to a command that runs in the checkout at root. It takes out every search
// path that leads to another checkout of this repository, or to a virtualenv of one, since the
// command would run that checkout's code. It starts no git.
func (p *Project) Isolate(env []string, root string) Environment {
	b := boundary{project: p, root: root, own: p.owner(root)}
	var isolated Environment
	var dropped, unset []string
	virtualenvs := b.foreignVirtualenvs(env)
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if slices.Contains(optionVariables, name) && b.loadsForeign(value) {
			dropped = append(dropped, name)
			continue
		}
		if !strings.HasSuffix(name, "PATH") && !slices.Contains(pathVariables, name) {
			isolated.Variables = append(isolated.Variables, variable)
			continue
		}
		var kept []string
		for _, entry := range splitPaths(value) {
			if b.isForeign(entry) || withinAny(virtualenvs, entry) {
				dropped = append(dropped, entry+" in "+name)
			} else {
				kept = append(kept, entry)
			}
		}
		if len(kept) == 0 {
			unset = append(unset, companions[name]...)
			continue
		}
		isolated.Variables = append(isolated.Variables, name+"="+strings.Join(kept, ":"))
	}
	isolated.Variables = slices.DeleteFunc(isolated.Variables, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(unset, name)
	})
	if len(dropped) > 0 {
		isolated.EnvArguments = envArguments(env, isolated.Variables)
		slices.Sort(dropped)
		isolated.Dropped = "Commands here run without what belongs to another checkout: " +
			text.List(slices.Compact(dropped), 4) +
			". If a tool or a package is missing, have [repository].ensure install it in each worktree."
	}
	isolated.Warning = b.borrowedVirtualenv()
	return isolated
}

func envArguments(before, after []string) []string {
	kept := map[string]string{}
	for _, variable := range after {
		name, _, _ := strings.Cut(variable, "=")
		kept[name] = variable
	}
	var unset, shortened []string
	for _, variable := range before {
		name, _, _ := strings.Cut(variable, "=")
		if kept[name] == "" {
			unset = append(unset, "-u", name)
		} else if kept[name] != variable {
			shortened = append(shortened, kept[name])
		}
	}
	return append(unset, shortened...)
}

// splitPaths takes a value that names one existing path whole, whatever colons it has.
func splitPaths(value string) []string {
	if strings.Contains(value, ":") && exists(value) {
		return []string{value}
	}
	return strings.Split(value, ":")
}

func withinAny(folders []string, path string) bool {
	return filepath.IsAbs(path) && slices.ContainsFunc(folders, func(folder string) bool {
		return Within(folder, Resolve(path))
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsForeign reports whether a path lies in another of this repository's checkouts than the one at root.
func (p *Project) IsForeign(root, path string) bool {
	return boundary{project: p, root: root, own: p.owner(root)}.isForeign(path)
}

// boundary tells the checkout at root, whose git directory is own, from the repository's other checkouts.
type boundary struct {
	project   *Project
	root, own string
}

// isForeign reports whether a path lies in another checkout, as it is spelled or once its links are followed.
func (b boundary) isForeign(path string) bool {
	if strings.HasPrefix(path, "../") {
		path = filepath.Join(b.root, path)
	}
	if !filepath.IsAbs(path) {
		return false
	}
	return slices.ContainsFunc(slices.Compact([]string{filepath.Clean(path), Resolve(path)}), func(path string) bool {
		owner := b.project.owner(path)
		return owner != "" && owner != b.own
	})
}

func (b boundary) loadsForeign(options string) bool {
	return slices.ContainsFunc(strings.Fields(options), func(option string) bool {
		_, path, found := strings.Cut(option, "/")
		return found && b.isForeign("/"+strings.Trim(path, `"'`))
	})
}

// owner is the git directory of the innermost checkout of this repository that holds path, or "".
func (p *Project) owner(path string) string {
	// A home folder that is a checkout, as for dotfiles, also holds all of its user's tools.
	home := filepath.Clean(os.Getenv("HOME"))
	for folder := path; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		dotGit := filepath.Join(folder, ".git")
		if !exists(dotGit) {
			continue
		}
		gitDir := followLink(dotGit, "gitdir: ")
		if gitDir == "" {
			gitDir = Resolve(dotGit)
		}
		// The folder around a bare repository may have a .git too, but it has no index.
		isMain := gitDir == p.CommonDir && exists(filepath.Join(gitDir, "index"))
		if isMain || filepath.Dir(gitDir) == filepath.Join(p.CommonDir, "worktrees") {
			return gitDir
		}
	}
	return ""
}
