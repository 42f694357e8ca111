package include

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/env"
	"git-discern/lib/project"
	"git-discern/lib/text"
)

// largestRead is the size up to which a file is searched for the main checkout's path.
const largestRead = 1 << 20

// copyFile copies what a path holds, following a link. The copy appears only when it is whole.
func (c *copier) copyFile(file string) error {
	source, err := os.Open(filepath.Join(c.Main, file))
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	content, mode := io.Reader(source), info.Mode().Perm()
	if c.isEnvFile(file) {
		mode &= 0o700
	}
	if info.Size() <= largestRead || c.isEnvFile(file) {
		whole, err := io.ReadAll(source)
		if err != nil {
			return err
		}
		content = strings.NewReader(c.adapt(file, string(whole)))
	}
	partial := filepath.Join(c.scratch, "copy")
	// One that a kill left would keep its own mode.
	_ = c.root.Remove(partial)
	copied, err := c.root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, content)
	if err := errors.Join(err, copied.Close()); err != nil {
		return err
	}
	if err := c.makeFolder(path.Dir(file)); err != nil {
		return err
	}
	return c.root.Rename(partial, file)
}

// makeFolder makes a folder, and those above it, no more open than they are in the main checkout.
func (c *copier) makeFolder(folder string) error {
	if c.has(folder) {
		return nil
	}
	if err := c.makeFolder(path.Dir(folder)); err != nil {
		return err
	}
	model, err := os.Stat(filepath.Join(c.Main, folder))
	if err != nil {
		return err
	}
	return c.root.Mkdir(folder, model.Mode().Perm()|0o700)
}

func (c *copier) isEnvFile(file string) bool {
	return slices.Contains(c.EnvFiles, file) || strings.HasPrefix(path.Base(file), ".env") || path.Ext(file) == ".env"
}

// adapt changes only what was certainly written for the main checkout by a tool, and not by a person.
func (c *copier) adapt(file, content string) string {
	if strings.Contains(content, "\x00") {
		return content
	}
	if c.isEnvFile(file) {
		content = c.Adapt(content)
	}
	if !env.Mentions(content, c.Main) {
		return content
	}
	// The scripts that pnpm and Yarn write there would load the main checkout's packages.
	isShim := strings.HasSuffix("/"+path.Dir(file), "/node_modules/.bin") && strings.HasPrefix(content, "#!")
	if isShim && text.Quote(c.Worktree) == c.Worktree {
		return strings.ReplaceAll(content, c.Main+"/", c.Worktree+"/")
	}
	c.problems.add(mentionsMain, file)
	return content
}

// copyLink makes a link that leads where its model does, seen from the worktree. Coming has all the links to be made.
func (c *copier) copyLink(link string, coming map[string]bool) error {
	source := filepath.Join(c.Main, link)
	target, err := os.Readlink(source)
	if err != nil {
		return err
	}
	next, end := firstHop(source, target), project.Resolve(source)
	switch {
	case holdsVirtualenv(end):
		c.problems.add(isVirtualenv, link)
		return nil
	case c.checkoutOf(next) == c.Main:
		return c.copyInnerLink(link, target, next, coming)
	case c.checkoutOf(next) != "" || c.checkoutOf(end) != "":
		c.problems.add(leadsToCheckout, link)
		return nil
	case !filepath.IsAbs(target):
		// The worktree is somewhere else, so the same steps up would miss.
		target = next
	}
	return c.makeLink(link, target)
}

// copyInnerLink is for a link to next, in the main checkout. Its copy leads to the worktree's own file.
func (c *copier) copyInnerLink(link, target, next string, coming map[string]bool) error {
	source := filepath.Join(c.Main, link)
	inner, err := filepath.Rel(c.Main, next)
	if err != nil {
		return err
	}
	if info, err := os.Stat(source); err == nil && !c.has(inner) && !coming[inner] {
		// Data is as good in the link's place. A program may need the files around it.
		if info.Mode().IsRegular() && info.Mode()&0o111 == 0 {
			return c.copyFile(link)
		}
		c.problems.add(dangling, link+" -> "+inner)
	}
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Dir(link)+"/"+target) {
		if target, err = filepath.Rel(filepath.Dir(source), next); err != nil {
			return err
		}
	}
	return c.makeLink(link, target)
}

// firstHop is the path that a link names, which may be a link itself.
func firstHop(link, target string) string {
	if !filepath.IsAbs(target) {
		target = filepath.Dir(link) + "/" + target
	}
	folder, name := filepath.Split(strings.TrimRight(target, "/"))
	return filepath.Join(project.Resolve(cmp.Or(folder, "/")), name)
}

func (c *copier) makeLink(link, target string) error {
	if err := c.makeFolder(path.Dir(link)); err != nil {
		return err
	}
	return c.root.Symlink(target, link)
}
