package env

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/ignore"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
)

// Inherit copies the values of keys from the checkout at main, each to the file that it came from if git ignores that.
// Coming names the keys that Export is to write.
func (f Files) Inherit(main string, keys, coming []string) error {
	w, err := f.open()
	if err != nil {
		return err
	}
	for _, reason := range envfile.Skipped(main, f.Listed) {
		f.Warn(reason + ", so nothing is inherited from it")
	}
	found := map[string]bool{}
	for _, folder := range f.folders() {
		from, err := readSource(main, f.Root, folder)
		if err != nil {
			return err
		}
		offered := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return isBlank(from.last[key].Value) })
		for _, key := range offered {
			found[key] = true
		}
		if err := w.inherit(from, offered); err != nil {
			return err
		}
		if err := w.warnOfValues(from, offered, slices.Concat(keys, coming)); err != nil {
			return err
		}
	}
	for _, key := range keys {
		if !found[key] {
			f.Warn(key + " has no value in the main checkout's env files")
		}
	}
	return nil
}

func isBlank(value string) bool { return strings.TrimSpace(value) == "" }

// source is one folder's env files in the main checkout.
type source struct {
	main   string
	folder []string
	// all has the definition that counts in each file, in the order of the files and of their lines.
	all []envfile.Definition
	// last has the one that counts in the folder.
	last map[string]envfile.Definition
	// examples are the values of the .example files, there and in the worktree.
	examples map[string][]string
}

func readSource(main, root string, folder []string) (source, error) {
	s := source{main: main, folder: folder, last: map[string]envfile.Definition{}, examples: map[string][]string{}}
	for _, file := range folder {
		definitions, err := envfile.Read(main, []string{file})
		if err != nil {
			return s, err
		}
		maps.Copy(s.last, definitions)
		s.all = append(s.all, inOrder(filepath.Join(main, file), definitions)...)
		for _, checkout := range []string{main, root} {
			// An example that cannot be read marks no value as a placeholder.
			examples, _ := envfile.Read(checkout, []string{file + ".example"})
			for key, example := range examples {
				s.examples[key] = append(s.examples[key], example.Value)
			}
		}
	}
	return s, nil
}

// inOrder sorts a file's definitions by their lines, so that each value still comes after those that it refers to.
func inOrder(file string, definitions map[string]envfile.Definition) []envfile.Definition {
	if len(definitions) == 0 {
		return nil
	}
	content, _ := os.ReadFile(file)
	place := map[string]int{}
	for i, entry := range envfile.Parse(string(content)) {
		place[entry.Key] = i
	}
	byPlace := func(a, b envfile.Definition) int { return place[a.Key] - place[b.Key] }
	return slices.SortedFunc(maps.Values(definitions), byPlace)
}

func (w writer) inherit(from source, keys []string) error {
	own, err := envfile.Read(w.Root, from.folder)
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !w.lacks(from, key, own[key]) })
	var unwritten, origins []string
	for _, definition := range from.all {
		key := definition.Key
		if !slices.Contains(keys, key) {
			continue
		}
		if definition != from.last[key] {
			err = w.inheritOverridden(from, definition)
		} else if file := w.target(from.folder, w.defining(from.folder, key), definition.File); file != "" {
			err = w.set(file, key, definition.Raw)
		} else {
			unwritten, origins = append(unwritten, key), append(origins, definition.File)
		}
		if err != nil {
			return err
		}
	}
	w.warnOfUnwritten(from.folder, own, unwritten, origins...)
	return nil
}

// defining is the file that defines a key by now, or "". The folder has been read once, so it can be.
func (w writer) defining(folder []string, key string) string {
	own, _ := envfile.Read(w.Root, folder)
	return own[key].File
}

// inheritOverridden brings a value that a later file overrides, for programs that load only its own file.
func (w writer) inheritOverridden(from source, definition envfile.Definition) error {
	key, file := definition.Key, definition.File
	if isBlank(definition.Value) || w.states[file] != ignore.Ignored || w.exists(file) && !w.isRegular(file) {
		return nil
	}
	own, err := envfile.Read(w.Root, []string{file})
	if err != nil || !from.isPlaceholder(key, own[key].Value) {
		return err
	}
	return w.set(file, key, definition.Raw)
}

func (s source) isPlaceholder(key, value string) bool {
	return value == "" || slices.Contains(s.examples[key], value)
}

// lacks reports whether the worktree is without the main checkout's value, and without one that somebody chose for it.
func (w writer) lacks(from source, key string, own envfile.Definition) bool {
	wanted := from.last[key]
	switch {
	case own.Value == wanted.Value:
		return false
	case from.isPlaceholder(key, own.Value):
		return true
	case w.states[own.File] == ignore.Tracked:
		// A committed value is a default, unless the main checkout's is only another commit's.
		return !isCommitted(from.main, wanted)
	}
	// The main checkout has the same line, and overrides it.
	return slices.Contains(from.all, own)
}

func isCommitted(root string, definition envfile.Definition) bool {
	content, _, _ := git.Client{Dir: root}.File("HEAD", definition.File)
	return slices.Contains(envfile.Parse(content), definition.Entry)
}

// warnOfValues finds the inherited values that cannot mean in the worktree what they mean in the main checkout.
func (w writer) warnOfValues(from source, keys, coming []string) error {
	own, err := envfile.Read(w.Root, from.folder)
	if err != nil {
		return err
	}
	// A package may load the root's file too.
	everywhere, _ := envfile.Read(from.main, w.Listed)
	here, _ := envfile.Read(w.Root, w.Listed)
	for _, key := range keys {
		if own[key].Raw != from.last[key].Raw {
			continue
		}
		if w.states[own[key].File] == ignore.Tracked {
			w.warnOfTrackedCopy(own[key], from.last[key])
			continue
		}
		if Mentions(own[key].Value, from.main) {
			w.Warn(key + " holds a path in the main checkout, which this task would share; a relative path avoids that")
		}
		for _, name := range own[key].References() {
			source, arrived := everywhere[name], here[name]
			if _, inFolder := from.last[name]; inFolder {
				source, arrived = from.last[name], own[name]
			}
			// A name that the main checkout does not define is the shell's, or a part of a password.
			if source.Value == "" || arrived.Value != "" || slices.Contains(coming, name) {
				continue
			}
			w.Warn(key + " refers to ${" + name + "}, which does not come along; " + howToBring(name))
		}
	}
	return nil
}

// warnOfTrackedCopy is for an inherited value in a file that git tracks, where the first release could write one.
func (w writer) warnOfTrackedCopy(own, original envfile.Definition) {
	if own.File != original.File && !isCommitted(w.Root, own) {
		w.Warn(own.Key + " has the main checkout's value in " + own.File + ", which git tracks and would commit; " +
			"take that line out, and run setup again")
	}
}

func howToBring(name string) string {
	switch {
	case name == identity.PortVariable:
		return "set [worktree].export_port"
	case identity.IsVariable(name):
		return "have a setup step write it to the env file"
	}
	return "add it to [worktree].inherit_env"
}
