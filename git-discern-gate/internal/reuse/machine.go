package reuse

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/shell"
)

// machine reads the parts of a key that are in no commit.
type machine struct {
	// root is the checkout's, or empty if there is none. What only a checkout could tell is then an error.
	root string
	// home is the main checkout's root, from which a new worktree may get its env files.
	home string
	// environ is what a job gets.
	environ []string
	setup   *config.Config
	tree    *Tree
	// printed holds the digest of each version command's output.
	printed map[string]string
}

func needsCheckout(what string) error { return errors.New(what + " is known only in a checkout") }

// absent is the content of a file that does not exist.
const absent = "absent"

func (m *machine) locate(path string) (string, error) {
	switch {
	case filepath.IsAbs(path):
		return path, nil
	case m.root == "":
		return "", needsCheckout(path)
	}
	// Join would take `link/..` out, which the kernel does not.
	return m.root + "/" + path, nil
}

// content digests a file that git does not track.
func (m *machine) content(path string) (string, error) {
	located, err := m.locate(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(located)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ELOOP):
		return absent, nil
	case err != nil:
		return "", &misdeclared{err.Error()}
	case !info.Mode().IsRegular():
		return "", notAFile(path)
	}
	opened, err := os.Open(located)
	if err != nil {
		return "", &misdeclared{err.Error()}
	}
	defer opened.Close()
	hash := sha256.New()
	fmt.Fprintln(hash, info.Mode()&0o100 != 0)
	_, err = io.Copy(hash, opened)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func notAFile(path string) error {
	return &misdeclared{fmt.Sprintf("%q leads to something that is neither a file nor tracked by git", path)}
}

func (m *machine) requireNoFolder(link string) error {
	located, err := m.locate(link)
	if err != nil {
		return err
	}
	if info, err := os.Stat(located); err == nil && info.IsDir() {
		return notAFile(link)
	}
	return nil
}

// lackingSubmodules lists the submodules at or below a path that are not checked out. Tests may pass
// for want of them. Without a checkout it lists none, so that only a pass that had them all is taken.
func (m *machine) lackingSubmodules(path string) (lacking []string, _ error) {
	if m.root == "" {
		return nil, nil
	}
	folder := filepath.Join(m.root, path)
	if !exists(filepath.Join(folder, ".git")) {
		return []string{path}, nil
	}
	if !exists(filepath.Join(folder, ".gitmodules")) {
		return nil, nil
	}
	index, err := git.Client{Dir: folder}.Index()
	if err != nil {
		return nil, err
	}
	for entry := range index.Entries() {
		if entry.Mode != git.Gitlink {
			continue
		}
		inner, err := m.lackingSubmodules(path + "/" + entry.Path)
		if err != nil {
			return nil, err
		}
		lacking = append(lacking, inner...)
	}
	return lacking, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// variable digests a name's value in the job's environment, and in the env files, which many
// programs load for themselves. Unset differs from empty.
func (m *machine) variable(name string) (string, error) {
	var inEnviron *string
	var inFiles []string
	for _, entry := range m.environ {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			inEnviron = &value
		}
	}
	switch {
	case name == "CI":
	case m.root == "" && m.comesFromSetup(name):
		return "", needsCheckout("$" + name)
	case m.root != "":
		var err error
		if inFiles, err = m.definitions(m.root, name); err != nil {
			return "", err
		}
	}
	return digest(quoted(inEnviron), inFiles), nil
}

// definitions has the name's value in each env file that gives one, since programs differ in which they load.
func (m *machine) definitions(root, name string) (found []string, _ error) {
	for _, file := range m.setup.Worktree.EnvFiles {
		defined, err := envfile.Read(root, []string{file})
		if err != nil {
			return nil, err
		}
		if definition, isDefined := defined[name]; isDefined {
			found = append(found, file, quoted(&definition.Value))
		}
	}
	return found, nil
}

// quoted is for a digest, whose JSON would make all bytes alike that are not UTF-8.
func quoted(value *string) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf("%q", *value)
}

// comesFromSetup reports whether a new worktree might have a value of its own for the name.
func (m *machine) comesFromSetup(name string) bool {
	isTracked := func(path string) bool { _, found := m.tree.find(path); return found }
	w := m.setup.Worktree
	if identity.IsVariable(name) || slices.Contains(w.InheritEnv, name) || slices.ContainsFunc(w.EnvFiles, isTracked) ||
		slices.ContainsFunc(w.Env, func(v identity.Variable) bool { return v.Name == name }) {
		return true
	}
	// A setup command may write an env file, and .worktreeinclude or a hook may copy the main checkout's.
	atHome, err := m.definitions(m.home, name)
	return len(w.Steps)+len(w.Ensure)+len(w.Resources)+len(m.setup.Repository.Ensure) > 0 || atHome != nil || err != nil
}

const versionTimeout = time.Minute

// versions digests what the commands print. Each runs once, however many checks have it.
func (m *machine) versions(ctx context.Context, commands []string) (string, error) {
	var outputs []string
	for _, command := range commands {
		if _, known := m.printed[command]; !known {
			output, err := m.run(ctx, command)
			if err != nil {
				return "", err
			}
			m.printed[command] = output
		}
		outputs = append(outputs, m.printed[command])
	}
	return digest(outputs), nil
}

func (m *machine) run(ctx context.Context, command string) (string, error) {
	if m.root == "" {
		return "", needsCheckout("the output of version")
	}
	output, err := os.CreateTemp("", "discern-version-")
	if err != nil {
		return "", err
	}
	defer output.Close()
	// Without a name, the file goes with this process however that ends.
	if err := os.Remove(output.Name()); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, versionTimeout, errors.New("it took over a minute"))
	defer cancel()
	if err := (shell.Command{Script: command, Dir: m.root, Env: m.environ, Output: output}).Run(ctx); err != nil {
		return "", &misdeclared{fmt.Sprintf("its version command %q failed: %v", command, err)}
	}
	info, err := output.Stat()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, io.NewSectionReader(output, 0, info.Size()))
	return hex.EncodeToString(hash.Sum(nil)), err
}
