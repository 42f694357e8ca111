package envfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"git-discern/lib/result"
)

// Set gives a key a raw value: where it is last defined, else in the first listed
// file that exists, else, if create is set, in a new private file. It returns the
// file that now defines the key, or "" if there is none to write to. Whether git
// would commit a file is for the caller to ask.
func Set(root string, files []string, key, raw string, create bool) (string, error) {
	target, content := "", ""
	for _, file := range files {
		found, err := load(root, file)
		if skip, ok := errors.AsType[*skipped](err); ok && !skip.unreadable {
			continue
		} else if err != nil {
			return "", err
		}
		if target == "" || slices.ContainsFunc(parse(found), func(entry located) bool { return entry.Key == key }) {
			target, content = file, found
		}
	}
	if target == "" {
		// A link that leads nowhere, or outside, is refused below rather than passed over in silence.
		if len(files) == 0 || !create && linkIn(root, files[0]) == "" {
			return "", nil
		}
		target = files[0]
	}
	edited, ok := set(content, key, raw)
	if !ok {
		const problem = "cannot write %s to %s: an unclosed quote would swallow other lines"
		return "", result.Errorf(result.InvalidValue, problem, key, filepath.Join(root, target)).
			Hint("Close the quote, there or in the file that the value comes from.", "")
	}
	if edited == content {
		return target, nil
	}
	return target, replace(root, target, edited)
}

// set changes no bytes but the key's own. It fails if that would change how any
// entry reads.
func set(content, key, raw string) (string, bool) {
	entries := parse(content)
	last := len(entries) - 1
	for last >= 0 && entries[last].Key != key {
		last--
	}
	if last >= 0 {
		old := entries[last]
		content = content[:old.rawStart] + raw + old.tail(content) + content[old.end:]
		entries[last].Raw = raw
	} else {
		newline := "\n"
		if strings.HasSuffix(content[:strings.LastIndexByte(content, '\n')+1], "\r\n") {
			newline = "\r\n"
		}
		// Loaders expand from the top down, so a new key goes above its first use.
		at := slices.IndexFunc(entries, func(entry located) bool { return slices.Contains(entry.References(), key) })
		switch {
		case at >= 0:
			content = content[:entries[at].start] + key + "=" + raw + newline + content[entries[at].start:]
		case strings.TrimPrefix(content, byteOrderMark) == "" || strings.HasSuffix(content, "\n"):
			at, content = len(entries), content+key+"="+raw+newline
		default:
			at, content = len(entries), content+newline+key+"="+raw
		}
		entries = slices.Insert(entries, at, located{Entry: Entry{Key: key, Raw: raw}})
	}
	same := func(a, b located) bool { return a.Key == b.Key && a.Raw == b.Raw }
	return content, slices.EqualFunc(entries, parse(content), same)
}

// tail is the rest of an entry's last line, fit to follow any other value.
func (l located) tail(content string) string {
	rest := content[l.rawStart+len(l.Raw) : l.end]
	if strings.HasPrefix(rest, "#") {
		return " " + rest
	}
	return rest
}

// Without removes the entries whose key is unwanted from a file's content.
func Without(content string, unwanted func(key string) bool) string {
	return Rewrite(content, func(entry Entry) (string, bool) { return entry.Raw, !unwanted(entry.Key) })
}

// Rewrite gives each entry of a file's content the raw value that edit returns, in its place, or removes it.
func Rewrite(content string, edit func(Entry) (raw string, keep bool)) string {
	var edited strings.Builder
	from := 0
	for _, entry := range parse(content) {
		switch raw, keep := edit(entry.Entry); {
		case !keep:
			edited.WriteString(content[from:entry.start])
		case raw != entry.Raw:
			edited.WriteString(content[from:entry.rawStart] + raw + entry.tail(content))
		default:
			continue
		}
		from = entry.end
	}
	return edited.String() + content[from:]
}

// linkIn returns the first part of a listed file's path that is a symbolic link.
func linkIn(root, file string) string {
	path := root
	for part := range strings.SplitSeq(file, "/") {
		path = filepath.Join(path, part)
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return path
		}
	}
	return ""
}

func replace(root, file, content string) error {
	path := filepath.Join(root, file)
	if link := linkIn(root, file); link != "" {
		return result.Errorf(result.WriteDenied, "will not write %s, since %s is a symbolic link", file, link).
			Hint("Replace the link with a regular file, or list its target in [worktree].env_files.", "")
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return result.Errorf(result.WriteDenied, "will not write %s, which is not a regular file", path).
			Hint("List another file first in [worktree].env_files.", "")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	scratch, remove, err := Scratch(root)
	if err != nil {
		return err
	}
	defer remove()
	// An existing file keeps its mode.
	return renameio.WriteFile(path, []byte(content), 0o600, renameio.WithTempDir(filepath.Join(root, scratch)))
}

// Scratch makes a folder in the checkout at root, for files that are renamed into place once they are whole.
// Git never adds what is below a name .git, so a kill leaves no secret to commit, whatever is ignored.
// The folder's path is relative to root. Remove also clears what an earlier run left.
func Scratch(root string) (folder string, remove func(), _ error) {
	folder = filepath.Join(".discern-partial", ".git")
	if link := linkIn(root, folder); link != "" {
		return "", nil, result.Errorf(result.WriteDenied, "will not write through the symbolic link %s", link).
			Hint("Remove or rename that link.", "")
	}
	path := filepath.Join(root, folder)
	remove = func() {
		_ = os.RemoveAll(path)
		_ = os.Remove(filepath.Dir(path))
	}
	return folder, remove, os.MkdirAll(path, 0o700)
}
