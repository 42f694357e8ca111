package logbook

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
)

const (
	windowEvents = 200
	windowBytes  = 1 << 20
	blockSize    = 32 << 10
)

// ReadRecent reads the newest 200 events of the active logbook, other than completions and
// those of verbs that only look, from its last MiB. What it cannot read, it leaves out.
func ReadRecent(stateDir string) Recent {
	recent := Recent{stateDir: stateDir}
	var parser Parser
	take := func(line []byte) (more bool) {
		if !isLook(line) && !isCompletion(line) {
			if entry, ok := parser.Parse(trimLine(line)); ok && !entry.Looking() {
				recent.Entries = append(recent.Entries, &entry)
			}
		}
		return len(recent.Entries) < windowEvents
	}
	names, _ := MonthFiles(Dir(stateDir))
	budget := int64(windowBytes)
	for _, name := range slices.Backward(names) {
		if budget = eachLineBackward(filepath.Join(Dir(stateDir), name), budget, take); budget == 0 {
			break
		}
	}
	slices.Reverse(recent.Entries)
	slices.SortStableFunc(recent.Entries, func(a, b *Entry) int { return a.At.Compare(b.At) })
	return recent
}

// isCompletion looks only where writers put the kind, which is before the first nested object.
func isCompletion(line []byte) bool {
	const headerSize = 160
	before, _, found := bytes.Cut(line[:min(len(line), headerSize)], []byte(`"kind":"completion"`))
	return found && bytes.LastIndexByte(before, '{') == 0
}

// isLook spares the parser nearly every line of a logbook that a prompt has filled.
func isLook(line []byte) bool {
	// The search starts at a rare byte: quotes are everywhere.
	before, rest, found := bytes.Cut(line, []byte(`verb":"`))
	if !found || !bytes.HasSuffix(before, []byte(`"`)) || bytes.LastIndexByte(before, '{') != 0 {
		return false
	}
	verb, rest, _ := bytes.Cut(rest, []byte(`"`))
	if look, declared := bytes.CutPrefix(rest, []byte(`,"look":`)); declared {
		return bytes.HasPrefix(look, []byte("true"))
	}
	return wasLook(string(verb))
}

// eachLineBackward visits the lines in a file's last budget bytes, newest first.
// It returns the budget that is left, which is none once visit has had enough.
func eachLineBackward(path string, budget int64, visit func(line []byte) (more bool)) int64 {
	file, err := os.Open(path)
	if err != nil {
		return budget
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return budget
	}
	floor := max(0, info.Size()-budget)
	// One small buffer is reused, since touching a fresh MiB costs more than reading it.
	buffer := make([]byte, min(blockSize, info.Size()))
	var lines [][]byte
	for end := info.Size(); end > floor; {
		start := max(floor, end-int64(len(buffer)))
		block := buffer[:end-start]
		if _, err := file.ReadAt(block, start); err != nil {
			return 0
		}
		lines = slices.AppendSeq(lines[:0], bytes.Lines(block))
		whole := lines
		if start > 0 {
			// The first line may have begun earlier, and is read again with the next block.
			whole, end = lines[1:], start+int64(len(lines[0]))
		}
		for _, line := range slices.Backward(whole) {
			if !visit(line) {
				return 0
			}
		}
		if start == floor {
			break
		}
		if len(whole) == 0 {
			buffer = make([]byte, 2*len(buffer))
		}
	}
	return max(0, budget-info.Size())
}
