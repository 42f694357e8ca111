package reuse

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func addPassAt(t *testing.T, s store, content string, started time.Time) (id string) {
	t.Helper()
	k := key{parts: parts{inputsPart: content}}
	if err := s.addPass(k.id(), pass{Label: "test", Commit: "c", StartedAt: started, Parts: k.parts}); err != nil {
		t.Fatal(err)
	}
	return k.id()
}

func TestAFailureHidesThePassesThatBeganBeforeIt(t *testing.T) {
	s, before := storeIn(t.TempDir()), time.Now().Add(-time.Minute)
	id := addPassAt(t, s, "a", before)
	if err := s.addFailure("test", id); err != nil {
		t.Fatal(err)
	}
	// Another checkout's run began first, and ends last.
	addPassAt(t, s, "a", before)
	if found, hasFailed := s.find("test", id); found != nil || !hasFailed {
		t.Errorf("after a failure: %+v, %v", found, hasFailed)
	}
	addPassAt(t, s, "a", time.Now().Add(time.Second))
	if found, _ := s.find("test", id); found == nil {
		t.Error("a later pass is hidden too")
	}
}

func TestADamagedRecordIsNoPass(t *testing.T) {
	for _, suffix := range []string{passSuffix, failureSuffix} {
		for _, content := range []string{"", "{", "{}", "null", `{"version":1,"commit":"c"}`} {
			s := storeIn(t.TempDir())
			id := addPassAt(t, s, "a", time.Now())
			if err := os.WriteFile(s.path("test", id, suffix), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			if found, _ := s.find("test", id); found != nil {
				t.Errorf("%q in %s: found %+v", content, suffix, found)
			}
			addPassAt(t, s, "a", time.Now())
			if found, _ := s.find("test", id); found == nil {
				t.Errorf("%q in %s hides the next pass", content, suffix)
			}
		}
	}
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	s := storeIn(t.TempDir())
	var ids []string
	for i := range 4 {
		at := time.Now().Add(time.Duration(i-10) * time.Hour)
		ids = append(ids, addPassAt(t, s, fmt.Sprint(i), at))
		if err := os.Chtimes(s.path("test", ids[i], passSuffix), at, at); err != nil {
			t.Fatal(err)
		}
	}
	s.touch("test", ids[0])
	s.trim(2)
	for i, want := range []bool{true, false, false, true} {
		if found, _ := s.find("test", ids[i]); (found != nil) != want {
			t.Errorf("pass %d: kept is not %v", i, want)
		}
	}
}
