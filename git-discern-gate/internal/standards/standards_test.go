package standards

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-discern/lib/config"
	"git-discern/lib/text"
)

func TestReadMetric(t *testing.T) {
	for output, want := range map[string]float64{
		"DISCERN_METRIC m 1":                                 1,
		"\ufeffDISCERN_METRIC m -2.5\r\n\r\n":                -2.5,
		"DISCERN_METRIC m x\nok\tDISCERN_METRIC m +3e2 %\n":  300,
		"DISCERN_METRIC m 4\nDISCERN_METRIC mm 5\n\xff":      4,
		"DISCERN_METRIC m 6\nxDISCERN_METRIC m 7\n":          6,
		strings.Repeat(".", 1<<17-9) + " DISCERN_METRIC m 8": 8,
	} {
		if got, err := ReadMetric(strings.NewReader(output), "m"); got != want || err != nil {
			t.Errorf("%.60q: got %v, %v", output, got, err)
		}
	}
	for _, last := range []string{"", "\n1", "NaN", "inf", "0x10", "1e999", "1_0", "80%", "1,5"} {
		output := "DISCERN_METRIC m 1\nDISCERN_METRIC m " + last
		if got, err := ReadMetric(strings.NewReader(output), "m"); err == nil {
			t.Errorf("%q passed as %v", last, got)
		}
	}
}

func TestPinTarget(t *testing.T) {
	for _, c := range []struct {
		direction                    string
		limit, margin, value, target float64
		eligible                     bool
	}{
		{"up", 70, 1, 81.256, 80.25, true},
		{"up", 0, 0, 0.29, 0.29, true},
		{"down", 1, 0, 0.07, 0.07, true},
		{"down", 100, 2, 90.001, 92.01, true},
		{"down", 100, 2, 99, 101, false},
		{"up", 80, 0, 80.004, 80, false},
	} {
		standard := config.Standard{Direction: c.direction, Limit: c.limit, Margin: c.margin}
		target, eligible := Measurement{Standard: standard, Value: &c.value}.PinTarget()
		if target != c.target || eligible != c.eligible {
			t.Errorf("%+v: got %v, %v", c, target, eligible)
		}
	}
}

func TestAPinIsStoredExactlyAndStillHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		direction := rapid.SampledFrom([]string{"up", "down"}).Draw(t, "direction")
		value := rapid.Float64().Draw(t, "value")
		standard := config.Standard{Direction: direction, Limit: 5}
		target, eligible := Measurement{Standard: standard, Value: &value}.PinTarget()
		if !eligible {
			return
		}
		before := "[standards.s]\nrun='x'\nlimit=5\ndirection='" + direction + "'"
		content, err := config.Set(before, text.Number(target), "standards", "s", "limit")
		if err != nil {
			t.Fatal(err)
		}
		if c, _ := config.Parse("", content); !Keeps(c.Standards[0], value) || !tighter(c.Standards[0], 5) {
			t.Fatalf("%s", content)
		}
	})
}

func TestEnforce(t *testing.T) {
	floor := func(run string, limit float64) []config.Standard {
		return []config.Standard{{Name: "s", Direction: "up", Run: run, Limit: limit}}
	}
	const refused, absent = -1, 0
	for name, c := range map[string]struct {
		own, onTrunk, atFork []config.Standard
		want                 float64
	}{
		"tightened":                      {floor("a", 9), floor("a", 5), floor("a", 5), 9},
		"added":                          {floor("a", 1), nil, nil, 1},
		"loosened":                       {floor("a", 4), floor("a", 5), floor("a", 5), refused},
		"redefined":                      {floor("b", 9), floor("a", 5), floor("a", 5), refused},
		"removed":                        {nil, floor("a", 5), floor("a", 5), refused},
		"trunk tightened":                {floor("a", 5), floor("a", 7), floor("a", 5), 7},
		"trunk loosened":                 {floor("a", 5), floor("a", 3), floor("a", 5), 3},
		"trunk added":                    {nil, floor("a", 5), nil, absent},
		"trunk redefined":                {floor("a", 5), floor("b", 50), floor("a", 5), 5},
		"both tightened":                 {floor("a", 6), floor("a", 7), floor("a", 5), 7},
		"both added, looser":             {floor("a", 4), floor("a", 5), nil, refused},
		"loosened while trunk redefined": {floor("a", 4), floor("b", 1), floor("a", 5), refused},
	} {
		held, loosened := Enforce(c.own, c.onTrunk, c.atFork)
		got := float64(absent)
		if len(loosened) > 0 {
			got = refused
		} else if len(held) > 0 {
			got = held[0].Limit
		}
		if got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
