// Package read loads logbook files into memory. It writes nothing, and draws no conclusions.
package read

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"git-discern/lib/logbook"
)

// chunkSize is about how many bytes one core reads at a time. While the last chunk is read, the other cores wait.
const chunkSize = 1 << 20

// MonthPaths lists the month files in a logbook's folder, oldest first.
func MonthPaths(dir string) (paths []string, _ error) {
	names, err := logbook.MonthFiles(dir)
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths, err
}

// TotalSize adds up the sizes of those files that exist.
func TotalSize(paths []string) (bytes int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// Files reads the events from since onward. Every byte that it reads is also
// written to progress, from several goroutines at once.
func Files(paths []string, since time.Time, progress io.Writer) (*Logbook, error) {
	var readers []io.Reader
	for _, path := range paths {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // It was sealed or rotated after it was listed.
		}
		if err != nil {
			return nil, err
		}
		defer file.Close()
		chunks, err := splitIntoChunks(file, chunkSize)
		if err != nil {
			return nil, err
		}
		for _, chunk := range chunks {
			readers = append(readers, io.TeeReader(chunk, progress))
		}
	}
	return Lines(since, readers...)
}

// splitIntoChunks cuts a file between lines, so that several cores can read one archive.
func splitIntoChunks(file *os.File, size int64) (chunks []io.Reader, _ error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	for start := int64(0); start < info.Size(); {
		end, err := endOfLine(file, start+size, info.Size())
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, io.NewSectionReader(file, start, end-start))
		start = end
	}
	return chunks, nil
}

// endOfLine is the position after the first newline at or past offset, or fileSize if there is none.
func endOfLine(file *os.File, offset, fileSize int64) (int64, error) {
	rest := bufio.NewReader(io.NewSectionReader(file, offset, max(0, fileSize-offset)))
	for {
		part, err := rest.ReadSlice('\n')
		offset += int64(len(part))
		if err == nil || errors.Is(err, io.EOF) {
			return min(offset, fileSize), nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
	}
}
