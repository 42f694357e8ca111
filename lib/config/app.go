package config

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-discern/lib/identity"
)

// Install is one [worktree.install.NAME]: a command whose outputs follow from its inputs alone.
type Install struct {
	Name, Run string
	// Inputs are patterns, as in a scope. Outputs are paths, in which * stands for any one name.
	Inputs, Outputs []string
}

// Server is one [dev.NAME].
type Server struct {
	Name, Run string
	// Port is a number or a port token, or empty for a process that serves nothing.
	Port string
	// Timeout is how many seconds it may take to open the port.
	Timeout int
}

const defaultServerTimeout = 60

// DefaultInstallStoreMB is the size of the store of installs, unless the file sets one.
const DefaultInstallStoreMB = 10 << 10

func (w *Worktree) readInstalls(t *table) {
	megabytes := DefaultInstallStoreMB
	t.count("install_store_mb", &megabytes)
	if t.has("install_store_mb") {
		w.InstallStoreMB = &megabytes
	}
	installs := t.table("install")
	for _, name := range installs.names() {
		w.Installs = append(w.Installs, readInstall(installs.table(name), name))
	}
}

func readInstall(t *table, name string) Install {
	install := Install{Name: name}
	t.require("run", "inputs", "outputs")
	t.command("run", &install.Run)
	if t.has("run") && install.Run == "" {
		t.reject("run", "must be a command; to do without this install, remove its table")
	}
	t.list("inputs", &install.Inputs)
	t.list("outputs", &install.Outputs)
	for i, input := range install.Inputs {
		install.Inputs[i] = path.Clean(input)
		if !isInsideProject(input) || !doublestar.ValidatePattern(input) {
			t.reject("inputs",
				"%q is not a path or pattern from the project's root, such as \"web/package.json\"", input)
		}
	}
	for i, output := range install.Outputs {
		install.Outputs[i] = path.Clean(output)
		switch _, err := path.Match(output, ""); {
		case err != nil || !isInsideProject(output):
			t.reject("outputs", "%q is not a path from the project's root, such as \"web/node_modules\"", output)
		case strings.Contains(output, "**") || strings.Contains(output, "{"):
			t.reject("outputs",
				`%q may have * but not ** or {}; list each depth, as in "packages/*/node_modules"`, output)
		case strings.Trim(output, "*?./") == "":
			t.reject("outputs", "%q would let a removal delete every ignored file; name what the command makes", output)
		}
	}
	return install
}

func isInsideProject(name string) bool {
	parts := strings.Split(strings.ToLower(path.Clean(name)), "/")
	return filepath.IsLocal(name) && parts[0] != "." && !slices.Contains(parts, ".git") &&
		!strings.Contains(name, `\`) && name == strings.TrimSpace(name)
}

func (w *Worktree) readEnv(t *table) {
	t.openEnded = true
	for _, name := range t.keys() {
		variable := identity.Variable{Name: name}
		read(t, name, &variable.Value, "a string or a whole number", asWord)
		switch unknown := identity.UnknownToken(variable.Value); {
		case name == "" || strings.Trim(name, lowerCase+upperCase+digits+"_") != "" ||
			strings.Contains(digits, name[:1]):
			t.reject(name, "use only letters, digits and underscores in a variable's name, and no digit first")
		case strings.HasPrefix(name, "DISCERN_"):
			t.reject(name, "cannot be set here, since names that begin with DISCERN_ are git discern's own")
		case strings.ContainsRune(variable.Value, 0):
			t.reject(name, "must not hold a NUL character")
		case unknown != "":
			t.reject(name, "%s is not a token; the manual lists them, as @port@ and @db@", unknown)
		}
		w.Env = append(w.Env, variable)
	}
}

func asWord(value any) (string, bool) {
	if number, ok := value.(int64); ok {
		return strconv.FormatInt(number, 10), true
	}
	return as[string](value)
}

func (c *Config) readDev(servers *table) {
	for _, name := range servers.names() {
		t := servers.table(name)
		server := Server{Name: name, Timeout: defaultServerTimeout}
		t.require("run")
		t.command("run", &server.Run)
		t.count("timeout", &server.Timeout)
		read(t, "port", &server.Port, "a number or a token", asWord)
		port, _ := strconv.Atoi(identity.Identity{}.Expand(server.Port))
		if t.has("port") && (port < 1 || port > 65535) {
			t.reject("port", `must be "@port@", "@port:NAME@", or a number from 1 to 65535`)
		}
		c.Dev = append(c.Dev, server)
	}
}
