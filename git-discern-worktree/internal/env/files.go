// Package env writes to a worktree's env files the values that it inherits, and its own.
// It writes only files that git ignores, and never prints a value.
package env

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/ignore"
	"git-discern/lib/envfile"
	"git-discern/lib/identity"
	"git-discern/lib/text"
)

// Files are the env files of one worktree.
type Files struct {
	Root string
	// Listed is [worktree].env_files.
	Listed []string
	Warn   func(string)
	// Mend gives the command that ignores a file, and then runs setup again.
	Mend func(files ...string) string
}

// writer is Files with what git says of them now. A setup step may change that.
type writer struct {
	Files
	states map[string]ignore.State
}

func (f Files) open() (writer, error) {
	states, err := ignore.Check(f.Root, f.Listed)
	return writer{f, states}, err
}

// folders groups the listed files, since each folder is a package with keys of its own.
// Those with a link come last, when the file that it leads to has its values.
func (f Files) folders() [][]string {
	var groups [][]string
	for _, file := range f.Listed {
		i := slices.IndexFunc(groups, func(group []string) bool { return path.Dir(group[0]) == path.Dir(file) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], file)
	}
	var plain, linked [][]string
	for _, group := range groups {
		if slices.ContainsFunc(group, f.isLink) {
			linked = append(linked, group)
		} else {
			plain = append(plain, group)
		}
	}
	return append(plain, linked...)
}

func (f Files) isLink(file string) bool {
	info, err := os.Lstat(filepath.Join(f.Root, file))
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func (f Files) isRegular(file string) bool {
	info, err := os.Lstat(filepath.Join(f.Root, file))
	return err == nil && info.Mode().IsRegular()
}

func (f Files) exists(file string) bool {
	_, err := os.Lstat(filepath.Join(f.Root, file))
	return err == nil
}

// Export writes the variables to every folder. If create is false, it makes no new file. If it is
// true, it makes one where git would commit those that exist, and with wanted also where none does.
func (f Files) Export(variables []identity.Variable, create, wanted bool) error {
	everywhere := create && wanted
	if !everywhere && !slices.ContainsFunc(f.Listed, f.exists) {
		return nil
	}
	w, err := f.open()
	if err != nil {
		return err
	}
	for _, folder := range f.folders() {
		// A package that this branch lacks gets no folder for the sake of a port.
		hasPackage := f.exists(path.Dir(folder[0])) || folder[0] == f.Listed[0]
		if slices.ContainsFunc(folder, f.exists) || everywhere && hasPackage {
			if err := w.export(folder, variables, create); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w writer) export(folder []string, variables []identity.Variable, create bool) error {
	own, err := envfile.Read(w.Root, folder)
	if err != nil {
		return err
	}
	var unwritten []string
	for _, variable := range variables {
		defined, isDefined := own[variable.Name]
		if isDefined && defined.Value == variable.Value {
			continue
		}
		file := w.target(folder, defined.File, cmp.Or(defined.File, firstUse(folder, own, variable.Name)))
		switch {
		case !create && (file == "" || !w.exists(file)):
		case file == "":
			unwritten = append(unwritten, variable.Name)
		default:
			if err := w.set(file, variable.Name, quote(variable.Value)); err != nil {
				return err
			}
		}
	}
	w.warnOfUnwritten(folder, own, unwritten)
	return nil
}

// quote writes a value so that dotenv loaders read it back as it is.
func quote(value string) string {
	switch {
	case value == "" || text.Quote(value) == value:
		return value
	case !strings.ContainsAny(value, "'\r\n"):
		return "'" + value + "'"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(value) + `"`
}

// firstUse is the first of a folder's files with a value that refers to key, or "".
func firstUse(folder []string, own map[string]envfile.Definition, key string) string {
	for _, file := range folder {
		for _, definition := range own {
			if definition.File == file && slices.Contains(definition.References(), key) {
				return file
			}
		}
	}
	return ""
}

// notOverridden leaves out the files before the one that defines a key, where a value would be overridden.
func notOverridden(folder []string, defining string) []string {
	return folder[max(0, slices.Index(folder, defining)):]
}

// target chooses the file for a key, or "" if git ignores none that would do.
func (w writer) target(folder []string, defining, preferred string) string {
	safe := slices.DeleteFunc(slices.Clone(notOverridden(folder, defining)), func(file string) bool {
		return w.states[file] != ignore.Ignored
	})
	// The file that defines the key is the first of them, if it is among them at all.
	regular := slices.IndexFunc(safe, w.isRegular)
	switch {
	case len(safe) == 0:
		return ""
	case slices.Contains(safe, preferred) && (w.isRegular(preferred) || !w.exists(preferred)):
		return preferred
	case regular >= 0:
		return safe[regular]
	}
	return safe[0]
}

func (w writer) set(file, key, raw string) error {
	_, err := envfile.Set(w.Root, []string{file}, key, raw, true)
	return err
}

// warnOfUnwritten says how to give keys a safe file. It proposes one of the first files if it can.
func (w writer) warnOfUnwritten(folder []string, own map[string]envfile.Definition, keys []string, first ...string) {
	if len(keys) == 0 {
		return
	}
	usable := folder
	for _, key := range keys {
		usable = notOverridden(usable, own[key].File)
	}
	names := text.List(keys, 5)
	if w.states[folder[0]] == ignore.Blocked {
		w.Warn("cannot write " + names + " as long as " + path.Dir(folder[0]) +
			" is a link, a file or an empty submodule")
		return
	}
	problem := "did not write " + names + ", since git would commit " + strings.Join(usable, " and ") +
		" in this worktree. "
	for _, file := range slices.Concat(first, usable) {
		if slices.Contains(usable, file) && w.states[file] == ignore.Unignored {
			w.Warn(problem + "Ignore " + file + ", and finish the setup. Run: " + w.Mend(file))
			return
		}
	}
	spare := path.Join(path.Dir(folder[0]), ".env.local")
	for slices.Contains(folder, spare) {
		spare += ".local"
	}
	w.Warn(problem + "Add \"" + spare + "\" to the end of [worktree].env_files, then ignore it and finish the setup. " +
		"Run: " + w.Mend(spare))
}
