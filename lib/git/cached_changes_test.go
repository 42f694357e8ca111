package git

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// cachedCheckout has a full untracked cache that git trusts, since its folders are older than its index.
type cachedCheckout struct{ Client }

func newCachedCheckout(t *testing.T, showUntracked string) cachedCheckout {
	c := cachedCheckout{newRepository(t)}
	must(c.Write("config", "status.showUntrackedFiles", showUntracked))
	c.write(".gitignore", "a/b/file", "a/file", "c/file", "file", "other")
	must(0, os.WriteFile(filepath.Join(c.Dir, ".gitignore"), []byte("*.log\n"), 0o666))
	c.nest("module")
	must(c.Write("add", "--all"))
	must(c.Write("commit", "--message=x"))
	must(c.Write("update-index", "--untracked-cache"))
	c.fillCache(2 * time.Hour)
	return c
}

func (c cachedCheckout) write(paths ...string) {
	for _, path := range paths {
		path = filepath.Join(c.Dir, path)
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, []byte("new"), 0o666))
	}
}

func (c cachedCheckout) remove(path string) { must(0, os.RemoveAll(filepath.Join(c.Dir, path))) }

func (c cachedCheckout) nest(path string) {
	c.write(path + "/inner")
	must(c.Write("init", path))
	must(c.Write("-C", path, "add", "--all"))
	must(c.Write("-C", path, "commit", "--message=x"))
}

// fillCache dates the folders back, to spare the wait for the next second. Each call needs another age.
func (c cachedCheckout) fillCache(age time.Duration) {
	then := time.Now().Add(-age)
	must(0, filepath.WalkDir(c.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		return os.Chtimes(path, then, then)
	}))
	must(c.Write("-c", "core.untrackedCache=true", "status"))
}

func TestCachedChangesListEveryFile(t *testing.T) {
	for _, showUntracked := range []string{"normal", "all", "no"} {
		t.Run(showUntracked, func(t *testing.T) {
			c := newCachedCheckout(t, showUntracked)
			below := c.Client
			below.Dir, below.Env = filepath.Join(c.Dir, "a"), []string{"GIT_LITERAL_PATHSPECS=1"}
			age := time.Hour
			expect := func(count int) {
				t.Helper()
				want := must(c.Changes())
				before := must(below.CachedChanges())
				age -= time.Minute
				c.fillCache(age)
				after := must(c.CachedChanges())
				if len(want) != count || !slices.Equal(before, want) || !slices.Equal(after, want) {
					t.Fatalf("got %+v, and with a new cache %+v, want %d: %+v", before, after, count, want)
				}
			}
			expect(0)
			c.write("a/b/new", "n/1", "n/deep/2", "n/x.log", "logs/x.log", "module/new")
			c.write("*/1", ":(top)x/1", "- \n\"日/1")
			expect(7)
			c.nest("nested")
			c.nest("n/nested")
			expect(9)
			c.remove("file")
			c.write("file/1", "file/2")
			must(c.Write("rm", "--cached", "c/file", "other"))
			expect(14)
			for i := range mostPathspecs {
				c.write(fmt.Sprintf("a/many%d/1", i), fmt.Sprintf("a/many%d/2", i))
			}
			expect(14 + 2*mostPathspecs)
		})
	}
}

func TestOnlyCachedChangesTrustTheCache(t *testing.T) {
	c := newCachedCheckout(t, "normal")
	foldersRead := func(list func(Client) ([]Change, error)) bool {
		trace := filepath.Join(t.TempDir(), "trace")
		traced := c.Client
		traced.Env = []string{"GIT_TRACE2_PERF=" + trace}
		must(list(traced))
		return !strings.Contains(string(must(os.ReadFile(trace))), "opendir:0")
	}
	if foldersRead(Client.CachedChanges) || !foldersRead(Client.Changes) {
		t.Error("the cache is not used by CachedChanges alone")
	}
}
