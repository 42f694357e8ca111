package archive

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"git-discern/git-discern-patterns/internal/read"
	"git-discern/lib/config"
	"git-discern/lib/logbook"
)

func record(stateDir string, id int) {
	settings := &config.Config{Path: "discern.toml", Project: config.Project{RecordLogbook: true}}
	run := logbook.Run{Invocation: strconv.Itoa(id), Verb: "status"}
	logbook.NewRecorder(stateDir, settings, "test", run).End(logbook.Ending{Outcome: logbook.OK})
}

// eventsKept counts the lines of the archives and the active logbook.
func eventsKept(t *testing.T, stateDir string) int {
	t.Helper()
	archived, _ := filepath.Glob(filepath.Join(archivesDir(stateDir), "*"))
	active, _ := read.MonthPaths(logbook.Dir(stateDir))
	kept, err := scanFiles(slices.Concat(archived, active))
	if err != nil || kept.Unparsed > 0 {
		t.Fatalf("%+v, %v", kept, err)
	}
	return kept.Events
}

func finishSeal(t *testing.T, stateDir, folder string) {
	t.Helper()
	_, err := publish(stateDir, folder, time.Now())
	if err == nil {
		_, err = removeDetached(folder)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestRecordersThatRaceASealLoseNoLine(t *testing.T) {
	const seals, recorders, each = 30, 4, 25
	stateDir := t.TempDir()
	for range seals {
		record(stateDir, 0)
		var recording, halfway sync.WaitGroup
		halfway.Add(1)
		for recorder := range recorders {
			recording.Go(func() {
				for n := range each {
					record(stateDir, n)
					if recorder == 0 && n == each/4 {
						halfway.Done()
					}
				}
			})
		}
		halfway.Wait()
		folder, err := detach(stateDir, Seal)
		if err != nil {
			t.Fatal(err)
		}
		finishSeal(t, stateDir, folder)
		recording.Wait()
	}
	if got, want := eventsKept(t, stateDir), seals*(1+recorders*each); got != want {
		t.Errorf("%d of %d lines are kept", got, want)
	}
}

func TestASealThatWasKilledArchivesEachLineOnce(t *testing.T) {
	for name, reach := range map[string]func(stateDir, folder string) error{
		"detached": func(_, _ string) error { return nil },
		"half copied": func(_, folder string) error {
			return os.WriteFile(filepath.Join(folder, draftName), []byte(`{"sch`), 0o600)
		},
		"published": func(stateDir, folder string) error {
			_, err := publish(stateDir, folder, time.Now())
			return err
		},
	} {
		stateDir := t.TempDir()
		record(stateDir, 0)
		folder, err := detach(stateDir, Seal)
		if err != nil || reach(stateDir, folder) != nil || len(unfinishedFolders(stateDir)) != 1 {
			t.Fatalf("%s: %v, %v", name, unfinishedFolders(stateDir), err)
		}
		finishSeal(t, stateDir, folder)
		if eventsKept(t, stateDir) != 1 || exists(recoveryDir(stateDir)) {
			t.Errorf("%s: %d events", name, eventsKept(t, stateDir))
		}
	}
}

func TestArchivesOfOneSecondAreNumberedInOrder(t *testing.T) {
	stateDir, now := t.TempDir(), time.Date(2026, 8, 11, 14, 30, 15, 0, time.UTC)
	_ = os.Mkdir(archivesDir(stateDir), 0o777)
	var made []string
	for range 11 {
		path := freeArchivePath(stateDir, now)
		_ = os.WriteFile(path, nil, 0o600)
		made = append(made, filepath.Base(path))
	}
	names, _ := archiveNames(stateDir)
	if !slices.Equal(names, made) || made[1] != "logbook-20260811T143015Z-2.jsonl" {
		t.Errorf("made %v, listed %v", made, names)
	}
}
