package main

import (
	"testing"
	"time"
)

func TestTokenHoldsOnlyForWhatWasShown(t *testing.T) {
	issued := time.Unix(1_800_000_000, 0)
	shown := repair{Head: "a1", From: "b2", Reason: "the site is down"}
	token := shown.tokenAt(issued.Unix())
	for name, test := range map[string]struct {
		repair repair
		token  string
		after  time.Duration
		want   bool
	}{
		"at once":            {shown, token, 0, true},
		"at the last second": {shown, token, 15 * time.Minute, true},
		"a second late":      {shown, token, 15*time.Minute + time.Second, false},
		"another commit":     {repair{Head: "c3", From: "b2", Reason: shown.Reason}, token, 0, false},
		"a moved trunk":      {repair{Head: "a1", From: "c3", Reason: shown.Reason}, token, 0, false},
		"another reason":     {repair{Head: "a1", From: "b2", Reason: "I am in a hurry"}, token, 0, false},
		"no token":           {shown, "", 0, false},
	} {
		if got := test.repair.accepts(test.token, issued.Add(test.after)); got != test.want {
			t.Errorf("%s: accepted is %v, want %v", name, got, test.want)
		}
	}
}
