package trunk

import (
	"testing"

	"git-discern/lib/config"
)

func TestJudge(t *testing.T) {
	both := config.TrunkDistance{WarnBehind: new(5), FailBehind: new(10)}
	for _, c := range []struct {
		behind int
		limits config.TrunkDistance
		want   Standing
	}{
		{0, config.TrunkDistance{}, Current},
		{1, config.TrunkDistance{}, Unjudged},
		{0, config.TrunkDistance{FailBehind: new(0)}, Current},
		{9, config.TrunkDistance{FailBehind: new(10)}, Current},
		{4, both, Current},
		{5, both, Lagging},
		{10, both, Stale},
	} {
		if got := Judge(c.behind, c.limits); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
