package standards

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const metricMarker = "DISCERN_METRIC"

// ReadMetric finds the last number that output gives for a metric. Of a very
// long line, such as a test runner's row of dots, only the end is looked at. An error
// about the content is worded to follow the name of the output.
func ReadMetric(output io.Reader, metric string) (float64, error) {
	word, found, err := lastMetricWord(output, metric)
	if err != nil {
		return 0, err
	}
	if !found {
		return 0, fmt.Errorf("has no line %q", metricMarker+" "+metric+" NUMBER")
	}
	// ParseFloat alone would take NaN, Inf and hexadecimal.
	value, err := strconv.ParseFloat(word, 64)
	if err != nil || strings.Trim(word, "0123456789+-.eE") != "" {
		return 0, fmt.Errorf("gave %.40q for %s, which is not a number", word, metric)
	}
	return value, nil
}

// lastMetricWord is what follows the last marker with this metric's name. It is empty if the line ends there.
func lastMetricWord(output io.Reader, metric string) (word string, found bool, _ error) {
	const longLineEnd = 4 << 10
	reader := bufio.NewReaderSize(output, 64<<10)
	var line []byte
	for {
		chunk, err := reader.ReadSlice('\n')
		line = append(line, chunk...)
		if errors.Is(err, bufio.ErrBufferFull) {
			line = append(line[:0], line[len(line)-longLineEnd:]...)
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return "", false, err
		}
		if bytes.Contains(line, []byte(metricMarker)) {
			words := append(strings.Fields(strings.TrimPrefix(string(line), "\ufeff")), "")
			for i := range len(words) - 2 {
				if words[i] == metricMarker && words[i+1] == metric {
					word, found = words[i+2], true
				}
			}
		}
		if err != nil {
			return word, found, nil
		}
		line = line[:0]
	}
}
