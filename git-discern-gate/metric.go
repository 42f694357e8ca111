package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
)

const (
	metricMarker = "DISCERN_METRIC"
	tolerance    = 1e-9
)

// readMetric finds the last number that output gives for a metric. Of a very
// long line, such as a test runner's row of dots, only the end is looked at.
func readMetric(output io.Reader, metric string) (float64, error) {
	const longLineEnd = 4 << 10
	reader := bufio.NewReaderSize(output, 64<<10)
	var line []byte
	word, found := "", false
	for err := error(nil); !errors.Is(err, io.EOF); {
		var chunk []byte
		chunk, err = reader.ReadSlice('\n')
		if line = append(line, chunk...); errors.Is(err, bufio.ErrBufferFull) {
			line = append(line[:0], line[len(line)-longLineEnd:]...)
			continue
		} else if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		if bytes.Contains(line, []byte(metricMarker)) {
			words := append(strings.Fields(strings.TrimPrefix(string(line), "\ufeff")), "")
			for i := range len(words) - 2 {
				if words[i] == metricMarker && words[i+1] == metric {
					word, found = words[i+2], true
				}
			}
		}
		line = line[:0]
	}
	if !found {
		return 0, fmt.Errorf("its stdout has no line %q", metricMarker+" "+metric+" NUMBER")
	}
	// ParseFloat alone would take NaN, Inf and hexadecimal.
	value, err := strconv.ParseFloat(word, 64)
	if err != nil || strings.Trim(word, "0123456789+-.eE") != "" {
		return 0, fmt.Errorf("it gave %.40q for %s, which is not a number", word, metric)
	}
	return value, nil
}

func keeps(standard config.Standard, value float64) bool {
	if standard.Direction == "up" {
		return value >= standard.Limit-tolerance
	}
	return value <= standard.Limit+tolerance
}

// pinTarget is the limit that a value allows: a margin away, and rounded to two
// decimals on the loose side. It is worth pinning only if it is tighter.
func pinTarget(standard config.Standard, value float64) (target float64, eligible bool) {
	// Without the nudge, 0.07 would round up as 7.000000000000001 hundredths.
	const nudge = tolerance * 10
	pinned := standard
	pinned.Limit = math.Ceil((value+standard.Margin)*100-nudge) / 100
	if standard.Direction == "up" {
		pinned.Limit = math.Floor((value-standard.Margin)*100+nudge) / 100
	}
	if pinned.Limit == 0 {
		pinned.Limit = 0 // and not -0
	}
	return pinned.Limit, !math.IsInf(pinned.Limit, 0) && tighter(pinned, standard.Limit) && keeps(pinned, value)
}

// reading is for a measurement that has its value.
func (j *job) reading() proof.Standard {
	return proof.Standard{Name: j.standard.Name, Direction: j.standard.Direction, Limit: j.standard.Limit, Value: *j.value}
}

func readings(jobs []*job) (all []logbook.Reading) {
	for _, j := range where(jobs, func(j *job) bool { return j.kind == measurement }) {
		s := *j.standard
		reading := logbook.Reading{Name: s.Name, Direction: s.Direction, Limit: s.Limit, Margin: s.Margin, Value: j.value, Measurement: "skipped"}
		if j.value != nil {
			reading.Measurement, reading.Verdict = "measured", verdict(s, *j.value)
			if target, eligible := pinTarget(s, *j.value); eligible {
				reading.PinEligible, reading.PinTarget = true, &target
			}
		}
		all = append(all, reading)
	}
	return all
}

func verdict(standard config.Standard, value float64) string {
	switch {
	case !keeps(standard, value):
		return "regressed"
	case math.Abs(value-standard.Limit) <= tolerance:
		return "held"
	}
	return "improved"
}
