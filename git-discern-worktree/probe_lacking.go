package main

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/include"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/stack"
	"git-discern/lib/text"
)

// lacking is a path that the main checkout has and a probe did not, with the line that would bring it.
type lacking struct {
	Path string `json:"path"`
	File string `json:"file"`
	// Table is where the line goes in discern.toml.
	Table string `json:"table,omitempty"`
	Line  string `json:"line"`
}

// No check needs what editors and past runs leave.
var litter = []string{".idea", ".vscode", ".claude", "*.log", "*.swp", "*~", "Thumbs.db"}

// findLacking compares the main checkout with the probe at root, which is empty
// if that is gone. It is only advice, so what cannot be read is left out.
func (p *probe) findLacking(root string) (lacked []lacking) {
	main, _ := p.project.Main()
	if main == nil {
		return nil
	}
	w, client := p.config.Worktree, clientOf(*main)
	ignored, _ := client.Ignored()
	files, _ := stack.Tracked(main.Path)
	var copied []string
	if patterns, _ := readIfThere(filepath.Join(main.Path, includeFile)); patterns != "" {
		selection, _ := include.Select(client, patterns)
		copied = selection.Paths
	}
	isCopied := func(name string) bool {
		return slices.ContainsFunc(copied, func(file string) bool { return project.Within(name, filepath.Clean(file)) })
	}
	isAbsent := func(name string) bool {
		return exists(filepath.Join(main.Path, name)) && !isCopied(name) && (root == "" || !exists(filepath.Join(root, name)))
	}

	// An env file may be there, and still lack keys.
	envFiles := slices.DeleteFunc(slices.Clone(w.EnvFiles), func(file string) bool { return files.Has(file) || isCopied(file) })
	keys, _ := project.InheritableKeys(main.Path, envFiles)
	inherited := func(key string) bool { return slices.Contains(w.InheritEnv, key) }
	line := "inherit_env = " + config.List(slices.Concat(w.InheritEnv, slices.DeleteFunc(keys, inherited)))
	var explained []string
	for _, file := range envFiles {
		own, _ := project.InheritableKeys(main.Path, []string{file})
		if len(own) > 0 {
			explained = append(explained, file)
		}
		if len(slices.DeleteFunc(own, inherited)) > 0 {
			lacked = append(lacked, lacking{file, config.FileName, "worktree", line})
		}
	}

	ensure := p.config.Repository.Ensure
	for _, found := range stack.Detect(files) {
		if len(found.Install) == 0 {
			continue
		}
		explained = append(explained, found.Folder)
		if isAbsent(found.Folder) && !slices.Contains(slices.Concat(ensure, w.Steps, w.Ensure), found.Install[len(found.Install)-1]) {
			lacked = append(lacked, lacking{found.Folder, config.FileName, "repository", "ensure = " + config.List(slices.Concat(ensure, found.Install))})
		}
	}

	checkouts, _ := p.project.Checkouts()
	worktrees, _ := p.worktreeRoot(p.config)
	for _, name := range ignored {
		full := filepath.Join(main.Path, name)
		switch {
		case !isAbsent(name), slices.ContainsFunc(explained, func(known string) bool { return project.Within(known, name) }):
		case slices.ContainsFunc(litter, func(pattern string) bool { matches, _ := path.Match(pattern, path.Base(name)); return matches }):
		case inventory.IsCache(main.Path, name, w.Caches) && path.Base(name) != "node_modules":
		case full == filepath.Join(worktrees, ".gitignore"), slices.ContainsFunc(checkouts, func(c project.Checkout) bool { return project.Within(full, c.Path) }):
		default:
			lacked = append(lacked, lacking{Path: name, File: includeFile, Line: git.Pattern(name)})
		}
	}
	return lacked
}

// lackAdvice offers to copy a file only if the failure names it: many are build output, or someone's data.
func lackAdvice(lacked []lacking, output, home string) (hints []result.Hint) {
	const most = 3
	var others []lacking
	var otherPaths []string
	for _, item := range lacked {
		hint := result.Hint{ID: "probe-lacked", Text: "The main checkout has " + item.Path + ", and the probe lacked it. "}
		switch {
		case item.Table == "worktree":
			hint.Text = "The probe lacked keys of the main checkout's " + item.Path + ". To bring them, set this under [worktree] in discern.toml: " + item.Line
		case item.Table != "":
			hint.Text += "To install it, set this under [" + item.Table + "] in discern.toml: " + item.Line
		case strings.Contains(output, path.Base(item.Path)) && len(hints) < most:
			hint.Text += "To copy it into every worktree, name it in " + includeFile + "."
			hint.Command = text.Command("printf", `\n%s\n`, item.Line) + " >>" + text.Quote(filepath.Join(home, includeFile))
		default:
			others, otherPaths = append(others, item), append(otherPaths, item.Path)
			continue
		}
		hints = append(hints, hint)
	}
	if len(others) > 0 {
		hints = append(hints, result.Hint{ID: "probe-lacked", Text: "These ignored paths of the main checkout were not in the probe: " + text.List(otherPaths, 10) +
			". If one is needed, have a command under [worktree.setup] make it, or copy it with a line in " + includeFile + ", such as " + others[0].Line})
	}
	return hints
}
