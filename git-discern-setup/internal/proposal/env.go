package proposal

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/servers"
	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/stack"
)

// Env is what a task's app is to find in its environment.
type Env struct {
	// Keys are the names, without values, that tasks could inherit.
	Keys []string
	// files are the env files that hold those keys, if some are not among the default ones.
	files []string
	// own are the variables that are different in each task.
	own map[string]string
	// hasNoFile is true if the project neither has nor ignores an env file, so that each start would warn of that.
	hasNoFile bool
}

// readEnv looks at the env files of each folder. Of a value, only the path of a local URL gets into the result.
func readEnv(root string, tracked stack.Files, dirs []string, found []servers.Server) (Env, error) {
	env := Env{own: map[string]string{}}
	wired := slices.DeleteFunc(slices.Clone(found), func(s servers.Server) bool { return s.Doubt != "" })
	if len(wired) > 0 {
		env.own["PORT"] = wired[0].Port
	}
	usual := config.Default().Worktree.EnvFiles
	private := slices.DeleteFunc(inEach(dirs, usual), func(file string) bool {
		info, err := os.Stat(filepath.Join(root, file))
		return err != nil || info.IsDir() || tracked.Has(file)
	})
	keys, err := project.InheritableKeys(root, private)
	if err != nil {
		return env, err
	}
	var definitions []envfile.Definition
	for _, file := range inEach(dirs, append([]string{".env.example", ".env.sample", ".env.development"}, usual...)) {
		for _, entry := range envfile.Parse(tracked.Text(file)) {
			definitions = append(definitions, envfile.Definition{Entry: entry, File: file})
		}
	}
	for _, file := range private {
		// InheritableKeys has read the file.
		defined, _ := envfile.Read(root, []string{file})
		for key, definition := range defined {
			definitions = append(definitions, definition)
			if token := portToken(key); token != "" && !slices.Contains(keys, key) && isPort(definition.Value) {
				env.own[key] = token
			}
		}
	}
	maps.Copy(env.own, ownURLs(definitions, wired))
	env.Keys = slices.DeleteFunc(keys, func(key string) bool { return env.own[key] != "" })
	if elsewhere := slices.DeleteFunc(private, func(f string) bool { return path.Dir(f) == "." }); len(elsewhere) > 0 {
		env.files = slices.Concat(usual, elsewhere)
	}
	env.hasNoFile = len(env.own) > 0 && len(env.files) == 0 && !usesEnvFile(git.Client{Dir: root})
	return env, nil
}

// usesEnvFile reports whether one of the default env files is there or is ignored. In doubt it says yes.
func usesEnvFile(client git.Client) bool {
	return slices.ContainsFunc(config.Default().Worktree.EnvFiles, func(file string) bool {
		_, absent := os.Lstat(filepath.Join(client.Dir, file))
		ignored, err := client.Ignores(file)
		return absent == nil || ignored || err != nil
	})
}

func inEach(dirs, names []string) (paths []string) {
	for _, dir := range dirs {
		for _, name := range names {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}

// usualPort is where a server listens in the main checkout.
func usualPort(server servers.Server, definitions []envfile.Definition) string {
	for _, definition := range slices.Backward(definitions) {
		if server.ReadsPort && definition.Key == "PORT" && path.Dir(definition.File) == server.Dir {
			return definition.Value
		}
	}
	return server.UsualPort
}

func isPort(value string) bool { return regexp.MustCompile(`^\d{2,5}$`).MatchString(value) }

// portToken is the task's own port for PORT, a further one for NAME_PORT, and otherwise empty.
func portToken(key string) string {
	match := regexp.MustCompile(`^(?:([A-Z]\w*)_)?PORT$`).FindStringSubmatch(key)
	switch {
	case match == nil || identity.IsVariable(key):
		return ""
	case match[1] == "":
		return "@port@"
	}
	return "@port:" + strings.ToLower(match[1]) + "@"
}

// ownURLs points each variable that names the usual port of one server at the task's own. Otherwise a task's
// front end would talk to the main checkout's back end. A key whose files disagree is left alone.
func ownURLs(definitions []envfile.Definition, wired []servers.Server) map[string]string {
	// Short words in lower case are no place for a secret.
	local := regexp.MustCompile(`^((?:http|ws)://(?:localhost|127\.0\.0\.1):)(\d+)((?:/[a-z]{1,12}\d?){0,3}/?)$`)
	name := regexp.MustCompile(`^[A-Za-z_]\w*$`)
	urls, disputed := map[string]string{}, map[string]bool{}
	for _, entry := range definitions {
		if entry.Value == "" || !name.MatchString(entry.Key) || identity.IsVariable(entry.Key) {
			continue
		}
		var url string
		if match := local.FindStringSubmatch(entry.Value); match != nil {
			there := slices.DeleteFunc(slices.Clone(wired), func(s servers.Server) bool {
				return usualPort(s, definitions) != match[2]
			})
			if len(there) == 1 {
				url = match[1] + there[0].Port + match[3]
			}
		}
		if earlier := urls[entry.Key]; url == "" || earlier != "" && earlier != url {
			disputed[entry.Key] = true
		}
		urls[entry.Key] = url
	}
	maps.DeleteFunc(urls, func(key, _ string) bool { return disputed[key] })
	return urls
}
