package agent

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualListsTheKnownAgents(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/patterns.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range known {
		if !strings.Contains(string(guide), a.label) {
			t.Errorf("the guide lacks the agent %s", a.label)
		}
	}
}
