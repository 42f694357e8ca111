package stats

import (
	"fmt"
	"testing"
)

func TestReuse(t *testing.T) {
	check := func(id, use string, ms float64, fields ...string) lines {
		const observation = `"observation":{"id":%q,"fact":{"kind":"producer","use":%q,"duration_ms":%v}}`
		return lines{`"kind":"completion","branch":"a",` + fmt.Sprintf(observation, id, use, ms)}.With(fields...)
	}
	wantJSON(t, statsOf(t,
		ran("accept", "a", "ok", `"invocation":"landing"`),
		check("1", "executed", 9000),
		check("2", "reused", 9000), check("2", "reused", 9000),
		check("3", "reused", 1500, `"driver":{"spawned_by":"landing"}`),
		check("4", "reused", 7000, `"driver":{"ci":true}`),
		check("5", "reused", -1), check("6", "reused", 1e300),
	).Reuse, `{"executed":1,"reused":4,"saved_seconds":10.5}`)
	if got := statsOf(t, green("a")).Reuse; got != nil {
		t.Errorf("without a completion line: %+v", got)
	}
}
