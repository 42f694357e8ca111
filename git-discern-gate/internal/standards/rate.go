package standards

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/config"
	"git-discern/lib/git"
)

// Output is what a standard's metrics are read from.
type Output struct {
	// Name is for messages, as in "its stdout".
	Name    string
	Content *io.SectionReader
}

func (o Output) metric(name string) (float64, error) {
	value, err := ReadMetric(io.NewSectionReader(o.Content, 0, o.Content.Size()), name)
	if err != nil {
		return 0, fmt.Errorf("%s %w", o.Name, err)
	}
	return value, nil
}

// Value is a standard's number: its metric, divided by its per, times its scale.
func Value(standard config.Standard, output Output, s *checkout.State) (float64, error) {
	value, err := output.metric(standard.Metric)
	if err != nil {
		return 0, err
	}
	// Multiplying first keeps 7 of 100 at exactly 7 percent.
	if standard.Scale != 0 {
		value *= standard.Scale
	}
	if per := standard.Per; per != nil {
		divisor, err := divisorOf(*per, output, s)
		if err != nil {
			return 0, err
		}
		value /= divisor
	}
	if math.IsInf(value, 0) {
		return 0, errors.New("its number is too large")
	}
	return value, nil
}

// divisorOf fails unless it is positive: a negative one would turn the limit around.
func divisorOf(per config.Per, output Output, s *checkout.State) (float64, error) {
	if per.Metric != "" {
		divisor, err := output.metric(per.Metric)
		if err == nil && divisor <= 0 {
			err = fmt.Errorf("it is divided by %s, which must be more than 0", per.Metric)
		}
		return divisor, err
	}
	// Files that are not yet added count for `standards --force`. A commit has none.
	args := append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, per.Pathspecs...)
	listed, err := s.Git.Read(args...)
	if err != nil {
		return 0, err
	}
	var total int64
	// A file in conflict is listed once for each side.
	for _, path := range slices.Compact(git.Records(listed)) {
		n, err := count(per.Unit, filepath.Join(s.Here.Path, path))
		if err != nil {
			return 0, err
		}
		total += n
	}
	if total == 0 {
		return 0, fmt.Errorf("it is divided by the %s of %s, and there are none",
			per.Unit, strings.Join(per.Pathspecs, ", "))
	}
	return float64(total), nil
}

// count is as wc has it. A link or a submodule is one file with no content, and a deleted file is none.
func count(unit, path string) (n int64, _ error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case err != nil:
		return 0, err
	case unit == config.PerFiles:
		return 1, nil
	case !info.Mode().IsRegular():
		return 0, nil
	case unit == config.PerBytes:
		return info.Size(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	reader, inWord := bufio.NewReader(file), false
	for {
		r, _, err := reader.ReadRune()
		if errors.Is(err, io.EOF) {
			return n, nil
		} else if err != nil {
			return 0, err
		}
		isSpace := unicode.IsSpace(r)
		if unit == config.PerLines && r == '\n' || unit == config.PerWords && !isSpace && !inWord {
			n++
		}
		inWord = !isSpace
	}
}
