package emergency

import (
	"testing"
	"time"
)

func TestTokenHoldsOnlyForWhatWasShown(t *testing.T) {
	issued := time.Unix(1_800_000_000, 0)
	shown := Repair{Head: "a1", From: "b2", Reason: "the site is down"}
	token := shown.TokenAt(issued)
	for name, test := range map[string]struct {
		repair Repair
		token  string
		after  time.Duration
		want   bool
	}{
		"at once":            {shown, token, 0, true},
		"at the last second": {shown, token, 15 * time.Minute, true},
		"a second late":      {shown, token, 15*time.Minute + time.Second, false},
		"another commit":     {Repair{Head: "c3", From: "b2", Reason: shown.Reason}, token, 0, false},
		"a moved trunk":      {Repair{Head: "a1", From: "c3", Reason: shown.Reason}, token, 0, false},
		"another reason":     {Repair{Head: "a1", From: "b2", Reason: "I am in a hurry"}, token, 0, false},
		"no token":           {shown, "", 0, false},
	} {
		if got := test.repair.Accepts(test.token, issued.Add(test.after)); got != test.want {
			t.Errorf("%s: accepted is %v, want %v", name, got, test.want)
		}
	}
}
