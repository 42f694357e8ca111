package logbook

import (
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

const monthsKept = 24

type pruneEvent struct {
	header
	Removed []digest `json:"removed"`
}

// digest is what outlives a month file.
type digest struct {
	File     string         `json:"file"`
	Events   int            `json:"events"`
	OK       int            `json:"ok,omitempty"`
	Failed   int            `json:"failed,omitempty"`
	Partial  int            `json:"partial,omitempty"`
	Refused  int            `json:"refused,omitempty"`
	ByVerb   map[string]int `json:"by_verb,omitempty"`
	Unparsed int            `json:"unparsed,omitempty"`
}

// rotate removes all but the newest month files. It spares the current one,
// which a wrong clock can make the oldest, and any that it cannot count first.
func rotate(dir, current string) (removed []digest) {
	names, _ := MonthFiles(dir)
	for _, name := range names[:max(0, len(names)-monthsKept)] {
		path := filepath.Join(dir, name)
		if counts, err := digestOf(path); err == nil && name != current && os.Remove(path) == nil {
			removed = append(removed, counts)
		}
	}
	return removed
}

func digestOf(path string) (digest, error) {
	d := digest{File: filepath.Base(path), ByVerb: map[string]int{}}
	file, err := os.Open(path)
	if err != nil {
		return d, err
	}
	defer file.Close()
	outcomes := map[string]*int{OK: &d.OK, Failed: &d.Failed, Partial: &d.Partial, Refused: &d.Refused}
	err = EachLine(file, func(line []byte) {
		d.Events++
		fields := gjson.GetManyBytes(line, "schema", "kind", "verb", "outcome")
		outcome, known := outcomes[fields[3].Str]
		switch isVerb := fields[1].Str == "verb"; {
		case !gjson.ValidBytes(line) || fields[0].Num != schema || isVerb && !known:
			d.Unparsed++
		case isVerb:
			*outcome++
			d.ByVerb[fields[2].Str]++
		}
	})
	return d, err
}
