package main

import (
	"crypto/sha256"
	"os"
	"path/filepath"

	"git-discern/lib/logbook"
)

// survey is what a person is shown before history is taken away.
type survey struct {
	extent
	Files []string `json:"files"`
	// fingerprint covers every line but those that looking can add.
	fingerprint [sha256.Size]byte
	// unfinished holds the begin events that have no end, by invocation.
	unfinished map[string]*logbook.Entry
}

func surveyFolder(dir string) (*survey, error) {
	paths, err := monthPaths(dir)
	if err != nil {
		return nil, err
	}
	return surveyFiles(paths)
}

func surveyFiles(paths []string) (*survey, error) {
	s := &survey{Files: []string{}, unfinished: map[string]*logbook.Entry{}}
	var seen contents
	parser, hash := newEventParser(), sha256.New()
	visit := func(line []byte) {
		e := parser.parse(line)
		if e == nil || !e.Looking() && e.Kind != "config-change" {
			hash.Write(line)
			hash.Write([]byte{'\n'})
		}
		if e == nil {
			s.Unparsed++
			return
		}
		seen.span(e.At, e.At, 1)
		if e.Kind == "verb" {
			delete(s.unfinished, e.Invocation)
		} else if e.Kind == "begin" && !e.Looking() {
			s.unfinished[e.Invocation] = new(*e.Entry)
		}
	}
	for _, path := range paths {
		bytes, err := eachLineOf(path, visit)
		if err != nil {
			return nil, err
		}
		s.Files, s.Bytes = append(s.Files, filepath.Base(path)), s.Bytes+bytes
	}
	s.Events, s.fingerprint = seen.events, [sha256.Size]byte(hash.Sum(nil))
	s.FirstAt, s.LastAt = seen.bounds()
	return s, nil
}

func eachLineOf(path string, visit func(line []byte)) (bytes int64, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), logbook.EachLine(file, visit)
}

func (s *survey) empty() bool { return s.Events+s.Unparsed == 0 }
